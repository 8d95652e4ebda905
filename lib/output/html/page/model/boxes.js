// The boxes of a flame graph. A box joins the nodes of one method, whatever their types.

/** @typedef {import("./sums.js").StackSums} StackSums */

/** A box whose children are its callees, or else its callers. It has three numbers for each of its
 * parts: a node, and the range of the stacks that count there.
 * @implements {Box} */
class LazyBox {
  /** @param {StackSums} sums @param {boolean} toCallers @param {Method | null} method
   * @param {LazyBox | null} parent */
  constructor(sums, toCallers, method, parent) {
    this.sums = sums;
    this.toCallers = toCallers;
    this.method = method;
    this.parent = parent;
    /** @type {number[]} */
    this.parts = [];
    this.total = { count: 0, weight: 0, byType: new Array(sums.tree.typeCount).fill(0) };
    this.self = { count: 0, weight: 0 };
    /** @type {LazyBox[] | null} */
    this.found = null;
  }

  /** @param {number} node @param {number} first @param {number} end */
  add(node, first, end) {
    const { tree, counts, weights } = this.sums;
    const weight = weights[end] - weights[first];
    this.parts.push(node, first, end);
    this.total.count += counts[end] - counts[first];
    this.total.weight += weight;
    this.total.byType[tree.type[node]] += weight;
    // Its own samples are those that go on to no child.
    const ownEnd = !this.toCallers ? tree.firstStack[node + 1] : tree.parent[node] ? first : end;
    this.self.count += counts[ownEnd] - counts[first];
    this.self.weight += weights[ownEnd] - weights[first];
  }

  /** Adds a node with all its stacks. @param {number} node */
  addBranch(node) {
    const { firstStack, end } = this.sums.tree;
    this.add(node, firstStack[node], firstStack[end[node]]);
  }

  children() {
    if (this.found) return this.found;
    const { tree, counts } = this.sums;
    const { method, parent, firstStack, end, leaf } = tree;
    const { parts, toCallers } = this;
    /** @type {Map<number, LazyBox>} */
    const boxes = new Map();
    /** @param {number} node @param {number} first @param {number} last */
    const visit = (node, first, last) => {
      if (counts[last] === counts[first]) return;
      let box = boxes.get(method[node]);
      if (!box) {
        box = new LazyBox(this.sums, toCallers, tree.methods[method[node]], this);
        boxes.set(method[node], box);
      }
      box.add(node, first, last);
    };
    if (toCallers && !this.method)
      for (let stack = 0; stack < leaf.length; stack++) visit(leaf[stack], stack, stack + 1);
    for (let at = 0; at < parts.length; at += 3) {
      const node = parts[at];
      if (!toCallers)
        for (let child = node + 1; child < end[node]; child = end[child])
          visit(child, firstStack[child], firstStack[end[child]]);
      else if (parent[node]) visit(parent[node], parts[at + 1], parts[at + 2]);
    }
    this.parts = [];
    this.found = [...boxes.values()].sort((a, b) =>
      b.total.weight - a.total.weight || (a.method?.id ?? 0) - (b.method?.id ?? 0));
    return this.found;
  }
}

/** @param {StackSums} sums @param {Typed} total @param {boolean} reversed @returns {Box} */
function wholeGraph(sums, total, reversed) {
  const root = new LazyBox(sums, reversed, null, null);
  root.parts = [0, 0, 0];
  root.total = { ...total, byType: Array.from(total.byType) };
  return root;
}

/** @param {StackSums} sums @param {Method} method @param {boolean} toCallers @returns {Box} */
function graphAround(sums, method, toCallers) {
  const root = new LazyBox(sums, toCallers, method, null);
  for (const node of sums.tree.outermost(method.id)) root.addBranch(node);
  return root;
}

module.exports = { graphAround, wholeGraph };
