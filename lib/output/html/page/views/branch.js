// A box of the graph on view, which stands for a box of each side of the selection.
const { NO_STACK } = require("./selection.js");

class Branch {
  /** @param {Selected} selection @param {Branch | null} parent @param {Method | null} method
   * @param {number[]} blend How much each side counts towards a width. */
  constructor(selection, parent, method, blend) {
    this.selection = selection;
    this.parent = parent;
    this.method = method;
    this.blend = blend;
    /** @type {number} */
    this.depth = parent ? parent.depth + 1 : 0;
    /** @type {(Box | undefined)[]} */
    this.boxes = [];
    this.size = 0;
    /** @type {Branch[] | undefined} */
    this.known = undefined;
  }

  /** @param {Selected} selection @param {View} view */
  static root(selection, { method, isReversed, widths }) {
    const blends = { before: [1, 0], after: [0, 1] };
    const blend = (selection.isComparison && blends[/** @type {"after"} */ (widths)]) || [1, 1];
    const root = new Branch(selection, null, method ?? null, blend);
    selection.sides.forEach((sums, side) => root.add(
      method ? sums.around(method, isReversed ? "callers" : "callees") : sums.graph(isReversed),
      side));
    return root;
  }

  /** @param {Box} box @param {number} side */
  add(box, side) {
    this.boxes[side] = box;
    this.size += this.blend[side] * this.selection.share(this.total(side), side);
  }

  /** @param {number} side @returns {Amount | undefined} */
  total(side) {
    return this.method ? this.boxes[side]?.total : this.selection.withStack(side);
  }

  get name() {
    return this.method?.name ?? "all";
  }

  shares() {
    return this.selection.shares(this.boxes.map((_, side) => this.total(side)));
  }

  /** The widest first. @returns {Branch[]} */
  children() {
    if (this.known) return this.known;
    /** @type {Map<number | undefined, Branch>} */
    const found = new Map();
    this.boxes.forEach((parent, side) => {
      for (const box of parent?.children() ?? []) {
        if (box.method?.name === NO_STACK) continue;
        const child =
          found.get(box.method?.id) ?? new Branch(this.selection, this, box.method, this.blend);
        found.set(box.method?.id, child);
        child.add(box, side);
      }
    });
    this.known = [...found.values()].filter(({ size }) => size).sort((a, b) => b.size - a.size);
    return this.known;
  }

  /** From the root down to this one. */
  lineage() {
    const branches = [];
    for (let at = /** @type {Branch | null} */ (this); at; at = at.parent) branches.push(at);
    return branches.reverse();
  }

  /** The ids of the methods that lead here. */
  path() {
    return this.lineage().slice(1).map(({ method }) => method?.id ?? 0);
  }

  /** Goes as far along a path as there are boxes. @param {number[]} path */
  follow(path) {
    let at = /** @type {Branch} */ (this);
    for (const id of path) {
      const next = at.children().find(({ method }) => method?.id === id);
      if (!next) break;
      at = next;
    }
    return at;
  }

  /** The outermost boxes that match, the widest first. It gives up on those that are too thin to
   * find quickly. @param {Matches} matches */
  *matching(matches) {
    const MOST_VISITS = 20_000;
    const waiting = [/** @type {Branch} */ (this)]; // the widest last
    for (let visits = 0, next; visits < MOST_VISITS && (next = waiting.pop()); visits++) {
      if (next.method && matches[next.method.id]) {
        yield next;
        continue;
      }
      for (const child of next.children()) {
        let low = 0;
        for (let high = waiting.length; low < high; ) {
          const middle = (low + high) >> 1;
          if (waiting[middle].size <= child.size) low = middle + 1;
          else high = middle;
        }
        waiting.splice(low, 0, child);
      }
    }
  }
}

module.exports = { Branch };
