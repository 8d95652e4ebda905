// What a diff says of the two recordings as wholes.
const { button, byId, element, remark } = require("./dom.js");
const { addFinding, addInputWarnings, addNotice, labelWords, sideName } = require("./findings.js");
const { changedGroupCards } = require("./grouping.js");
const { plainName } = require("./names.js");
const { Table } = require("./table.js");
const { amount, grouped, percent } = require("./words.js");

/** @typedef {{name: string, values: string[], matters: boolean}} Row */
/** @typedef {Row & {rose: boolean}} Sign */

/** @param {string} kind Of a headline. @param {string} name @param {Side} side
 * @returns {Evidence | undefined} */
function evidenceOf(kind, name, { profile }) {
  if (kind === "total") return { profile: name };
  const isOfMethod = kind === "tier" || (kind === "row" && profile.by === "method");
  return isOfMethod ? { profile: profile.kind, site: name.replace(/\(.*/, "") } : undefined;
}

/** @param {DiffReport} diff @param {Explorer | undefined} explorer */
function showHeadlines(diff, explorer) {
  for (const { kind, tone, label, text, name, finding } of diff.headlines) {
    if (finding !== undefined) {
      addFinding(diff.new_findings[finding], "New warning", explorer);
      continue;
    }
    const notice = addNotice(tone, label || "Note", element("p", "", text));
    const view = evidenceOf(kind, name, diff.after);
    if (view && explorer?.has(view))
      notice.append(button(`evidence ${text}`, () => explorer.open(view), "Show evidence"));
  }
}

/** @param {(number | null)[]} values @param {(value: number, side: number) => string} words */
const worded = (values, words) =>
  values.map((value, side) => (value === null ? "n/a" : words(value, side)));

/** @param {DiffReport} diff @returns {Sign[]} */
function loadRows({ totals, vitals, before, after }) {
  const rates = totals.map(({ id, name, unit, matters, ...total }) => ({
    name: id === "cpu" ? "Cores used" : id === "gc" ? name : `${name} a second`,
    values: worded([total.per_second_before, total.per_second_after], (rate) => {
      if (id === "cpu") return (rate / 1e9).toFixed(2);
      return id === "gc" ? percent(rate / 1e9) : amount(rate, unit);
    }),
    matters,
    rose: Number(total.per_second_after) > Number(total.per_second_before),
  }));
  const signs = vitals.map(({ id, name, matters, ...vital }) => ({
    name,
    values: worded([vital.before, vital.after], (value, side) => {
      if (id !== "live_heap_bytes") return id === "threads" ? grouped(value) : percent(value);
      const isBound = [before, after][side].vitals.live_heap_is_upper_bound;
      return (isBound ? "\u2264" : "") + amount(value, "bytes");
    }),
    matters,
    rose: Number(vital.after) > Number(vital.before),
  }));
  return [...rates, ...signs].filter(({ values }) => values.some((value) => value !== "n/a"));
}

/** A side that does not list a site has only an upper bound. @param {DiffReport} diff */
const waitRows = ({ waits }) => waits.map((wait) => ({
  name: wait.site,
  values: worded([wait.threads_before, wait.threads_after], (threads, side) =>
    (threads && ![wait.before, wait.after][side] ? "\u2264" : "") +
    amount(threads * 1e9, "nanoseconds")),
  matters: wait.matters,
}));

/** @param {Sign} row */
const sign = ({ name, values: [before, after], matters, rose }) =>
  element("div", "", element("dt", "", name),
    element("dd", "", element("span", "before", `${before} \u2192`), " ",
      element("b", !matters ? "" : rose ? "grew" : "shrank", after)));

/** @param {Row[]} rows */
function addWaits(rows) {
  const table = new Table("waits", 4);
  table.show(rows, [
    {
      title: "",
      head: element("h2", "", "Waiting in a second"),
      cell: ({ name }) => plainName(name),
    },
    ...["Before", "After"].map((title, i) => ({
      title,
      cell: (/** @type {Row} */ row) => element(row.matters ? "b" : "span", "", row.values[i]),
    })),
  ]);
  byId(rows.some(({ matters }) => matters) ? "summary" : "appendix").append(table.card());
}

/** @param {DiffReport} diff @param {Explorer | undefined} explorer */
function showDiff(diff, explorer) {
  byId("title").textContent = `${sideName(diff.before)} \u2192 ${sideName(diff.after)}`;
  for (const [title, { words }] of Object.entries({ Before: diff.before, After: diff.after }))
    byId("facts").append(remark(element("b", "", title), " ",
      [words.origin, words.samples, words.filters].filter(Boolean).join(" \u00b7 ")));
  byId("facts").append(remark(labelWords(diff.labels)));
  addInputWarnings(diff.warnings);
  showHeadlines(diff, explorer);
  byId("vitals").append(...loadRows(diff).map(sign));
  if (diff.waits.length) addWaits(waitRows(diff));
  byId("summary").append(...changedGroupCards(diff));
}

module.exports = { showDiff };
