// A table that sorts all its rows by any column that has a key, and draws only the first.
const { button, element, keepingFocus } = require("./dom.js");
const { grouped, percent, points } = require("./words.js");

/** @template T @param {T[]} rows @param {(row: T) => number | string} key @param {number} sign */
function sortedBy(rows, key, sign) {
  return rows.map((row) => ({ row, value: key(row) }))
    .sort((a, b) => sign * (Number(a.value > b.value) - Number(a.value < b.value)))
    .map(({ row }) => row);
}

/** It keeps its order and length when its rows change. */
class Table {
  /** @param {string} id @param {number} length The rows that it shows at first. */
  constructor(id, length) {
    this.node = element("div", "table");
    this.node.id = id;
    this.node.tabIndex = -1;
    this.firstLength = this.length = length;
    /** The title of a column, or "" for the order in which the rows came. */
    this.order = "";
    this.ascends = false;
  }

  /** @param {Content[]} notes */
  card(...notes) {
    return element("section", "card", this.node, ...notes);
  }

  /** @template T @param {T[]} rows @param {TableColumn<T>[]} columns
   * @param {number} telling The rows after these say little, so they wait for "Show more". */
  show(rows, columns, telling = rows.length) {
    const { id } = this.node;
    /** @param {() => void} change */
    const redrawing = (change) => () => keepingFocus(() => {
      change();
      this.show(rows, columns, telling);
    });
    const heads = columns.map(({ title, head: label = title, key, style = "" }, index) => {
      const sort = redrawing(() => {
        // Names start from A, and figures from the largest.
        this.ascends = this.order === title ? !this.ascends : index === 0;
        this.order = title;
      });
      const head = element("th", style, key ? button(`${id} by ${title}`, sort, label) : label);
      if (key && title === this.order)
        head.setAttribute("aria-sort", this.ascends ? "ascending" : "descending");
      return head;
    });
    const key = columns.find(({ title }) => title === this.order)?.key;
    const body = element("tbody", "");
    const sorted = key ? sortedBy(rows, key, this.ascends ? 1 : -1) : rows;
    const first = Math.min(this.firstLength, key ? rows.length : telling);
    const length = this.length > this.firstLength ? this.length : first;
    for (const row of sorted.slice(0, length))
      body.append(element("tr", "",
        ...columns.map(({ cell, style = "" }) => element("td", style, cell(row)))));
    this.node.replaceChildren(
      element("table", "", element("thead", "", element("tr", "", ...heads)), body));
    if (rows.length <= first) return;
    const hasMore = rows.length > length;
    const resize = redrawing(() => (this.length = hasMore ? 4 * this.length : this.firstLength));
    this.node.append(element("p", "more quiet",
      button(`${id} more`, resize, hasMore ? "Show more" : "Show fewer"),
      `${grouped(body.childElementCount)} of ${grouped(rows.length)}`));
  }
}

/** @param {number} change @param {boolean} isNoise */
function changeCell(change, isNoise) {
  if (!isNoise) return element("b", change > 0 ? "grew" : "shrank", points(change));
  const cell = element("span", "noise", points(change));
  cell.title = "Noise";
  return cell;
}

/** Each side's share, and the change.
 * @template T @param {Selected} selection @param {(row: T) => number[]} sharesOf
 * @param {(row: T) => boolean} [isKnownNoise] @returns {TableColumn<T>[]} */
const comparisonColumns = (selection, sharesOf, isKnownNoise) => [
  ...selection.titles.map((title, side) => ({
    title,
    key: (/** @type {T} */ row) => sharesOf(row)[side],
    cell: (/** @type {T} */ row) => percent(sharesOf(row)[side]),
  })),
  changeColumn("Points", selection, sharesOf, isKnownNoise),
];

/** @template T @param {string} title @param {Selected} selection
 * @param {(row: T) => number[]} sharesOf @param {(row: T) => boolean} [isKnownNoise]
 * @returns {TableColumn<T>} */
function changeColumn(title, selection, sharesOf, isKnownNoise) {
  /** @param {T} row */
  const key = (row) => sharesOf(row).reduce((before, after) => after - before);
  /** @param {T} row */
  const isNoise = (row) => isKnownNoise?.(row) || selection.isNoise(sharesOf(row));
  return { title, key, cell: (row) => changeCell(key(row), isNoise(row)) };
}

/** A share, or how far it moved. @param {number[]} shares */
const sizeOf = (shares) => Math.abs(shares[0] - (shares.length > 1 ? shares[1] : 0));

/** Sorts the largest first, or those that moved furthest.
 * @template T @param {T[]} rows @param {(row: T) => number[]} sharesOf
 * @param {(row: T) => number[]} tiesBy */
const ranked = (rows, sharesOf, tiesBy = sharesOf) => rows.sort((a, b) =>
  sizeOf(sharesOf(b)) - sizeOf(sharesOf(a)) || sizeOf(tiesBy(b)) - sizeOf(tiesBy(a)));

module.exports = { Table, changeCell, changeColumn, comparisonColumns, ranked };
