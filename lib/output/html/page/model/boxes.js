// The boxes of a flame graph. A box joins the nodes of one method, whatever their types.

/** @typedef {import("./sums.js").StackSums} StackSums */

/** Three numbers for each part of a box: a node, and the count and weight that it has there. */
const PART = 3;
const NO_PARTS = new Float64Array();

/** A box whose children are its callees, or else its callers.
 * @implements {Box} */
class LazyBox {
  /** @param {StackSums} sums @param {boolean} toCallers @param {Method | null} method
   * @param {LazyBox | null} parent */
  constructor(sums, toCallers, method, parent) {
    this.sums = sums;
    this.toCallers = toCallers;
    this.method = method;
    this.parent = parent;
    this.total = { count: 0, weight: 0, byType: new Array(sums.tree.typeCount).fill(0) };
    /** Its parts are a range of an array that it shares with its siblings. */
    this.parts = NO_PARTS;
    this.first = this.end = 0;
    /** @type {LazyBox[] | null} */
    this.found = null;
  }

  /** The samples that go on to no child. */
  get self() {
    const { tree, counts, weights } = this.sums;
    const self = { count: 0, weight: 0 };
    for (let at = this.first; at < this.end; at += PART) {
      const node = this.parts[at];
      if (this.toCallers && tree.parent[node]) continue;
      const [first, end] = [tree.firstStack[node], tree.firstStack[node + 1]];
      self.count += this.toCallers ? this.parts[at + 1] : counts[end] - counts[first];
      self.weight += this.toCallers ? this.parts[at + 2] : weights[end] - weights[first];
    }
    return self;
  }

  children() {
    this.found ??= join(this.sums, this.toCallers, this.nextParts(), this).sort((a, b) =>
      b.total.weight - a.total.weight || (a.method?.id ?? 0) - (b.method?.id ?? 0));
    return this.found;
  }

  /** The parts of all its children. */
  nextParts() {
    const { sums, parts, first, end } = this;
    const { tree } = sums;
    if (!this.toCallers) {
      const callees = [];
      for (let at = first; at < end; at += PART)
        for (let node = parts[at] + 1; node < tree.end[parts[at]]; node = tree.end[node])
          callees.push(node);
      return branchParts(sums, callees);
    }
    if (!this.method) return leafParts(sums);
    const callers = parts.slice(first, end);
    for (let at = 0; at < callers.length; at += PART) callers[at] = tree.parent[callers[at]];
    return callers;
  }
}

/** @param {StackSums} sums @param {number[]} nodes */
function branchParts({ tree: { firstStack, end }, counts, weights }, nodes) {
  const parts = new Float64Array(PART * nodes.length);
  nodes.forEach((node, index) => {
    parts[PART * index] = node;
    parts[PART * index + 1] = counts[firstStack[end[node]]] - counts[firstStack[node]];
    parts[PART * index + 2] = weights[firstStack[end[node]]] - weights[firstStack[node]];
  });
  return parts;
}

/** @param {StackSums} sums */
function leafParts({ tree: { leaf }, counts, weights }) {
  const parts = new Float64Array(PART * leaf.length);
  for (let stack = 0; stack < leaf.length; stack++) {
    parts[PART * stack] = leaf[stack];
    parts[PART * stack + 1] = counts[stack + 1] - counts[stack];
    parts[PART * stack + 2] = weights[stack + 1] - weights[stack];
  }
  return parts;
}

/** Makes a box for each method among the parts, with a counting sort. It leaves out those that are
 * empty, or at the tree's root.
 * @param {StackSums} sums @param {boolean} toCallers @param {Float64Array} parts
 * @param {LazyBox | null} parent */
function join(sums, toCallers, parts, parent) {
  const { method, type, methods, scratch: numberOf } = sums.tree;
  /** @type {LazyBox[]} */
  const boxes = [];
  const numbers = new Uint32Array(parts.length / PART); // of each part's box, from 1
  for (let at = 0, index = 0; at < parts.length; at += PART, index++) {
    const node = parts[at] | 0;
    if (!node || !(parts[at + 1] || parts[at + 2])) continue;
    const id = method[node];
    numberOf[id] ||= boxes.push(new LazyBox(sums, toCallers, methods[id], parent));
    const box = boxes[(numbers[index] = numberOf[id]) - 1];
    box.end += PART;
    box.total.count += parts[at + 1];
    box.total.weight += parts[at + 2];
    box.total.byType[type[node]] += parts[at + 2];
  }
  const sorted = new Float64Array(boxes.reduce((sum, { end }) => sum + end, 0));
  let next = 0;
  for (const box of boxes) {
    numberOf[box.method?.id ?? 0] = 0;
    box.parts = sorted;
    box.first = next;
    next += box.end;
    box.end = box.first;
  }
  for (let at = 0, index = 0; at < parts.length; at += PART, index++) {
    if (!numbers[index]) continue;
    const box = boxes[numbers[index] - 1];
    for (let i = 0; i < PART; i++) sorted[box.end++] = parts[at + i];
  }
  return boxes;
}

/** @param {StackSums} sums @param {Typed} total @param {boolean} reversed @returns {Box} */
function wholeGraph(sums, total, reversed) {
  const root = new LazyBox(sums, reversed, null, null);
  root.parts = new Float64Array(PART);
  root.end = PART;
  root.total = { ...total, byType: Array.from(total.byType) };
  return root;
}

/** @param {StackSums} sums @param {Method} method @param {boolean} toCallers @returns {Box} */
function graphAround(sums, method, toCallers) {
  const [box] = join(sums, toCallers, branchParts(sums, sums.tree.outermost(method.id)), null);
  return box ?? new LazyBox(sums, toCallers, method, null);
}

module.exports = { graphAround, wholeGraph };
