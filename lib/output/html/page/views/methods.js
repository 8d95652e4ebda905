// The table of methods. While there is a search, it lists the matches.
const { bar } = require("./colors.js");
const { button, byId } = require("./dom.js");
const { codeName } = require("./names.js");
const { Table, changeColumn, comparisonColumns, ranked } = require("./table.js");
const { grouped, percent, ratio } = require("./words.js");

/** @typedef {{method: Method, sides: (MethodRow | undefined)[], self: number[],
 *   total: number[]}} Row */

/** @param {Selected} selection @returns {Row[]} */
function rowsOf(selection) {
  const joined = selection.joined((side) => selection.methods(side), ({ method }) => method.id);
  const rows = [...joined.values()].map((sides) => ({
    method: /** @type {MethodRow} */ (sides[0] ?? sides[1]).method,
    sides,
    self: selection.shares(sides.map((row) => row?.self)),
    total: selection.shares(sides.map((row) => row?.total)),
  }));
  return ranked(rows, ({ self }) => self, ({ total }) => total);
}

/** @param {Selected} selection @param {Row[]} rows @returns {TableColumn<Row>[]} */
function figureColumns(selection, rows) {
  if (selection.isComparison)
    return [
      ...comparisonColumns(selection, (/** @type {Row} */ { self }) => self,
        ({ method }) => selection.source.isKnownNoise(selection.choice, method)),
      { ...changeColumn("Total points", selection, (/** @type {Row} */ { total }) => total),
        style: "wide" },
    ];
  const type = selection.types.findIndex(({ id }) => id === "INTERPRETED");
  /** @param {Row} row */
  const interpreted = ({ sides: [row] }) =>
    row ? ratio(row.self.byType[type], row.self.weight) : 0;
  const largest = rows[0]?.self[0];
  /** @type {(TableColumn<Row> | false)[]} */
  const columns = [
    selection.unitTitle !== "Samples" && selection.unitTitle !== "Events" && {
      title: "Samples",
      style: "wide quiet",
      key: ({ sides }) => sides[0]?.self.count ?? 0,
      cell: ({ sides }) => grouped(sides[0]?.self.count ?? 0),
    },
    {
      title: selection.unitTitle,
      style: "wide quiet",
      key: ({ self }) => self[0],
      cell: ({ sides }) => selection.words(sides[0]?.self),
    },
    { title: "Self", key: ({ self }) => self[0], cell: ({ self }) => percent(self[0]) },
    { title: "Total", key: ({ total }) => total[0], cell: ({ total }) => percent(total[0]) },
    selection.profile.hasTypes && selection.sides[0].total.byType[type] > 0 && {
      title: "Interpreted",
      style: "wide quiet",
      key: interpreted,
      cell: (row) => (row.self[0] ? percent(interpreted(row)) : ""),
    },
    {
      title: "",
      style: "wide bars",
      cell: ({ sides, self }) => bar(selection.mix(sides[0]?.self), ratio(self[0], largest)),
    },
  ];
  return columns.filter((column) => column !== false);
}

class Methods {
  /** @param {Place} address */
  constructor(address) {
    this.address = address;
    this.table = new Table("methods", 15);
    /** @type {{selection?: Selected, matches?: Matches, rows: Row[]}} */
    this.shown = { rows: [] };
    byId("methods-card").append(this.table.node);
  }

  /** @param {Method} method */
  nameCell(method) {
    return button(`method ${method.id}`, () => {
      this.address.go({ method, isReversed: true, zoom: [] });
      byId("graph-card").scrollIntoView({ block: "nearest" });
    }, codeName(method.name));
  }

  /** @param {Selected} selection @param {Matches | undefined} matches */
  show(selection, matches) {
    const isSame = selection === this.shown.selection;
    if (isSame && matches === this.shown.matches) return;
    const rows = isSame ? this.shown.rows : rowsOf(selection);
    this.shown = { selection, matches, rows };
    byId("methods-title").textContent = matches ? "Methods that match" : "Methods";
    byId("methods-hint").textContent = "Click one for its callers and callees." +
      (selection.isComparison ? " Shares are of self, and changes in grey are noise." : "");
    this.table.show(matches ? rows.filter(({ method }) => matches[method.id]) : rows, [
      { title: "Method", key: (row) => row.method.name, cell: (row) => this.nameCell(row.method) },
      ...figureColumns(selection, rows),
    ], matches ? Infinity : rows.filter(({ self }) => self.some(Boolean)).length);
  }
}

module.exports = { Methods };
