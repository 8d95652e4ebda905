// The selection by frame type, line of your code, thread and field. Rows also choose what is kept,
// so a table ignores its own choice, and goes on showing the others.
const { bar, colorOf, swatch } = require("./colors.js");
const { button, byId, element, remark, toggle } = require("./dom.js");
const { aside, codeName, plainName } = require("./names.js");
const { Table, comparisonColumns, ranked } = require("./table.js");
const { capitalized, percent, ratio } = require("./words.js");

const WORK_NAMES =
  new Map([["gc", "garbage collector"], ["jit", "JIT compiler"], ["jvm", "other JVM work"]]);

/** @typedef {{name: string, parts: (Typed | undefined)[], shares: number[]}} Row */

/** @param {Selected} selection @param {string} by @returns {Row[]} */
function rowsOf(selection, by) {
  const joined = selection.joined((side) => selection.sides[side].rows(by), ({ name }) => name);
  const rows = [...joined].map(([name, sides]) => {
    const parts = sides.map((row) => row?.self);
    const shares = by === "own-line" ? selection.shares(parts) : selection.sharesOfAll(parts);
    return { name, parts, shares };
  });
  return ranked(rows, ({ shares }) => shares);
}

/** A value of a field or a frame type, as people read it.
 * @param {Source} source @param {string} key @param {string} value */
function valueName({ samples }, key, value) {
  if (key === "type") return samples[0].types.find(({ id }) => id === value)?.name ?? value;
  if (key !== "state") return value || "(none)";
  return capitalized(value.replace(/^STATE_/, "").replaceAll("_", " ").toLowerCase()) || "(none)";
}

class Breakdowns {
  /** @param {Place} address @param {(query: string) => void} find */
  constructor(address, find) {
    this.address = address;
    this.find = find;
    /** @type {Map<string, Table>} */
    this.tables = new Map();
    this.threadKey = address.view.chosen.has("thread") ? "thread" : "pool";
    /** @type {Selected | undefined} */
    this.selection = undefined;
  }

  /** @param {string} key @param {number} length */
  table(key, length) {
    const table = this.tables.get(key) ?? new Table(`by-${key}`, length);
    this.tables.set(key, table);
    return table;
  }

  /** @param {string} key @param {string} value @param {Content} label */
  chooser(key, value, label) {
    const isOn = this.address.view.chosen.get(key)?.includes(value) ?? false;
    return toggle(`${key} ${value}`, isOn, () => this.address.toggle(key, value), label);
  }

  /** @param {Selected} selection @param {string} key @param {Row[]} rows @param {Content} title
   * @param {(name: string) => Content} label */
  card(selection, key, rows, title, label) {
    const table = this.table(key, key === "own-line" ? 8 : 5);
    /** @type {TableColumn<Row>[]} */
    const figures = selection.isComparison ? comparisonColumns(selection, (row) => row.shares) : [
      { title: selection.unitTitle, style: "quiet", cell: (row) => selection.words(row.parts[0]) },
      { title: "Share", cell: ({ shares }) => percent(shares[0]) },
    ];
    /** @param {Row} row */
    const cell = ({ name, parts, shares }) => element("div", "", label(name),
      selection.isComparison ? "" : bar(selection.mix(parts[0]), shares[0]));
    table.show(rows, [{ title: "", head: element("h2", "", title), cell }, ...figures]);
    return table.card();
  }

  /** @param {Selected} all */
  frameTypes(all) {
    const selection = all.without("type");
    const { sides, types, source, isComparison } = selection;
    const frames = sides.map((sums) => Array.from(sums.frames()));
    const allFrames = frames[0].reduce((sum, weight) => sum + weight, 0);
    const rows = types.map((type, i) => ({
      type,
      shares: sides.map((_, side) => selection.leafShare(i, side)),
      frames: frames.map((weights) => weights[i]),
    })).filter((row) => row.frames.some(Boolean));
    /** @typedef {typeof rows[number]} TypeRow */
    /** @type {TableColumn<TypeRow>[]} */
    const figures = isComparison ? comparisonColumns(selection, ({ shares }) => shares) : [
      { title: "Leaf", cell: ({ shares }) => element("b", "", percent(shares[0])) },
      { title: "Frames", style: "quiet", cell: (row) => percent(ratio(row.frames[0], allFrames)) },
    ];
    const table = this.table("type", Infinity);
    table.show(rows, [
      {
        title: "",
        head: element("h2", "", "Frame types"),
        cell: ({ type, shares }) => element("div", "",
          this.chooser("type", type.id, swatch(colorOf(type), type.name)),
          isComparison ? "" : bar([{ name: "", color: colorOf(type), share: 1 }], shares[0])),
      },
      ...figures.map((column, i) => ({
        ...column,
        cell: (/** @type {TypeRow} */ row) =>
          i === 2 && source.incomparableTypes.includes(row.type.id) ? "n/a" : column.cell(row),
      })),
    ]);
    return rows.length ? [table.card(remark(source.noteOnTypes(selection.choice.kind)))] : [];
  }

  /** @param {Selected} selection */
  ownCode(selection) {
    const rows = rowsOf(selection, "own-line");
    /** @param {string} name */
    const label = (name) => {
      const [line, ...calls] = name.split(/ (?=> |from )/);
      return button(`line ${name}`, () => this.find(line), codeName(line), aside(calls.join(" ")));
    };
    return rows.length ? [this.card(selection, "own-line", rows, "Your code", label)] : [];
  }

  /** @param {Selected} all */
  threads(all) {
    const selection = all.without("pool", "thread");
    const key = this.threadKey;
    const rows = all.source.threads.length ? rowsOf(selection, key) : [];
    if (!rows.length) return [];
    const tabs = ["pool", "thread"].map((each) => toggle(`list ${each}`, each === key, () => {
      this.threadKey = each;
      this.selection = undefined;
      this.address.onChange();
    }, `${capitalized(each)}s`));
    const card = this.card(selection, key, rows, element("span", "switch", ...tabs),
      (name) => this.chooser(key, name, plainName(name)));
    if (all.isComparison || !["cpu", "wall"].includes(all.choice.kind)) return [card];
    const work = rowsOf(selection, "work").map(({ name, shares }) =>
      `${WORK_NAMES.get(name) ?? name} ${percent(shares[0])}`);
    card.append(remark(`All threads: ${work.join(", ")}`, all.source.noteOnWork(all.choice.kind)));
    return [card];
  }

  /** @param {Selected} all @param {string} field @param {string} title */
  field(all, field, title) {
    if (!all.profiles.some(({ fields }) => fields.has(field))) return [];
    const selection = all.without(field);
    const rows = rowsOf(selection, field);
    // All the samples of most profiles have one state.
    if (rows.length < (field === "state" ? 2 : 1)) return [];
    const nameOf = field === "class" ? codeName : plainName;
    return [this.card(selection, field, rows, title,
      (name) => this.chooser(field, name, nameOf(valueName(all.source, field, name))))];
  }

  /** @param {Selected} selection */
  show(selection) {
    if (selection === this.selection) return;
    this.selection = selection;
    byId("breakdowns").replaceChildren(
      ...this.field(selection, "endpoint", "Endpoints"),
      ...(selection.profile.hasTypes ? this.frameTypes(selection) : []),
      ...this.ownCode(selection),
      ...this.field(selection, "state", "State"),
      ...this.field(selection, "class", "Classes"),
      ...this.threads(selection));
  }
}

module.exports = { Breakdowns, valueName };
