// Adds up the samples that a filter keeps.
const { graphAround, wholeGraph } = require("./boxes.js");

/** @typedef {import("./tree.js").Tree} Tree */
/** Running totals by stack, so that a branch's amount is one subtraction.
 * @typedef {{tree: Tree, counts: Float64Array, weights: Float64Array}} StackSums */

/** @param {Tree} tree */
const noAmount = (tree) => ({ count: 0, weight: 0, byType: new Array(tree.typeCount).fill(0) });

/** @param {ReturnType<typeof noAmount>} sum @param {number} count @param {number} weight
 * @param {number} type */
function add(sum, count, weight, type) {
  sum.count += count;
  sum.weight += weight;
  sum.byType[type] += weight;
}

/** @implements {Sums} */
class Selection {
  /** @param {Tree} tree @param {import("./rows.js").Rows} source @param {Filter} filter */
  constructor(tree, source, filter) {
    this.tree = tree;
    this.source = source;
    this.filter = filter;
    this.ofRows = source.select(filter);
    if (filter.leafTypes) this.dropOtherTypes(this.ofRows.counts, this.ofRows.weights);

    const counts = new Float64Array(tree.leaf.length + 1);
    const weights = new Float64Array(tree.leaf.length + 1);
    const { stack: stackOf, size } = source;
    const { counts: rowCounts, weights: rowWeights } = this.ofRows;
    for (let row = 0; row < size; row++) {
      counts[stackOf[row] + 1] += rowCounts[row];
      weights[stackOf[row] + 1] += rowWeights[row];
    }
    this.total = noAmount(tree);
    for (let stack = 0; stack < tree.leaf.length; stack++) {
      add(this.total, counts[stack + 1], weights[stack + 1], tree.leafType[stack]);
      counts[stack + 1] += counts[stack];
      weights[stack + 1] += weights[stack];
    }
    /** @type {StackSums} */
    this.ofStacks = { tree, counts, weights };
  }

  /** Like `--type`, it also drops samples without a stack.
   * @param {(Float64Array | Uint8Array)[]} columns By row. */
  dropOtherTypes(...columns) {
    const { leaf, leafType, method, isMark } = this.tree;
    const { stack, size } = this.source;
    const isWanted = new Uint8Array(this.tree.typeCount);
    for (const type of this.filter.leafTypes ?? []) isWanted[type] = 1;
    for (const column of columns)
      for (let row = 0; row < size; row++)
        if (!isWanted[leafType[stack[row]]] || isMark[method[leaf[stack[row]]]]) column[row] = 0;
  }

  frames() {
    const { method, type, isMark, firstStack, end, size, typeCount } = this.tree;
    const { weights } = this.ofStacks;
    const sums = new Float64Array(typeCount);
    for (let node = 1; node < size; ) {
      const weight = weights[firstStack[end[node]]] - weights[firstStack[node]];
      if (!isMark[method[node]]) sums[type[node]] += weight;
      node = weight ? node + 1 : end[node];
    }
    return sums;
  }

  /** @param {boolean} reversed */
  graph(reversed) {
    return wholeGraph(this.ofStacks, this.total, reversed);
  }

  /** @param {Method} method @param {"callees" | "callers"} side */
  around(method, side) {
    return graphAround(this.ofStacks, method, side === "callers");
  }

  /** The total of each method, counting each sample once. */
  methodTotals() {
    const { method, isOutermost, firstStack, end, size, methods } = this.tree;
    const { counts, weights } = this.ofStacks;
    const totals = new Float64Array(2 * methods.length);
    for (let node = 1; node < size; ) {
      const first = firstStack[node];
      const last = firstStack[end[node]];
      const count = counts[last] - counts[first];
      if (isOutermost[node]) {
        totals[2 * method[node]] += count;
        totals[2 * method[node] + 1] += weights[last] - weights[first];
      }
      node = count ? node + 1 : end[node];
    }
    return totals;
  }

  methods() {
    const { tree, counts, weights } = this.ofStacks;
    const totals = this.methodTotals();
    const rows = tree.methods.map((method, id) => {
      const total = { count: totals[2 * id], weight: totals[2 * id + 1] };
      return total.count ? { method, self: noAmount(tree), total } : null;
    });
    for (let stack = 0; stack < tree.leaf.length; stack++) {
      const count = counts[stack + 1] - counts[stack];
      const row = count && rows[tree.method[tree.leaf[stack]]];
      if (row) add(row.self, count, weights[stack + 1] - weights[stack], tree.leafType[stack]);
    }
    return rows.filter((row) => row !== null).sort(heaviestFirst);
  }

  /** @param {string} by */
  rows(by) {
    const label = this.source.labels.get(by);
    if (!label) return [];
    const { counts, weights } = this.ofRows;
    const { stack, size } = this.source;
    const { leafType } = this.tree;
    const rows = label.values.map((name) => ({ name, self: noAmount(this.tree) }));
    for (let row = 0; row < size; row++)
      if (counts[row])
        add(rows[label.ofRow[row]].self, counts[row], weights[row], leafType[stack[row]]);
    const mayBeNameless = by === "thread" || by === "pool";
    return rows.filter(({ name, self }) => self.count && (name || mayBeNameless))
      .sort(heaviestFirst);
  }

  /** @param {Matches} matches */
  matched(matches) {
    const { method, firstStack, end, size } = this.tree;
    const { counts, weights } = this.ofStacks;
    const sum = { count: 0, weight: 0 };
    for (let node = 1; node < size; node = matches[method[node]] ? end[node] : node + 1) {
      if (!matches[method[node]]) continue;
      sum.count += counts[firstStack[end[node]]] - counts[firstStack[node]];
      sum.weight += weights[firstStack[end[node]]] - weights[firstStack[node]];
    }
    return sum;
  }

  overTime() {
    const passes = this.source.passing(this.filter);
    if (this.filter.leafTypes) this.dropOtherTypes(passes);
    return this.source.overTime(passes);
  }
}

/** @param {{self: Amount}} a @param {{self: Amount}} b */
function heaviestFirst(a, b) {
  return b.self.weight - a.self.weight || b.self.count - a.self.count;
}

module.exports = { Selection };
