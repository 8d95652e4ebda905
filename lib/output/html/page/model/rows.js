// One profile's rows, of ../../rows.h, and what a filter leaves of each.
const { readNumbers } = require("./columns.js");

/** @typedef {{values: string[], ofRow: Uint32Array}} Label */
/** A flag for each row that is kept whole, and what is kept of those that a range cuts.
 * @typedef {{isWhole: Uint8Array, parts: (Amount & {row: number})[]}} Kept */
/** A row that lasts into another tick. It starts in ns from the axis.
 * @typedef {Amount & {row: number, start: number, length: number, period: number, times: number}}
 *   Lasting */

/** As the command does it, rounding up. @param {number} whole @param {number} part
 * @param {number} length */
function partOf(whole, part, length) {
  if (whole === length) return part;
  return Number((BigInt(whole) * BigInt(part) + BigInt(length) - 1n) / BigInt(length));
}

/** What `--from` and `--to` leave of a sample. @param {Lasting} sample @param {number} from
 * @param {number} to @returns {Amount} */
function clip({ count, weight, start, length, period, times }, from, to) {
  if (start < from) {
    weight -= partOf(weight, from - start, length);
    count = count - partOf(count, from - start, length) || (weight ? 1 : 0);
    length -= from - start;
    start = from;
  }
  if (start + length > to) {
    weight = partOf(weight, to - start, length);
    count = partOf(count, to - start, length);
  }
  return { count: count * times, weight: weight * period * times };
}

class Rows {
  /** @param {number} size @param {Record<RowColumn, import("./columns.js").Numbers>} columns
   * @param {Map<string, Label>} labels @param {Axis | null} axis */
  constructor(size, columns, labels, axis) {
    this.size = size;
    this.labels = labels;
    this.tickNs = (axis?.tickMs ?? 0) * 1e6;
    this.tickCount = axis?.ticks ?? 0;
    this.stack = new Uint32Array(size);
    this.tick = new Uint32Array(size);
    this.count = new Float64Array(size);
    this.weight = new Float64Array(size);
    /** @type {Lasting[]} */
    this.lasting = [];
    for (let row = 0, stack = 0, tick = 0; row < size; row++) {
      const step = columns.stacks.next();
      const count = columns.counts.next();
      const weight = columns.weights.next();
      const times = columns.times.next();
      const code = columns.lengths.next();
      const period = code ? columns.periods.next() : 1;
      this.stack[row] = stack += step;
      this.tick[row] = tick = (step ? 0 : tick) + columns.ticks.next();
      this.count[row] = count * times;
      this.weight[row] = weight * period * times;
      if (!code) continue;
      const start = tick * this.tickNs + columns.offsets.next();
      const length = code === 1 ? weight : code - 1;
      this.lasting.push({ row, start, length, count, weight, period, times });
    }
  }

  /** The same rows, with each sample weighing 1. @returns {Rows} */
  byCount() {
    const lasting = this.lasting.map((sample) => ({ ...sample, weight: sample.count, period: 1 }));
    return Object.assign(Object.create(Rows.prototype), this, { weight: this.count, lasting });
  }

  /** A flag for each row. @param {Filter} filter */
  passing({ threads, fields }) {
    const passes = new Uint8Array(this.size).fill(1);
    const conditions = new Map(fields);
    if (threads) conditions.set("thread", threads);
    for (const [name, wanted] of conditions) {
      const label = this.labels.get(name);
      if (!label && !wanted.has(0)) passes.fill(0);
      if (!label) continue;
      const { ofRow } = label;
      const isWanted = Uint8Array.from(label.values, (_, index) => +wanted.has(index));
      for (let row = 0; row < passes.length; row++) passes[row] &= isWanted[ofRow[row]];
    }
    return passes;
  }

