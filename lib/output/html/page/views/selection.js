// The samples that a view keeps: one set of them, or two to compare.
const { colorOf } = require("./colors.js");
const { amount, counted, grouped, ratio } = require("./words.js");

const HANDFUL = 20; // of samples
const STANDARD_ERRORS = 4;
const NO_STACK = "[no stack]";
const FIELDS = ["endpoint", "state", "class"];

/** @template T @param {T[]} items @param {(item: T) => boolean} isKept */
const indexesOf = (items, isKept) => new Set(items.flatMap((item, i) => (isKept(item) ? [i] : [])));

/** @param {Samples} samples @param {Choice} choice @returns {Filter} */
function filterOf(samples, { kind, range, chosen }) {
  const profile = samples.profiles.findIndex((each) => each.kind === kind);
  const [types, pools, names] = ["type", "pool", "thread"].map((key) => chosen.get(key));
  const threads = samples.threads.filter(({ name, pool }) =>
    pools?.includes(pool) || names?.includes(name));
  /** @type {Map<string, Set<number>>} */
  const fields = new Map();
  for (const field of FIELDS) {
    const kept = chosen.get(field);
    const values = samples.profiles[profile].fields.get(field) ?? [""];
    if (kept) fields.set(field, indexesOf(values, (value) => kept.includes(value)));
  }
  return {
    profile,
    byCount: samples.profiles[profile].isCounted,
    range,
    threads: (pools || names) && new Set(threads.map(({ id }) => id)),
    fields: fields.size ? fields : undefined,
    leafTypes: types && indexesOf(samples.types, ({ id }) => types.includes(id)),
  };
}

/** Equal for two views that keep the same samples. @param {Choice} choice */
const keyOf = ({ kind, range, chosen, compares }) =>
  JSON.stringify([kind, range, [...chosen], compares]);

class Selection {
  /** @param {Source} source @param {Choice} choice */
  constructor(source, choice) {
    const { samples } = source;
    const filters = samples.map((side) => filterOf(side, choice));
    const [filter] = filters;
    this.source = source;
    this.choice = choice;
    this.key = keyOf(choice);
    this.types = samples[0].types;
    this.profiles = samples.map((side, i) => side.profiles[filters[i].profile]);
    this.profile = this.profiles[0];
    this.hasRest = samples.length === 1 && Boolean(filter.range || filter.threads || filter.fields);
    const withRest = this.hasRest && choice.compares;
    /** The one that is compared with comes first. */
    this.sides = withRest
      ? [samples[0].select({ ...filter, rest: true }), samples[0].select(filter)]
      : samples.map((side, i) => side.select(filters[i]));
    this.isComparison = this.sides.length === 2;
    this.titles = withRest ? ["Rest", "Selection"] : ["Before", "After"];
    this.isCounted = this.profile.isCounted;
    /** @type {Amount[]} */
    this.knownWholes = [];
    /** @type {MethodRow[][]} */
    this.knownMethods = [];
    /** @type {number[] | undefined} */
    this.worths = undefined;
  }

  /** As in the command, shares of code are of the samples that have a stack.
   * @param {number} side */
  withStack(side) {
    if (this.knownWholes[side]) return this.knownWholes[side];
    const sums = this.sides[side];
    const lost = sums.graph(false).children().find(({ method }) => method?.name === NO_STACK);
    const { count, weight } = lost?.total ?? { count: 0, weight: 0 };
    const whole = { count: sums.total.count - count, weight: sums.total.weight - weight };
    return (this.knownWholes[side] = whole);
  }

  /** @param {number} side */
  methods(side) {
    return (this.knownMethods[side] ??= this.sides[side].methods()
      .filter(({ method }) => method.name !== NO_STACK && method.name !== "[truncated]"));
  }

  /** The same with no choice of these. @param {string[]} keys */
  without(...keys) {
    const chosen = new Map([...this.choice.chosen].filter(([key]) => !keys.includes(key)));
    if (chosen.size === this.choice.chosen.size) return this;
    return new Selection(this.source, { ...this.choice, chosen });
  }

