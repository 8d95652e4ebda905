// The flame graph's controls: zoom, direction, the keys, and the figures of a box.
const { Branch } = require("./branch.js");
const { partLabels } = require("./colors.js");
const { button, byId, copyButton, element, remark, toggle } = require("./dom.js");
const { Flames } = require("./flames.js");
const { shortName } = require("./names.js");
const { hideTip, withTip } = require("./tip.js");
const { percent, points } = require("./words.js");

/** @param {Branch} branch @param {boolean} hasSelf */
function figuresOf(branch, hasSelf) {
  const { selection, boxes } = branch;
  const shares = branch.shares();
  const selves = selection.shares(boxes.map((box) => box?.self));
  const self = hasSelf && branch.method ? `, self ${selves.map(percent).join(" \u2192 ")}` : "";
  const detail = selection.isComparison
    ? `${points(shares[1] - shares[0])} points${selection.isNoise(shares) ? ", noise" : ""}`
    : selection.longWords(branch.total(0) ?? { count: 0, weight: 0 });
  return `${shares.map(percent).join(" \u2192 ")} (${detail})${self}`;
}

/** @param {Branch} branch @param {boolean} hasSelf */
function describe(branch, hasSelf) {
  const { selection, boxes } = branch;
  const mixes = boxes.flatMap((box, side) => {
    if (!branch.method || !box?.total.weight || !selection.profile.hasTypes) return [];
    const title = selection.isComparison ? `${selection.titles[side]}:` : "";
    return [element("p", "mix", title, ...partLabels(selection.mix(box.total)))];
  });
  return [element("p", "title", branch.name), element("p", "figures", figuresOf(branch, hasSelf)),
    ...mixes];
}

class Graph {
  /** @param {Place} address */
  constructor(address) {
    this.address = address;
    this.flames = new Flames();
    /** @type {Branch | undefined} */
    this.root = undefined;
    /** @type {Branch | undefined} */
    this.zoomed = undefined;
    this.shape = "";
    this.listen();
  }

  listen() {
    const { flames } = this;
    const { canvas } = flames;
    withTip(canvas, (event) => {
      const branch = flames.branchAt(event);
      canvas.style.cursor = branch ? "pointer" : "";
      return branch ? describe(branch, !this.address.view.isReversed) : [];
    });
    canvas.addEventListener("click", (event) => {
      // The first click of two has moved other boxes under the pointer.
      const branch = event.detail < 2 && flames.branchAt(event);
      if (branch) this.zoom(branch);
    });
    canvas.addEventListener("keydown", (event) => {
      const from = flames.marked ?? this.zoomed;
      if (!from || event.altKey) return;
      if (event.key === "Enter") this.zoom(from);
      if (!event.key.startsWith("Arrow")) return;
      event.preventDefault();
      this.mark(flames.neighbor(from, event.key), 0);
    });
    const widths = /** @type {HTMLSelectElement} */ (byId("widths"));
    widths.addEventListener("change", () => this.address.go({ widths: widths.value }));
    byId("reset").addEventListener("click", () => this.address.go({ zoom: [] }));
  }

  /** @param {Branch} branch */
  zoom(branch) {
    this.address.go({ zoom: branch.path() });
    this.mark(branch, 8);
  }

  /** @param {Branch | undefined} branch @param {number} rowsBelow */
  mark(branch, rowsBelow) {
    const { flames, address } = this;
    hideTip();
    flames.marked = branch;
    if (branch) flames.reveal(branch, rowsBelow);
    flames.paint();
    const sideways = flames.isMagnified ? " Scroll sideways for the narrower ones." : "";
    const hint = this.root?.size
      ? `Click a box to zoom in and see its figures.${sideways}`
      : "There are no samples with a stack to show.";
    byId("status").replaceChildren(
      ...(branch ? describe(branch, !address.view.isReversed) : [remark(hint)]));
    const method = branch?.method;
    byId("actions").replaceChildren(...(!method ? [] : [
      button("callers", () => address.go({ method, isReversed: true, zoom: [] }), "Callers"),
      button("callees", () => address.go({ method, isReversed: false, zoom: [] }), "Callees"),
      copyButton("Copy name", method.name),
    ]));
  }

  /** @param {View} view @param {Selected} selection */
  showControls({ method, isReversed, widths }, { isComparison, titles }) {
    const { address } = this;
    const labels = method ? ["Callees", "Callers"] : ["Top down", "Reversed"];
    byId("direction").replaceChildren(...labels.map((label, i) => toggle(`direction ${i}`,
      isReversed === Boolean(i), () => address.go({ isReversed: Boolean(i), zoom: [] }), label)));
    const leave = () => address.go({ method: undefined, isReversed: false, zoom: [] });
    byId("pivot").replaceChildren(method ? button("pivot", leave, shortName(method.name)) : "");
    byId("graph-title").textContent = method
      ? `${labels[Number(isReversed)]} of`
      : isComparison ? "Differential flame graph" : "Flame graph";
    byId("scale").hidden = !isComparison;
    const select = /** @type {HTMLSelectElement} */ (byId("widths"));
    titles.forEach((title, i) => (select.options[i + 1].text = `Widths: ${title.toLowerCase()}`));
    select.value = widths;
    byId("reset").setAttribute("aria-disabled", String(!this.zoomed?.depth));
  }

  /** @param {View} view @param {Selected} selection @param {Matches | undefined} matches */
  show(view, selection, matches) {
    const { flames } = this;
    const shape = JSON.stringify([view.kind, view.method?.id, view.isReversed, view.widths]);
    const isNewShape = shape !== this.shape;
    if (!this.root || this.root.selection !== selection || isNewShape)
      this.root = Branch.root(selection, view);
    this.shape = shape;
    const zoomed = this.root.follow(view.zoom);
    const hasMoved = zoomed !== this.zoomed;
    const startsOver = isNewShape || (this.zoomed?.depth && !zoomed.depth);
    this.zoomed = zoomed;
    this.showControls(view, selection);
    flames.matches = matches;
    flames.layOut(zoomed);
    if (startsOver) flames.scrollToFork();
    if (hasMoved) this.mark(zoomed.method && zoomed.size ? zoomed : undefined, 8);
    else flames.paint();
  }
}

module.exports = { Graph };