  /** What all of a filter but its leaf types keeps. @param {Filter} filter @returns {Kept} */
  select(filter) {
    const { size, tick, count, weight } = this;
    const { from, to } = (this.tickCount && filter.range) || { from: 0, to: Infinity };
    const [fromNs, toNs] = [from * this.tickNs, to * this.tickNs];
    const isWhole = this.passing(filter);
    const cut = this.lasting.filter(({ row, start, length }) =>
      isWhole[row] && from < to && start < toNs && start + length > fromNs &&
      (start < fromNs || start + length > toNs));
    const flip = filter.rest ? 1 : 0;
    for (let row = 0; row < size; row++)
      isWhole[row] = (tick[row] >= from && tick[row] < to ? isWhole[row] : 0) ^ flip;
    const parts = cut.map((sample) => {
      const { row, times } = sample;
      const part = clip(sample, fromNs, toNs);
      isWhole[row] = 0;
      if (!filter.rest) return { row, ...part };
      // A wait counts on both sides of the cut.
      const others = weight[row] - part.weight;
      return { row, count: count[row] - part.count || (others ? times : 0), weight: others };
    });
    return { isWhole, parts };
  }

  /** The weight in each tick. @param {Uint8Array} passes A flag for each row; it is used up. */
  overTime(passes) {
    const { size, tick, weight, tickNs, tickCount } = this;
    const sums = new Float64Array(tickCount);
    // A sample adds the same to all the ticks that it covers, so only the changes are noted.
    const rateChanges = new Float64Array(tickCount + 1);
    const openChanges = new Int32Array(tickCount + 1);
    for (const { row, start, length } of this.lasting) {
      if (!passes[row]) continue;
      passes[row] = 0;
      const rate = weight[row] / length;
      const next = tick[row] + 1;
      const last = Math.min(Math.floor((start + length - 1) / tickNs), tickCount - 1);
      sums[tick[row]] += rate * (next * tickNs - start);
      sums[last] += rate * (start + length - last * tickNs);
      rateChanges[next] += rate;
      rateChanges[last] -= rate;
      openChanges[next]++;
      openChanges[last]--;
    }
    for (let at = 0, rate = 0, open = 0; at < tickCount; at++) {
      open += openChanges[at];
      rate = open ? rate + rateChanges[at] : 0;
      sums[at] += rate * tickNs;
    }
    for (let row = 0; row < size && tickCount; row++)
      if (passes[row]) sums[tick[row]] += weight[row];
    return sums;
  }
}

/** Numbers the values of columns afresh, in the order of their texts.
 * @param {Uint32Array[]} columns Of numbers in `texts`. @param {string[]} texts */
function renumber(columns, texts) {
  const numbers = new Uint32Array(texts.length);
  for (const column of columns) for (let i = 0; i < column.length; i++) numbers[column[i]] = 1;
  const { compare } = new Intl.Collator("en", { numeric: true });
  const used = [...texts.keys()].filter((number) => numbers[number]);
  used.sort((a, b) => compare(texts[a], texts[b]));
  used.forEach((number, index) => (numbers[number] = index));
  for (const column of columns)
    for (let i = 0; i < column.length; i++) column[i] = numbers[column[i]];
  return used.map((number) => texts[number]);
}

/** The rows of each profile. Threads have the same numbers in all.
 * @param {PackedSide} side @param {string[]} texts */
async function readRows({ profiles, axis }, texts) {
  const labels = await Promise.all(profiles.map(async (packed) => {
    const columns = await readNumbers(packed.labels, Object.keys(packed.labels));
    return new Map(Object.entries(columns).map(([name, column]) => [name, column.rest()]));
  }));
  const threads = renumber(labels.flatMap((columns) => columns.get("thread") ?? []), texts);
  return Promise.all(profiles.map(async (packed, index) => {
    const columns = await readNumbers(packed, [
      "stacks", "ticks", "counts", "weights", "lengths", "offsets", "periods", "times",
    ]);
    /** @type {Map<string, Label>} */
    const named = new Map();
    for (const [name, ofRow] of labels[index])
      named.set(name, { values: name === "thread" ? threads : renumber([ofRow], texts), ofRow });
    return new Rows(packed.kept, columns, named, axis);
  }));
}

module.exports = { Rows, readRows };
