// Reads the page's data, and gives it the form of ../model.d.ts.
const { readTexts } = require("./columns.js");
const { readRows } = require("./rows.js");
const { search } = require("./search.js");
const { Selection } = require("./sums.js");
const { readTree } = require("./tree.js");

/** These labels follow from a sample's thread and stack. The others are its fields. */
const NOT_FIELDS = ["thread", "pool", "work", "own-line"];

/** @param {Column} column @returns {Promise<Method[]>} */
async function readMethods(column) {
  const texts = await readTexts(column);
  return Array.from({ length: texts.length / 2 }, (_, id) => {
    const [className, methodName] = [texts[2 * id], texts[2 * id + 1]];
    const name = className ? `${className}.${methodName}` : methodName;
    return { id, name, className, methodName };
  });
}

/** @param {import("./rows.js").Rows[]} profiles */
function threadsOf(profiles) {
  /** @type {Thread[]} */
  const threads = [];
  for (const { labels } of profiles) {
    const [names, pools] = [labels.get("thread"), labels.get("pool")];
    if (!names || !pools) continue;
    names.ofRow.forEach((id, row) => {
      threads[id] ??= { id, name: names.values[id], pool: pools.values[pools.ofRow[row]] };
    });
  }
  return threads;
}

/** @param {PackedRows} packed @param {import("./rows.js").Rows} rows @returns {Profile} */
function describe({ kind, unit, hasTypes, isCounted, thinned, rows: all, kept }, { labels }) {
  const fields = [...labels].filter(([name]) => !NOT_FIELDS.includes(name));
  return {
    kind,
    unit,
    hasTypes,
    isCounted,
    thinned,
    keptShare: kept / all,
    fields: new Map(fields.map(([name, { values }]) => [name, values])),
  };
}

/** @param {PackedSide} side @param {FrameType[]} types @param {Method[]} methods
 * @param {string[]} labels @returns {Promise<Samples>} */
async function readSide(side, types, methods, labels) {
  const [tree, rows] =
    await Promise.all([readTree(side.tree, methods, types.length), readRows(side, labels)]);
  return {
    types,
    methods,
    threads: threadsOf(rows),
    axis: side.axis,
    profiles: side.profiles.map((packed, index) => describe(packed, rows[index])),
    isKindChosen: side.isKindChosen,
    options: side.options,
    series: side.series,
    select: (filter) => new Selection(tree,
      filter.byCount ? rows[filter.profile].byCount() : rows[filter.profile], filter),
    search: (query) => search(query, methods, tree.isMark),
  };
}

/** @returns {Promise<Page>} */
async function load() {
  /** @type {{report: ProfileReport, diff?: DiffReport, samples: PackedSamples}} */
  const { report, diff, samples } = JSON.parse(document.getElementById("data")?.textContent ?? "");
  const [methods, labels] =
    await Promise.all([readMethods(samples.methods), readTexts(samples.labels)]);
  const [first, second] =
    await Promise.all(samples.sides.map((side) => readSide(side, samples.types, methods, labels)));
  return diff ? { diff, before: first, after: second } : { report, samples: first };
}

module.exports = { load };
