// Each endpoint's requests, over the whole recording.
const { button, element } = require("./dom.js");
const { plainName } = require("./names.js");
const { Table } = require("./table.js");
const { amount, grouped } = require("./words.js");

const FIRST_ROWS = 5;

/** @type {[keyof Endpoint & `${string}_ns`, string, string][]} */
const TIMES = [
  ["p50_ns", "p50", ""],
  ["p99_ns", "p99", ""],
  ["longest_ns", "Longest", "quiet wide"],
  ["total_ns", "Total", "quiet wide"],
  ["running_ns", "Running", "wide"],
  ["waiting_ns", "Waiting", "wide"],
];

/** A name that leads to its samples, if the page has any.
 * @param {Endpoint} row @param {Explorer | undefined} explorer */
const nameCell = ({ endpoint }, explorer) => explorer?.profilesWith(endpoint).length
  ? button(`requests ${endpoint}`, () => explorer.openEndpoint(endpoint), plainName(endpoint))
  : plainName(endpoint);

/** @param {ProfileReport} report @param {Explorer | undefined} explorer */
function requestCards({ requests }, explorer) {
  if (!requests.length) return [];
  const table = new Table("requests", FIRST_ROWS);
  table.show(requests, [
    { title: "", head: element("h2", "", "Requests"), cell: (row) => nameCell(row, explorer) },
    { title: "Count", key: ({ count }) => count, cell: ({ count }) => grouped(count) },
    ...TIMES.map(([key, title, style]) => ({
      title,
      style,
      key: (/** @type {Endpoint} */ row) => row[key],
      cell: (/** @type {Endpoint} */ row) =>
        (key === "running_ns" && row[key] ? "~" : "") + amount(row[key], "nanoseconds"),
    })),
  ]);
  return [table.card()];
}

module.exports = { requestCards };
