// What surrounds the differential graph.
import { addNotice, addWarning, byId, element, typeLabel } from "./dom.js";
import { nameColumn, showTable } from "./table.js";
import { amount, loadOf, percent, points, rowName, sideFacts, sideName } from "./words.js";

const HANDFUL = 20; // of samples

/** @param {Change} change */
const moved = (change) => change.share_after - change.share_before;

/** @param {Change} change */
function changeCell(change) {
  const text = (change.noise ? "noise " : "") + points(moved(change));
  return element(change.matters ? "b" : "span", change.noise ? "quiet" : "", text);
}

/** @param {number | null} rate @param {string} unit */
const rateWords = (rate, unit) =>
  rate === null ? "" : rate ? amount(rate, unit) : "none recorded";

/** With its descriptor, if another row has its name. @param {Named} row @param {DiffReport} diff */
function distinctName(row, diff) {
  const isTwin = (/** @type {Named} */ other) =>
    rowName(other) === rowName(row) && other.descriptor !== row.descriptor;
  return rowName(row) + (diff.rows.some(isTwin) ? row.descriptor : "");
}

/** @param {DiffReport} diff */
function showHeadlines(diff) {
  for (const total of diff.totals.filter(({ matters }) => matters)) {
    const { name, unit, per_second_before: before, per_second_after: after } = total;
    const hasRisen = Number(after) > Number(before);
    const text = `${name} a second, from ${rateWords(before, unit)} to ${rateWords(after, unit)}.`;
    addNotice(hasRisen ? "alarm" : "good", hasRisen ? "Rose" : "Fell", text);
  }
  for (const change of diff.tier_changes) {
    const isWorse = change.to === "INTERPRETED" || change.from === "INLINED";
    const type = diff.frame_types.find(({ id }) => id === change.to)?.name;
    const shares = `${percent(change.to_share_before)} to ${percent(change.to_share_after)}`;
    const text = `${distinctName(change, diff)} went from ${shares} ${type}.`;
    addNotice(isWorse ? "alarm" : "good", "Tier", text);
  }
  for (const finding of diff.new_findings) addWarning(finding, "New warning", diff.after);
  for (const { code, message } of diff.gone_findings) addNotice("good", `Gone ${code}`, message);
  for (const row of diff.rows.filter(({ self }) => self.matters).slice(0, 3)) {
    const shares = `${percent(row.self.share_before)} to ${percent(row.self.share_after)}`;
    const text = `${distinctName(row, diff)}, from ${shares}.`;
    addNotice("", moved(row.self) > 0 ? "Grew" : "Shrank", text);
  }
  if (diff.matters) return;
  const fewest = Math.min(diff.before.profile.samples, diff.after.profile.samples);
  if (fewest < HANDFUL)
    addNotice("", "Note", `One side has ${fewest ? "too few" : "no"} samples to compare.`);
  else addNotice("good", "Steady", "No share, tier or warning has changed in a way that matters.");
}

/** @param {DiffReport} diff */
function showTypeChanges(diff) {
  const types = diff.frame_types.filter(({ self }) => self.share_before || self.share_after);
  showTable(byId("types"), types, [
    { title: "Leaf type", cell: typeLabel },
    { title: "Before", cell: ({ self }) => percent(self.share_before) },
    { title: "After", cell: ({ self }) => percent(self.share_after) },
    { title: "Points", cell: ({ self, comparable }) => (comparable ? changeCell(self) : "n/a") },
  ]);
}

/** @param {DiffReport} diff */
function showLoad(diff) {
  const after = loadOf(diff.after);
  const load = loadOf(diff.before).map((before, i) => [...before, after[i][1]]);
  const others = diff.totals.slice(load.length).map((total) => [
    `${total.name} a second`,
    rateWords(total.per_second_before, total.unit),
    rateWords(total.per_second_after, total.unit),
  ]);
  byId("aside-title").textContent = "Load";
  showTable(byId("aside"), [...load, ...others],
    ["Measure", "Before", "After"].map((title, i) => ({ title, cell: (row) => row[i] || "n/a" })));
}

/** @param {DiffReport} diff @param {import("./explorer.js").Explorer} explorer */
export function showDiff(diff, explorer) {
  byId("title").textContent = `${sideName(diff.before)} \u2192 ${sideName(diff.after)}`;
  byId("facts").append(
    element("p", "", `Before: ${sideFacts(diff.before)}`),
    element("p", "", `After: ${sideFacts(diff.after)}`),
  );
  byId("graph-title").textContent = "Differential flame graph";
  byId("widths").hidden = byId("scale").hidden = false;
  showHeadlines(diff);
  showTypeChanges(diff);
  showLoad(diff);
  showTable(byId("rows"), diff.rows, [
    nameColumn(diff.after.profile.by, explorer),
    {
      title: "Self before",
      key: ({ self }) => self.share_before,
      cell: ({ self }) => percent(self.share_before),
    },
    {
      title: "Self after",
      key: ({ self }) => self.share_after,
      cell: ({ self }) => percent(self.share_after),
    },
    { title: "Self points", key: ({ self }) => moved(self), cell: ({ self }) => changeCell(self) },
    {
      title: "Total points",
      key: ({ total }) => moved(total),
      cell: ({ total }) => changeCell(total),
    },
  ]);
}
