// Lays out and paints a flame graph, root at the top. Only boxes that are wide enough to see, down
// to the rows in view, are visited, so neither depth nor size slows it down.
const { themeColor } = require("./colors.js");
const { byId, freshPen } = require("./dom.js");
const { fittedName } = require("./names.js");
const { ratio } = require("./words.js");

const ROW_HEIGHT = 20;
const FEWEST_ROWS = 6;
const ROWS_AHEAD = 40; // laid out below those in view, so that there is something to scroll to
const ROWS_ABOVE = 4;
const THINNEST = 1;
const NARROWEST_LABEL = 28;
const READABLE = 240;
const MOST_MAGNIFIED = 1000;
const FULL_CHANGE = 0.2;

/** @typedef {import("./branch.js").Branch} Branch */
/** @typedef {{branch: Branch, x: number, width: number}} Placed */

class Flames {
  constructor() {
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("graph"));
    this.viewport = byId("viewport");
    /** @type {Placed[][]} */
    this.rows = [];
    this.scale = 0;
    /** What the rows were laid out for. */
    this.left = 0;
    this.zoomDepth = 0;
    this.isMagnified = false;
    /** @type {Branch | undefined} */
    this.marked = undefined;
    /** @type {Matches | undefined} */
    this.matches = undefined;
    this.viewport.addEventListener("scroll", () => this.paint());
  }

  /** @param {Branch} zoomed */
  layOut(zoomed) {
    const { clientWidth } = this.viewport;
    // The leaves of a flat profile are all too narrow to name, unless the graph scrolls sideways.
    const [first] = zoomed.method ? [] : zoomed.children();
    const widest = first ? clientWidth * ratio(first.size, zoomed.size) : Infinity;
    this.isMagnified = widest < READABLE / 3;
    const width = Math.min(this.isMagnified ? READABLE / widest : 1, MOST_MAGNIFIED) * clientWidth;
    byId("extent").style.width = this.isMagnified ? `${width}px` : "";
    this.canvas.style.width = `${clientWidth}px`;
    this.left = this.viewport.scrollLeft;
    this.rows = zoomed.lineage().map((branch) => [{ branch, x: 0, width }]);
    this.scale = ratio(width, zoomed.size);
    this.zoomDepth = zoomed.depth;
    this.extend(zoomed.depth);
    // Long, thin tails are left to scrolling.
    const labelled = this.rows.filter((row) => row.some((box) => box.width >= NARROWEST_LABEL));
    this.viewport.style.setProperty("--labelled", `${(labelled.length + 3) * ROW_HEIGHT}px`);
  }

  /** Scrolls past a long trunk of callers that nearly all samples share, as a server's have. */
  scrollToFork() {
    const { viewport, rows } = this;
    viewport.scrollLeft = 0;
    let fork = 0;
    while (rows[fork]?.some(({ width }) => width >= 0.9 * rows[0][0].width)) this.extend(++fork);
    const top = (fork - ROWS_ABOVE) * ROW_HEIGHT;
    this.extend(fork + viewport.clientHeight / ROW_HEIGHT);
    viewport.scrollTop = top > viewport.clientHeight / 2 ? top : 0;
  }

  /** Lays out the rows down to a depth and some more, if the graph has them.
   * @param {number} depth */
  extend(depth) {
    const { rows, viewport } = this;
    if (this.left !== viewport.scrollLeft) rows.length = this.zoomDepth + 1;
    this.left = viewport.scrollLeft;
    // One box beyond each edge is laid out, for the arrow keys to move to.
    const [from, to] = [this.left - READABLE, this.left + viewport.clientWidth + READABLE];
    while (rows.length <= depth + ROWS_AHEAD) {
      /** @type {Placed[]} */
      const row = [];
      for (const parent of rows[rows.length - 1]) {
        let { x } = parent;
        for (const branch of parent.branch.children()) {
          const width = branch.size * this.scale;
          if (width < THINNEST || x > to) break;
          if (x + width > from) row.push({ branch, x, width });
          x += width;
        }
      }
      if (!row.length) break;
      rows.push(row);
    }
    byId("extent").style.height = `${Math.max(FEWEST_ROWS, rows.length) * ROW_HEIGHT}px`;
  }

  paint() {
    const { canvas, viewport } = this;
    this.extend((viewport.scrollTop + viewport.clientHeight) / ROW_HEIGHT); // may heighten it
    const { scrollTop, clientHeight } = viewport;
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT));
    const end = Math.ceil((scrollTop + clientHeight) / ROW_HEIGHT);
    canvas.style.height = `${clientHeight}px`;
    const { pen } = freshPen(canvas);
    pen.font = `12px ${getComputedStyle(canvas).fontFamily}`;
    pen.textBaseline = "middle";
    const names = ["text", "neutral", "plain", "match", "grew", "shrank"];
    const theme = Object.fromEntries(names.map((name) => [name, themeColor(name)]));
    this.rows.slice(first, end).forEach((row, i) => {
      const y = Math.round((first + i) * ROW_HEIGHT - scrollTop);
      for (const placed of row)
        this.paintBox(pen, { ...placed, x: placed.x - this.left }, y, theme);
    });
  }

  /** The stripes of a box, over grey.
   * @param {Branch} branch @param {Record<string, string>} theme
   * @returns {{color: string, share: number, strength?: number}[]} */
  stripes(branch, theme) {
    const { selection, method } = branch;
    if (!method) return [];
    if (this.matches?.[method.id]) return [{ color: theme.match, share: 1 }];
    if (!selection.isComparison)
      return selection.profile.hasTypes
        ? selection.mix(branch.boxes[0]?.total)
        : [{ color: theme.plain, share: 1 }];
    const shares = branch.shares();
    if (selection.isNoise(shares)) return [];
    const change = shares[1] - shares[0];
    const strength = 0.3 + 0.7 * Math.min(1, Math.abs(change) / FULL_CHANGE) ** 0.6;
    return [{ color: change > 0 ? theme.grew : theme.shrank, share: 1, strength }];
  }

  /** @param {CanvasRenderingContext2D} pen @param {Placed} placed @param {number} y
   * @param {Record<string, string>} theme */
  paintBox(pen, { branch, x, width }, y, theme) {
    const inner = width > 3 ? width - 1 : width;
    const isFaded = this.matches
      ? !branch.method || !this.matches[branch.method.id]
      : branch.depth < this.zoomDepth;
    pen.globalAlpha = isFaded ? 0.5 : 1;
    pen.fillStyle = theme.neutral;
    pen.fillRect(x, y, inner, ROW_HEIGHT - 1);
    let [left, ink] = [x, theme.text];
    for (const { color, share, strength = 1 } of this.stripes(branch, theme)) {
      pen.globalAlpha = strength * (isFaded ? 0.25 : 1);
      pen.fillStyle = color;
      pen.fillRect(left, y, share * inner, ROW_HEIGHT - 1);
      left += share * inner;
      if (pen.globalAlpha > 0.7) ink = "#10141a";
    }
    pen.globalAlpha = isFaded ? 0.75 : 1;
    pen.fillStyle = ink;
    if (width >= NARROWEST_LABEL) {
      const room = inner + Math.min(x, 0) - 8;
      const label = fittedName(branch.name, (text) => pen.measureText(text).width <= room);
      pen.fillText(label, Math.max(x, 0) + 4, y + ROW_HEIGHT / 2);
    }
    if (branch !== this.marked) return;
    pen.globalAlpha = 1;
    pen.lineWidth = 2;
    pen.strokeStyle = theme.text;
    pen.strokeRect(x + 1, y + 1, inner - 2, ROW_HEIGHT - 3);
  }

  /** @param {MouseEvent} event */
  branchAt({ offsetX, offsetY }) {
    const row = this.rows[Math.floor((offsetY + this.viewport.scrollTop) / ROW_HEIGHT)];
    const across = offsetX + this.left;
    return row?.find(({ x, width }) => x <= across && across < x + width)?.branch;
  }

  /** Where an arrow key leads. @param {Branch} from @param {string} key */
  neighbor(from, key) {
    if (key === "ArrowUp") return from.parent ?? from;
    const row = (this.rows[from.depth + Number(key === "ArrowDown")] ?? []).map((at) => at.branch);
    if (key === "ArrowDown") return row.find(({ parent }) => parent === from) ?? from;
    return row[row.indexOf(from) + (key === "ArrowLeft" ? -1 : 1)] ?? from;
  }

  /** Scrolls, if need be, to show a box and some rows below it.
   * @param {Branch} branch @param {number} rowsBelow */
  reveal(branch, rowsBelow) {
    const { viewport } = this;
    const { depth } = branch;
    const placed = depth ? this.rows[depth]?.find((each) => each.branch === branch) : undefined;
    if (placed) {
      const leftmost = placed.x + placed.width - viewport.clientWidth;
      viewport.scrollLeft = Math.min(placed.x, Math.max(viewport.scrollLeft, leftmost));
    }
    const least = (depth + rowsBelow + 1) * ROW_HEIGHT - viewport.clientHeight;
    viewport.scrollTop = Math.min(depth * ROW_HEIGHT, Math.max(viewport.scrollTop, least));
  }
}

module.exports = { Flames };
