// Where threads spent their time and where they waited, over the whole recording.
const { bar, swatch } = require("./colors.js");
const { button, element } = require("./dom.js");
const { aside, plainName } = require("./names.js");
const { Table } = require("./table.js");
const { amount, brief, grouped, ratio } = require("./words.js");

const FIRST_ROWS = 4;

/** @type {[keyof PoolTime & `${string}_ns`, string, string, string][]} */
const PARTS = [
  ["running_ns", "Running", "#5cc4a3", ""],
  ["lock_ns", "Lock", "#e88b4d", ""],
  ["io_ns", "I/O", "#6ea6e0", ""],
  ["pinned_ns", "Pinned", "#dda6c5", "wide"],
  ["idle_ns", "Idle", "#b9bec7", "wide"],
  ["unseen_ns", "Unseen", "var(--neutral)", "wide"],
];

/** The profile that has the waits of a kind, if it is not "lock". */
const PROFILES = new Map([
  ["socket-read", "io"], ["socket-write", "io"], ["file", "io"], ["pinned", ""],
  ["short-socket-read", "native"], ["short-file", "native"],
]);

/** @param {PoolTime[]} pools */
function poolsCard(pools) {
  const parts = PARTS.filter(([key]) => key !== "pinned_ns" || pools.some((pool) => pool[key]));
  /** @param {PoolTime} pool */
  const mix = (pool) =>
    parts.map(([key, name, color]) => ({ name, color, share: ratio(pool[key], pool.whole_ns) }));
  /** @type {TableColumn<PoolTime>[]} */
  const shares = parts.map(([key, title, color, style]) => ({
    title,
    style,
    head: swatch(color, title),
    cell(pool) {
      if (key === "unseen_ns" && pool.virtual) return element("span", "quiet", "virtual");
      const share = Math.round(100 * ratio(pool[key], pool.whole_ns));
      return element("span", share ? "" : "quiet", `${share}%`);
    },
  }));
  const table = new Table("thread-time", FIRST_ROWS);
  table.show(pools, [
    {
      title: "",
      head: element("h2", "", "Threads\u2019 time"),
      cell: (pool) => element("div", "", plainName(pool.name), bar(mix(pool), 1)),
    },
    { title: "Count", style: "quiet wide", cell: ({ threads }) => brief(threads) },
    ...shares,
  ]);
  return table.card();
}

/** A site that leads to its samples, if the page has them.
 * @param {Wait} wait @param {Explorer | undefined} explorer */
function siteCell({ kind, site, caller, on }, explorer) {
  const view = { profile: PROFILES.get(kind) ?? "lock", site };
  const detail = [caller && `from ${caller}`, on ? `on ${on}` : kind.replaceAll("-", " ")]
    .filter(Boolean).join(" \u00b7 ");
  const lines = [plainName(site), aside(detail)];
  return explorer?.has(view)
    ? button(`wait ${kind} ${site}`, () => explorer.open(view), ...lines)
    : element("div", "", ...lines);
}

/** @param {Wait[]} waits @param {Explorer | undefined} explorer */
function waitsCard(waits, explorer) {
  const table = new Table("waits", FIRST_ROWS);
  table.show(waits, [
    {
      title: "",
      head: element("h2", "", "Waiting inside tasks"),
      cell: (wait) => siteCell(wait, explorer),
    },
    {
      title: "Time",
      cell: (wait) => (wait.waits ? "" : "about ") + amount(wait.waited_ns, "nanoseconds"),
    },
    { title: "Waits", style: "quiet wide", cell: (row) => (row.waits ? grouped(row.waits) : "") },
    {
      title: "Longest",
      style: "quiet wide",
      cell: ({ longest_ns: ns }) => (ns ? amount(ns, "nanoseconds") : ""),
    },
  ]);
  return table.card();
}

/** @param {ProfileReport} report @param {Explorer | undefined} explorer */
const waitingCards = ({ thread_time: pools, waits }, explorer) => [
  ...(pools.length ? [poolsCard(pools)] : []),
  ...(waits.length ? [waitsCard(waits, explorer)] : []),
];

module.exports = { waitingCards };
