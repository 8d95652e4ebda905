// One profile's rows, of ../../rows.h, and what a filter leaves of each.
const { readNumbers } = require("./columns.js");

/** @typedef {{values: string[], ofRow: Uint32Array}} Label */
/** A row that lasts into another tick. It starts in ns from the axis.
 * @typedef {Amount & {row: number, start: number, length: number, period: number, times: number}}
 *   Span */

/** As the command does it, rounding up. @param {number} whole @param {number} part
 * @param {number} length */
function partOf(whole, part, length) {
  if (whole === length) return part;
  return Number((BigInt(whole) * BigInt(part) + BigInt(length) - 1n) / BigInt(length));
}

/** What `--from` and `--to` leave of a span. @param {Span} span @param {number} from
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
    /** @type {Span[]} */
    this.spans = [];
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
      this.spans.push({ row, start, length, count, weight, period, times });
    }
  }

  /** A flag for each row. @param {Filter} filter */
  passing({ threads, fields }) {
    const passes = new Uint8Array(this.size).fill(1);
    const conditions = new Map(fields);
    if (threads) conditions.set("thread", threads);
    for (const [name, wanted] of conditions) {
      const label = this.labels.get(name);
      if (!label) return passes.fill(0);
      const { ofRow } = label;
      const isWanted = Uint8Array.from(label.values, (_, index) => +wanted.has(index));
      for (let row = 0; row < passes.length; row++) passes[row] &= isWanted[ofRow[row]];
    }
    return passes;
  }

  /** The amount of each row under all of a filter but its leaf types. @param {Filter} filter */
  select(filter) {
    const { size, tick, count, weight } = this;
    const { from, to } = (this.tickCount && filter.range) || { from: 0, to: Infinity };
    const passes = this.passing(filter);
    const dropped = filter.rest ? 1 : 0;
    const counts = new Float64Array(size);
    const weights = new Float64Array(size);
    for (let row = 0; row < size; row++) {
      if ((tick[row] >= from && tick[row] < to ? passes[row] : 0) === dropped) continue;
      counts[row] = count[row];
      weights[row] = weight[row];
    }
    const [fromNs, toNs] = [from * this.tickNs, to * this.tickNs];
    for (const span of this.spans) {
      const { row, start, length } = span;
      const isWithin = start >= fromNs && start + length <= toNs;
      if (!passes[row] || isWithin || start >= toNs || start + length <= fromNs || from >= to)
        continue;
      const part = clip(span, fromNs, toNs);
      weights[row] = filter.rest ? weight[row] - part.weight : part.weight;
      // A wait counts on both sides of the cut.
      const others = count[row] - part.count || (weights[row] ? span.times : 0);
      counts[row] = filter.rest ? others : part.count;
    }
    return { counts, weights };
  }

  /** The weight in each tick. @param {Uint8Array} passes A flag for each row. */
  overTime(passes) {
    const { size, tick, weight, tickNs, tickCount } = this;
    const sums = new Float64Array(tickCount);
    // Each span adds the same to all the ticks that it covers, so only the changes are noted.
    const rateChanges = new Float64Array(tickCount + 1);
    const spanChanges = new Int32Array(tickCount + 1);
    const isPoint = passes.slice();
    for (const { row, start, length } of this.spans) {
      if (!passes[row]) continue;
      isPoint[row] = 0;
      const rate = weight[row] / length;
      const next = tick[row] + 1;
      const last = Math.min(Math.floor((start + length - 1) / tickNs), tickCount - 1);
      sums[tick[row]] += rate * (next * tickNs - start);
      sums[last] += rate * (start + length - last * tickNs);
      rateChanges[next] += rate;
      rateChanges[last] -= rate;
      spanChanges[next]++;
      spanChanges[last]--;
    }
    for (let at = 0, rate = 0, spans = 0; at < tickCount; at++) {
      spans += spanChanges[at];
      rate = spans ? rate + rateChanges[at] : 0;
      sums[at] += rate * tickNs;
    }
    for (let row = 0; row < size && tickCount; row++)
      if (isPoint[row]) sums[tick[row]] += weight[row];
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
