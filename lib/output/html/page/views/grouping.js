// The table that `--by` asked for, where the explorer has none like it. It is of all the samples.
const { element, remark } = require("./dom.js");
const { codeName, plainName } = require("./names.js");
const { Table, changeCell } = require("./table.js");
const { amount, capitalized, grouped, kindName, percent } = require("./words.js");

const FIRST_ROWS = 10;
const EXPLORED = ["method", "pool", "thread"];
const OF_CODE = ["line", "class", "package"];

/** @param {GroupName} row @param {string} by */
function nameCell({ class: owner, name, descriptor, line }, by) {
  if (by !== "line" && by !== "class") return plainName(name);
  return codeName((descriptor && owner ? `${owner}.${name}` : name) + (line ? `:${line}` : ""));
}

/** @template {GroupName} T @param {Side} side @param {T[]} rows
 * @param {TableColumn<T>[]} figures */
function cardsOf({ profile: { by, kind } }, rows, figures) {
  if (EXPLORED.includes(by) || !rows.length) return [];
  const table = new Table("groups", FIRST_ROWS);
  const head = element("h2", "", `${kindName(kind)} by ${by.replace(/^field:/, "")}`);
  table.show(rows, [{ title: "", head, cell: (row) => nameCell(row, by) }, ...figures]);
  return [table.card(remark("The choices below do not narrow this table."))];
}

/** The report's shares are all by weight, but the page and the text count live objects.
 * @param {ProfileReport} report @returns {Group[]} */
function rankedRows({ rows, measures, profile: { by } }) {
  const main = measures.find((measure) => measure.main);
  if (main?.ranked_by !== "count") return rows;
  const whole = main.samples - (OF_CODE.includes(by) ? main.samples_without_stack : 0);
  return rows.map((row) =>
    ({ ...row, self_share: row.self / whole, total_share: row.total / whole }));
}

/** @param {ProfileReport} report */
function groupCards(report) {
  const rows = rankedRows(report);
  const { unit } = report.profile;
  /** @type {(TableColumn<Group> | false)[]} */
  const figures = [
    { title: "Samples", style: "quiet wide", cell: ({ self }) => grouped(self) },
    {
      title: unit === "nanoseconds" ? "Time" : capitalized(unit),
      style: "quiet",
      cell: (row) => amount(row.self_weight, unit),
    },
    { title: "Self", cell: (row) => percent(row.self_share) },
    rows.some((row) => row.total_share > row.self_share) &&
      { title: "Total", cell: (row) => percent(row.total_share) },
  ];
  return cardsOf(report, rows, figures.filter((column) => column !== false));
}

/** @param {DiffReport} diff */
const changedGroupCards = ({ after, rows }) => cardsOf(after, rows, [
  { title: "Before", cell: ({ self }) => percent(self.share_before) },
  { title: "After", cell: ({ self }) => percent(self.share_after) },
  {
    title: "Points",
    cell: ({ self }) => changeCell(self.share_after - self.share_before, self.noise),
  },
]);

module.exports = { changedGroupCards, groupCards };
