// Figures as people read them. Sentences come with the report, so that the text says the same.

/** @param {number} number */
const grouped = (number) => Math.round(number).toLocaleString("en-US");

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${grouped(count)} ${noun}${Math.round(count) === 1 ? "" : "s"}`;

/** @param {number} part @param {number} whole */
const ratio = (part, whole) => (whole ? part / whole : 0);

/** Three figures at most. @param {number} number */
const brief = (number) => (number >= 99.95 ? grouped(number) : String(Number(number.toFixed(1))));

/** @param {number} share */
function percent(share) {
  if (share <= 0) return "0%";
  return share < 0.0005 ? "<0.1%" : share >= 0.9995 ? "100%" : `${(100 * share).toFixed(1)}%`;
}

/** A change of share, in percentage points. @param {number} change */
function points(change) {
  const size = Math.abs(100 * change).toFixed(1);
  return size === "0.0" ? size : (change > 0 ? "+" : "\u2212") + size;
}

/** Waits add up over threads, so time is never told in minutes, as if on a clock.
 * @type {Map<string, [number, string][]>} */
const UNITS = new Map([
  ["nanoseconds", [[1e9, "s"], [1e6, "ms"], [1e3, "\u00b5s"], [1, "ns"]]],
  ["bytes", [[2 ** 40, "TiB"], [2 ** 30, "GiB"], [2 ** 20, "MiB"], [2 ** 10, "KiB"], [1, "B"]]],
]);

/** @param {number} weight @param {string} unit */
function amount(weight, unit) {
  if (unit === "samples") return counted(weight, "sample");
  const [size, name] = UNITS.get(unit)?.find(([least]) => weight >= least) ?? [1, ""];
  return `${brief(weight / size)} ${name}`.trim();
}

/** Time on a clock. @param {number} ms */
function duration(ms) {
  if (ms < 120e3) return ms >= 1000 ? `${Number((ms / 1000).toFixed(2))} s` : `${brief(ms)} ms`;
  return ms < 7200e3 ? `${brief(ms / 60e3)} min` : `${brief(ms / 3600e3)} h`;
}

/** As in 2026-01-31T14:03:22.000Z, or "" if there is no such date. @param {number} ms */
const instant = (ms) => new Date(ms).toJSON() ?? "";

/** @param {string} text */
const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

const KIND_NAMES = new Map([
  ["cpu", "CPU"], ["wall", "Wall clock"], ["alloc", "Allocation"], ["live", "Live objects"],
  ["lock", "Locks"], ["io", "I/O"],
]);

/** @param {string} kind */
const kindName = (kind) => KIND_NAMES.get(kind) ?? capitalized(kind);

module.exports = {
  amount, brief, capitalized, counted, duration, grouped, instant, kindName, percent, points, ratio,
};
