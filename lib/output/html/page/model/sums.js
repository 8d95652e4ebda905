// Adds up the samples that a filter keeps.
const { graphAround, wholeGraph } = require("./boxes.js");

/** @typedef {import("./tree.js").Tree} Tree */
/** Running totals by stack, so that a branch's amount is one subtraction.
 * @typedef {{tree: Tree, counts: Float64Array, weights: Float64Array}} StackSums */

/** @param {Tree} tree */
const noAmount = (tree) => ({ count: 0, weight: 0, byType: new Array(tree.typeCount).fill(0) });

/** In a saved profile, the rest of a wait has a weight and no count. @param {Amount} amount */
const isAny = ({ count, weight }) => count > 0 || weight > 0;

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
    /** @type {ReturnType<Selection["addUp"]> | undefined} */
    this.known = undefined;
  }

  /** Made when they are first needed, which `overTime` does not. */
  get sums() {
    return (this.known ??= this.addUp());
  }

  get total() {
    return this.sums.total;
  }

  addUp() {
    const { tree } = this;
    const { stack: stackOf, count, weight, size } = this.source;
    const { isWhole, parts: allParts } = this.source.select(this.filter);
    const isWanted = this.keepWantedTypes(isWhole);
    const parts = allParts.filter(({ row }) => isWanted(row));
    const counts = new Float64Array(tree.leaf.length + 1);
    const weights = new Float64Array(tree.leaf.length + 1);
    for (let row = 0; row < size; row++) {
      counts[stackOf[row] + 1] += isWhole[row] * count[row];
      weights[stackOf[row] + 1] += isWhole[row] * weight[row];
    }
    for (const part of parts) {
      counts[stackOf[part.row] + 1] += part.count;
      weights[stackOf[part.row] + 1] += part.weight;
    }
    const total = noAmount(tree);
    for (let stack = 0; stack < tree.leaf.length; stack++) {
      add(total, counts[stack + 1], weights[stack + 1], tree.leafType[stack]);
      counts[stack + 1] += counts[stack];
      weights[stack + 1] += weights[stack];
    }
    return { tree, counts, weights, total, isWhole, parts };
  }

  /** Clears the flags of rows with other leaf types, and returns that test. Like `--type`, it drops
   * samples without a stack. @param {Uint8Array} flags */
  keepWantedTypes(flags) {
    const { leafTypes } = this.filter;
    if (!leafTypes) return () => 1;
    const { leafType, stackless, typeCount } = this.tree;
    const { stack } = this.source;
    const isOfType = Uint8Array.from({ length: typeCount }, (_, type) => +leafTypes.has(type));
    /** @param {number} row */
    const isWanted = (row) => (stack[row] === stackless ? 0 : isOfType[leafType[stack[row]]]);
    for (let row = 0; row < flags.length; row++) flags[row] &= isWanted(row);
    return isWanted;
  }

  frames() {
    const { typeCount, leaf, frameCounts } = this.tree;
    const { weights } = this.sums;
    const sums = new Float64Array(typeCount);
    for (let stack = 0, at = 0; stack < leaf.length; stack++) {
      const weight = weights[stack + 1] - weights[stack];
      for (let type = 0; type < typeCount; type++) sums[type] += weight * frameCounts[at++];
    }
    return sums;
  }

  /** @param {boolean} reversed */
  graph(reversed) {
    return wholeGraph(this.sums, this.total, reversed);
  }

  /** @param {Method} method @param {"callees" | "callers"} side */
  around(method, side) {
    return graphAround(this.sums, method, side === "callers");
  }

  /** The total of each method, counting each sample once. */
  methodTotals() {
    const { method, isOutermost, firstStack, end, size, methods } = this.tree;
    const { counts, weights } = this.sums;
    const totals = new Float64Array(2 * methods.length);
    for (let node = 1; node < size; ) {
      const first = firstStack[node];
      const last = firstStack[end[node]];
      const count = counts[last] - counts[first];
      const weight = weights[last] - weights[first];
      if (isOutermost[node]) {
        totals[2 * method[node]] += count;
        totals[2 * method[node] + 1] += weight;
      }
      node = count || weight ? node + 1 : end[node];
    }
    return totals;
  }

  methods() {
    const { tree, counts, weights } = this.sums;
    const totals = this.methodTotals();
    const none = noAmount(tree); // most methods have no self, and share this
    const rows = tree.methods.map((method, id) => {
      const total = { count: totals[2 * id], weight: totals[2 * id + 1] };
      return isAny(total) ? { method, self: none, total } : null;
    });
    for (let stack = 0; stack < tree.leaf.length; stack++) {
      const count = counts[stack + 1] - counts[stack];
      const weight = weights[stack + 1] - weights[stack];
      const row = (count || weight) && rows[tree.method[tree.leaf[stack]]];
      if (!row) continue;
      if (row.self === none) row.self = noAmount(tree);
      add(row.self, count, weight, tree.leafType[stack]);
    }
    return rows.filter((row) => row !== null).sort(heaviestFirst);
  }

  /** @param {string} by */
  rows(by) {
    const label = this.source.labels.get(by);
    if (!label) return [];
    const { isWhole, parts } = this.sums;
    const { stack, count, weight, size } = this.source;
    const { leafType, typeCount } = this.tree;
    const { values, ofRow } = label;
    const counts = new Float64Array(values.length);
    const weights = new Float64Array(values.length * typeCount);
    for (let row = 0; row < size; row++) {
      counts[ofRow[row]] += isWhole[row] * count[row];
      weights[ofRow[row] * typeCount + leafType[stack[row]]] += isWhole[row] * weight[row];
    }
    const rows = values.map((name, value) => {
      const self = { ...noAmount(this.tree), count: counts[value] };
      for (let type = 0; type < typeCount; type++)
        add(self, 0, weights[value * typeCount + type], type);
      return { name, self };
    });
    for (const { row, ...part } of parts)
      add(rows[ofRow[row]].self, part.count, part.weight, leafType[stack[row]]);
    const mayBeNameless = ["thread", "pool", "endpoint"].includes(by);
    return rows.filter(({ name, self }) => isAny(self) && (name || mayBeNameless))
      .sort(heaviestFirst);
  }

  /** @param {Matches} matches */
  matched(matches) {
    const { method, firstStack, end, size } = this.tree;
    const { counts, weights } = this.sums;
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
    this.keepWantedTypes(passes);
    return this.source.overTime(passes);
  }
}

/** @param {{self: Amount}} a @param {{self: Amount}} b */
function heaviestFirst(a, b) {
  return b.self.weight - a.self.weight || b.self.count - a.self.count;
}

module.exports = { Selection };
