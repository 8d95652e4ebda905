// The controls of the flame graph: zoom, search, reversal and the legend.
import { button, byId, element, hideTip, mixLines, showTip, typeLabel } from "./dom.js";
import { Graph } from "./graph.js";
import { Tree } from "./tree.js";
import { amount, percent, points, ratio } from "./words.js";

const HINT = "Click a box to zoom, or a type to keep only the samples that end in it.";

/** @type {Record<string, number[]>} */
const BLENDS = { both: [1, 1], before: [1, 0], after: [0, 1] };

/** Text that is part of a name matches as it is, so that `$` and `[` need no escape. Other text
 * is a regular expression. @param {string} query @param {string[]} names */
function matchNames(query, names) {
  const text = query.toLowerCase();
  const matches = names.map((name) => name.toLowerCase().includes(text));
  if (matches.includes(true)) return matches;
  try {
    const pattern = new RegExp(query, "i");
    return names.map((name) => pattern.test(name));
  } catch {
    return matches; // the expression is still being typed
  }
}

export class Explorer {
  /** @param {Flame} flame @param {FrameType[]} types @param {string} unit
   * @param {boolean} isDiff */
  constructor(flame, types, unit, isDiff) {
    this.flame = flame;
    this.types = types;
    this.unit = unit;
    this.sides = isDiff ? [0, 1] : [0];
    this.callees = new Tree(flame, flame.callees);
    /** @type {Tree | undefined} Unpacked when it is first needed. */
    this.callers = undefined;
    this.graph = new Graph(this.callees, types, isDiff);
    this.search = /** @type {HTMLInputElement} */ (byId("search"));
    this.addLegend();
    this.listenToControls();
    this.listenToGraph();
    this.refresh();
  }

  /** @param {(side: number) => number} share */
  bySide(share) {
    return this.sides.map((side) => percent(share(side))).join(" \u2192 ");
  }

  addLegend() {
    const { callees } = this;
    const { leafTypes } = callees;
    const seen = new Set();
    for (let box = 1; box < callees.count; box++)
      callees.eachPart(box, (_weight, _side, type) => seen.add(type));
    const leaves = this.sides.map((side) => callees.mix(0, side));
    this.types.slice(0, this.flame.types).forEach((type, number) => {
      if (!seen.has(number) && !leaves.some((mix) => mix[number])) return;
      const entry = button(() => {
        if (!leafTypes.delete(number)) leafTypes.add(number);
        entry.ariaPressed = String(leafTypes.has(number));
        callees.keep(leafTypes);
        this.callers?.keep(leafTypes);
        this.refresh();
      }, this.graph.isDiff ? type.name : typeLabel(type));
      entry.ariaPressed = "false";
      byId("legend").append(entry);
    });
  }

  reverse() {
    const { graph } = this;
    const isReversed = graph.tree === this.callees;
    if (!this.callers) {
      this.callers = new Tree(this.flame, this.flame.callers);
      this.callers.keep(this.callees.leafTypes);
    }
    graph.tree = isReversed ? this.callers : this.callees;
    graph.zoomed = graph.selected = graph.viewport.scrollTop = 0;
    byId("reverse").ariaPressed = String(isReversed);
    this.refresh();
  }

  listenToControls() {
    this.search.addEventListener("input", () => this.refresh());
    byId("reverse").addEventListener("click", () => this.reverse());
    byId("reset").addEventListener("click", () => this.zoom(0));
    const widths = /** @type {HTMLSelectElement} */ (byId("widths"));
    widths.addEventListener("change", () => {
      this.graph.blend = BLENDS[widths.value];
      this.refresh();
    });
    addEventListener("resize", () => this.graph.layOut());
    addEventListener("keydown", (event) => {
      if (event.target === this.search) return;
      if (event.key === "Escape") this.zoom(0);
      if (event.key === "/") {
        event.preventDefault();
        this.search.focus();
      }
    });
  }

  listenToGraph() {
    const { graph } = this;
    const { canvas } = graph;
    graph.viewport.addEventListener("scroll", () => graph.paint());
    canvas.addEventListener("mouseleave", hideTip);
    canvas.addEventListener("mousemove", (event) => {
      const box = graph.boxAt(event);
      canvas.style.cursor = box === undefined ? "" : "pointer";
      if (box === undefined) hideTip();
      else showTip(event, this.describe(box));
    });
    canvas.addEventListener("click", (event) => {
      const box = graph.boxAt(event);
      if (box !== undefined) this.zoom(box);
    });
    canvas.addEventListener("keydown", (event) => {
      if (event.key === "Enter") this.zoom(graph.selected);
      if (!event.key.startsWith("Arrow")) return;
      event.preventDefault();
      graph.selected = graph.neighbor(event.key);
      graph.reveal(graph.selected, 0);
      this.refresh();
    });
  }

  /** @param {number} box */
  zoom(box) {
    this.graph.zoomed = this.graph.selected = box;
    hideTip();
    this.refresh();
    this.graph.reveal(box, 12);
  }

  /** Searches for a method and brings the graph into view. @param {string} name */
  find(name) {
    this.search.value = `^${name.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")}$`;
    this.zoom(0);
    byId("explorer").scrollIntoView({ block: "nearest" });
  }

  /** @param {number} box */
  figures(box) {
    const { tree, isDiff } = this.graph;
    const shares = this.bySide((side) => tree.share(box, side));
    const detail = isDiff
      ? `${points(this.graph.change(box))} points`
      : amount(tree.totals[0][box], this.unit);
    return `${shares} (${detail})`;
  }

  /** @param {number} box */
  describe(box) {
    const { tree, isDiff } = this.graph;
    const self = this.bySide((side) => ratio(tree.selves[side][box], tree.wholes[side]));
    const lines = [
      element("p", "", element("b", "", tree.name(box))),
      element("p", "", this.figures(box), tree === this.callees ? `, self ${self}` : ""),
    ];
    for (const side of this.sides.filter((shown) => tree.totals[shown][box])) {
      if (isDiff) lines.push(element("p", "quiet", side ? "After" : "Before"));
      /** @type {import("./dom.js").Mix} */
      const mix = tree.mix(box, side).map((share, type) => [this.types[type], share]);
      lines.push(...mixLines(mix.filter(([, share]) => share)));
    }
    return lines;
  }

  refresh() {
    const { graph, callees } = this;
    const { tree } = graph;
    const matches = this.search.value ? matchNames(this.search.value, this.flame.names) : undefined;
    graph.matches = matches;
    graph.layOut();

    // Merged boxes may hide matches, so each tree gives a lower bound.
    const trees = [...new Set([callees, tree])];
    const bound = trees.every(({ mergedBelow }) => mergedBelow) ? "at least " : "";
    byId("matched").textContent = matches
      ? `Matched ${bound}` +
        this.bySide((side) => Math.max(...trees.map((each) => each.matchedShare(matches, side))))
      : "";
    byId("kept").textContent = tree.leafTypes.size
      ? `Keeps ${this.bySide((side) => tree.share(0, side))} of the profile`
      : "";
    const idle = graph.size(0) ? HINT : "There are no samples to show.";
    byId("status").textContent = graph.selected
      ? `${tree.name(graph.selected)}: ${this.figures(graph.selected)}`
      : idle;
    byId("reset").toggleAttribute("disabled", !graph.zoomed);
    byId("merged").hidden = !tree.mergedBelow;
    byId("merged").textContent =
      `To keep this page small, boxes under ${percent(tree.mergedBelow)} of the profile may be ` +
      "merged into grey ones. Every other box has its exact width.";
  }
}
