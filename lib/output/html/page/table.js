// A table that sorts by any column that has a key.
import { button, element } from "./dom.js";
import { grouped, methodName, rowName } from "./words.js";

const FIRST_ROWS = 20;

/** @template T
 * @typedef {{title: string, cell: (row: T) => Node | string, key?: (row: T) => number | string}}
 *   Column */

/** @template T @param {HTMLElement} parent @param {T[]} rows @param {Column<T>[]} columns */
export function showTable(parent, rows, columns) {
  const body = element("tbody", "");
  let shown = FIRST_ROWS;
  let sorted = rows;
  const more = button(() => {
    shown *= 10;
    fill();
  }, "Show more");
  const count = element("span", "");
  const footer = element("p", "quiet", more, count);

  function fill() {
    const lines = sorted.slice(0, shown).map((row) =>
      element("tr", "", ...columns.map(({ cell }) => element("td", "", cell(row)))));
    body.replaceChildren();
    for (const line of lines) body.append(line);
    count.textContent = `${grouped(lines.length)} of ${grouped(rows.length)} rows`;
    footer.hidden = shown >= rows.length;
  }

  const heads = columns.map(({ title, key }, index) => {
    if (!key) return element("th", "", title);
    /** @type {HTMLElement} */
    const head = element("th", "", button(() => {
      // Names start from A, and figures from the largest.
      const ascends = head.ariaSort ? head.ariaSort === "descending" : index === 0;
      for (const other of heads) other.ariaSort = null;
      head.ariaSort = ascends ? "ascending" : "descending";
      const sign = ascends ? 1 : -1;
      sorted = [...rows].sort((a, b) => sign * (Number(key(a) > key(b)) - Number(key(a) < key(b))));
      fill();
    }, title));
    return head;
  });
  fill();
  parent.append(element("table", "", element("thead", "", element("tr", "", ...heads)), body));
  if (!footer.hidden) parent.append(footer);
}

/** The first column of a table of rows. A method leads to its boxes in the graph.
 * @param {string} by @param {import("./explorer.js").Explorer} explorer @returns {Column<Named>} */
export const nameColumn = (by, explorer) => ({
  title: by[0].toUpperCase() + by.slice(1),
  key: rowName,
  cell(row) {
    const label = [rowName(row), element("small", "", row.descriptor ?? "")];
    const cell = ["method", "line"].includes(by)
      ? button(() => explorer.find(methodName(row)), ...label)
      : element("span", "", ...label);
    cell.title = rowName(row) + (row.descriptor ?? "");
    return cell;
  },
});