  /** @param {Amount | undefined} part */
  size(part) {
    return part?.weight ?? 0;
  }

  /** @param {Amount | undefined} part @param {number} side */
  share(part, side) {
    return ratio(this.size(part), this.size(this.withStack(side)));
  }

  /** Of the samples that have a leaf. @param {number} type @param {number} side */
  leafShare(type, side) {
    const { total } = this.sides[side];
    const { weight } = this.withStack(side);
    const lost = this.types[type].id === "UNKNOWN" ? total.weight - weight : 0;
    return ratio(total.byType[type] - lost, weight);
  }

  /** @param {(Amount | undefined)[]} parts One for each side. */
  shares(parts) {
    return this.sides.map((_, side) => this.share(parts[side], side));
  }

  /** With the samples that have no stack. @param {(Amount | undefined)[]} parts */
  sharesOfAll(parts) {
    return this.sides.map(({ total }, side) => ratio(this.size(parts[side]), this.size(total)));
  }

  /** The head of a column of `words`. */
  get unitTitle() {
    if (this.isCounted) return "Samples";
    return { nanoseconds: "Time", bytes: "Bytes" }[this.profile.unit] ?? "Events";
  }

  /** @param {Amount | undefined} part */
  words(part) {
    const size = this.size(part);
    return this.isCounted || this.profile.unit === "events"
      ? grouped(size)
      : amount(size, this.profile.unit);
  }

  /** With the number of samples. @param {Amount} part */
  longWords(part) {
    if (this.isCounted) return counted(part.count, "sample");
    if (this.profile.unit === "events") return counted(part.weight, "event");
    return `${this.words(part)}, ${counted(part.count, "sample")}`;
  }

  /** Its frame types, or one plain part where they mean nothing.
   * @param {Typed | undefined} part @returns {Part[]} */
  mix(part) {
    if (!part) return [];
    if (!this.profile.hasTypes) return [{ name: "", color: "var(--plain)", share: 1 }];
    return this.types
      .map((type, i) =>
        ({ name: type.name, color: colorOf(type), share: ratio(part.byType[i], part.weight) }))
      .filter(({ share }) => share);
  }

  /** How many even samples a side is worth: fewer than it has, if their weights differ.
   * @param {number} side */
  worth(side) {
    const squares = this.methods(side).reduce((sum, { self }) =>
      sum + ratio(this.size(self) ** 2, self.count), 0);
    const { keptShare } = this.profiles[side] ?? this.profile;
    return ratio(this.size(this.withStack(side)) ** 2, squares) * keptShare;
  }

  /** Whether sampling alone could move a share so far, as analysis/diff judges it.
   * @param {number[]} shares */
  isNoise([p, q]) {
    const [n, m] = (this.worths ??= [this.worth(0), this.worth(1)]);
    if (n < HANDFUL || m < HANDFUL) return true;
    const pooled = (p * n + q * m) / (n + m);
    const variance =
      Math.max(pooled * (1 - pooled) * (1 / n + 1 / m), (p * (1 - p)) / n + (q * (1 - q)) / m);
    return (q - p) ** 2 <= STANDARD_ERRORS ** 2 * variance + 1e-12;
  }

  /** Joins the sides' rows by a key.
   * @template R, K @param {(side: number) => R[]} rowsOf @param {(row: R) => K} keyOfRow */
  joined(rowsOf, keyOfRow) {
    /** @type {Map<K, (R | undefined)[]>} */
    const rows = new Map();
    this.sides.forEach((_, side) => {
      for (const row of rowsOf(side)) {
        const key = keyOfRow(row);
        const found = rows.get(key);
        if (found) found[side] = row;
        else rows.set(key, side ? [undefined, row] : [row]);
      }
    });
    return rows;
  }
}

module.exports = { FIELDS, NO_STACK, Selection, keyOf };
