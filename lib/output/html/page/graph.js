// Lays out and paints a tree, root at the top. Only the rows in view are painted, and only boxes
// wide enough to see are visited, so neither depth nor size slows it down.
import { byId, colorOf } from "./dom.js";
import { ratio } from "./words.js";

const ROW_HEIGHT = 19;
const LEAST_ROWS = 16;
const THINNEST = 0.4;
const NARROWEST_LABEL = 26;
const GREW = "#f0662b";
const SHRANK = "#3d9be0";
const MERGED = -1;

/** @typedef {import("./tree.js").Tree} Tree */
/** @typedef {{box: number, x: number, width: number}} Placed */

export class Graph {
  /** @param {Tree} tree @param {FrameType[]} types @param {boolean} isDiff */
  constructor(tree, types, isDiff) {
    this.tree = tree;
    this.colors = types.map(colorOf);
    this.isDiff = isDiff;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("graph"));
    this.pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.viewport = byId("viewport");
    /** How much each profile counts towards a width. */
    this.blend = isDiff ? [1, 1] : [1, 0];
    this.zoomed = 0;
    this.selected = 0;
    /** @type {boolean[] | undefined} By name, while there is a search. */
    this.matches = undefined;
    /** @type {Placed[][]} */
    this.rows = [];
    this.largestChange = 0;
  }

  /** @param {number} box @param {Float64Array[]} figures */
  size(box, figures = this.tree.totals) {
    const { blend, tree } = this;
    return (
      blend[0] * ratio(figures[0][box], tree.wholes[0]) +
      blend[1] * ratio(figures[1][box], tree.wholes[1])
    );
  }

  /** @param {number} box */
  change(box) {
    return this.tree.share(box, 1) - this.tree.share(box, 0);
  }

  /** @param {Placed} parent @param {number} scale @param {Placed[]} row */
  placeChildren({ box: parent, x, width }, scale, row) {
    const end = x + width - this.size(parent, this.tree.selves) * scale;
    for (const box of this.tree.children(parent)) {
      const childWidth = this.size(box) * scale;
      if (childWidth >= THINNEST) row.push({ box, x, width: childWidth });
      x += childWidth;
    }
    if (end - x >= THINNEST) row.push({ box: MERGED, x, width: end - x });
  }

  layOut() {
    const { tree } = this;
    while (this.zoomed && !this.size(this.zoomed)) this.zoomed = tree.parent(this.zoomed);
    const width = this.viewport.clientWidth;
    const scale = ratio(width, this.size(this.zoomed));
    this.rows = [];
    for (let box = this.zoomed; box; box = tree.parent(box))
      this.rows.push([{ box: tree.parent(box), x: 0, width }]);
    this.rows.reverse();
    // Small changes stay pale even where there are no large ones.
    this.largestChange = Math.min(0.05, this.size(this.zoomed));
    for (let row = [{ box: this.zoomed, x: 0, width }]; row.length; ) {
      this.rows.push(row);
      /** @type {Placed[]} */
      const next = [];
      for (const placed of row.filter(({ box }) => box !== MERGED)) {
        this.largestChange = Math.max(this.largestChange, Math.abs(this.change(placed.box)));
        this.placeChildren(placed, scale, next);
      }
      row = next;
    }
    // Long, thin tails are left to scrolling.
    const labelled = this.rows.filter((row) => row.some((box) => box.width >= NARROWEST_LABEL));
    const height = Math.max(LEAST_ROWS, labelled.length + 3) * ROW_HEIGHT;
    this.viewport.style.maxHeight = `min(70vh, ${height}px)`;
    byId("extent").style.height = `${this.rows.length * ROW_HEIGHT}px`;
    if (this.viewport.clientWidth < width) this.layOut(); // a scroll bar has appeared
    else this.paint();
  }

  paint() {
    const { canvas, pen, viewport } = this;
    const { clientWidth: width, clientHeight: height, scrollTop } = viewport;
    canvas.width = Math.round(width * devicePixelRatio);
    canvas.height = Math.round(height * devicePixelRatio);
    canvas.style.height = `${height}px`;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "12px system-ui, sans-serif";
    pen.textBaseline = "middle";
    const style = getComputedStyle(canvas);
    const theme = { text: style.color, neutral: style.getPropertyValue("--neutral") };
    const first = Math.max(0, Math.floor(scrollTop / ROW_HEIGHT));
    this.rows.slice(first, Math.ceil((scrollTop + height) / ROW_HEIGHT)).forEach((row, i) => {
      const y = Math.round((first + i) * ROW_HEIGHT - scrollTop);
      for (const placed of row) this.paintBox(placed, y, theme);
    });
  }

  /** @param {Placed} placed @param {number} y @param {{text: string, neutral: string}} theme */
  paintBox({ box, x, width }, y, theme) {
    const { pen, tree } = this;
    const inner = width > 3 ? width - 1 : width;
    /** @param {string} color @param {number} alpha */
    const fill = (color, alpha, from = 0, share = 1) => {
      pen.fillStyle = color;
      pen.globalAlpha = alpha;
      pen.fillRect(x + from * inner, y, share * inner, ROW_HEIGHT - 1);
    };
    const isFaded = this.matches
      ? box <= 0 || !this.matches[tree.nameNumber(box)]
      : box === MERGED || tree.levels[box] < tree.levels[this.zoomed];
    const alpha = isFaded ? 0.22 : 1;
    let ink = theme.text;
    if (box <= 0) {
      fill(theme.neutral, 1);
    } else if (this.isDiff) {
      const change = this.change(box);
      const fullChange = Math.min(this.largestChange, 0.2);
      const strength = Math.min(1, ratio(Math.abs(change), fullChange)) ** 0.6;
      fill(theme.neutral, alpha);
      fill(change > 0 ? GREW : SHRANK, alpha * strength);
      if (strength > 0.75 && !isFaded) ink = "#000";
    } else {
      let from = 0;
      if (!isFaded) ink = "#000";
      tree.mix(box, 0).forEach((share, type) => {
        if (!share) return;
        fill(this.colors[type], alpha, from, share);
        from += share;
      });
    }
    pen.globalAlpha = isFaded ? 0.7 : 1;
    pen.fillStyle = ink;
    if (width >= NARROWEST_LABEL) {
      const name = box === MERGED ? "[merged]" : tree.name(box);
      pen.fillText(this.fitted(name, inner - 8), x + 4, y + ROW_HEIGHT / 2);
    }
    if (box && box === this.selected) {
      pen.strokeStyle = theme.text;
      pen.strokeRect(x + 0.5, y + 0.5, inner - 1, ROW_HEIGHT - 2);
    }
  }

  /** Drops the package, then the class, and then the end.
   * @param {string} name @param {number} room */
  fitted(name, room) {
    /** @param {string} text */
    const widthOf = (text) => this.pen.measureText(text).width;
    if (widthOf(name) <= room) return name;
    const plain = name.replace(/^(?:[a-z_]\w*\.)+(?=[^.]+\.)/, "");
    if (widthOf(plain) <= room) return plain;
    const short = plain.replace(/^[A-Z][\w$]*(?:\.|::)/, "");
    const width = widthOf(short);
    if (width <= room) return short;
    let length = Math.floor((short.length * room) / width);
    while (length > 0 && widthOf(`${short.slice(0, length)}\u2026`) > room) length--;
    return length > 1 ? `${short.slice(0, length)}\u2026` : "";
  }

  /** The box under the pointer, or undefined. @param {MouseEvent} event */
  boxAt({ offsetX, offsetY }) {
    const row = this.rows[Math.floor((offsetY + this.viewport.scrollTop) / ROW_HEIGHT)];
    const box = row?.find(({ x, width }) => x <= offsetX && offsetX < x + width)?.box;
    return box === MERGED ? undefined : box;
  }

  /** Where an arrow key leads from the selected box. @param {string} key */
  neighbor(key) {
    const { tree, selected } = this;
    if (key === "ArrowUp") return tree.parent(selected);
    const level = tree.levels[selected] + Number(key === "ArrowDown");
    const boxes = (this.rows[level] ?? []).map(({ box }) => box).filter((box) => box !== MERGED);
    if (key === "ArrowDown") return boxes.find((box) => tree.parent(box) === selected) ?? selected;
    return boxes[boxes.indexOf(selected) + (key === "ArrowLeft" ? -1 : 1)] ?? selected;
  }

  /** Scrolls, if need be, to show a box and some rows below it.
   * @param {number} box @param {number} rowsBelow */
  reveal(box, rowsBelow) {
    const { viewport } = this;
    const top = this.tree.levels[box] * ROW_HEIGHT;
    const least = top + (rowsBelow + 1) * ROW_HEIGHT - viewport.clientHeight;
    viewport.scrollTop = Math.min(top, Math.max(viewport.scrollTop, least));
  }
}
