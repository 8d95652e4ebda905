// What is on view lives in the address's fragment. Whatever in it the page lacks is ignored.
const { FIELDS } = require("./selection.js");

/** @param {URLSearchParams} given @param {string} start @param {string} end
 * @param {Axis | null} axis @returns {Ticks | undefined} */
function ticksOf(given, start, end, axis) {
  if (!axis || !(given.has(start) || given.has(end))) return undefined;
  const [from, to] = [given.get(start) ?? 0, given.get(end) ?? Infinity].map((seconds) =>
    Math.max(0, Math.min(axis.ticks, Math.round((1000 * Number(seconds)) / axis.tickMs))));
  return from < to ? { from, to } : undefined;
}

/** @param {string} fragment @param {Source} source @returns {View} */
function parse(fragment, { samples, kinds, firstKind, axis, threads }) {
  const given = new URLSearchParams(fragment);
  /** @param {string} key @param {string[]} known */
  const among = (key, known) => [...new Set(given.getAll(key))].filter((v) => known.includes(v));
  const kind = among("profile", kinds)[0] ?? firstKind;
  const profiles = samples.flatMap((side) => side.profiles.filter((each) => each.kind === kind));
  /** @type {Map<string, string[]>} */
  const chosen = new Map();
  chosen.set("type", among("type", profiles[0].hasTypes ? samples[0].types.map((t) => t.id) : []));
  chosen.set("pool", among("pool", threads.map(({ pool }) => pool)));
  chosen.set("thread", among("thread", threads.map(({ name }) => name)));
  for (const field of FIELDS) {
    // Like a thread, an endpoint stays chosen in a profile that has none of its samples.
    const holders = field === "endpoint" ? samples.flatMap((side) => side.profiles) : profiles;
    chosen.set(field, among(field, holders.flatMap(({ fields }) => fields.get(field) ?? [])));
  }
  const method = given.get("method");
  return {
    kind,
    range: ticksOf(given, "from", "to", axis),
    window: ticksOf(given, "left", "right", axis),
    chosen: new Map([...chosen].filter(([, values]) => values.length)),
    compares: given.has("compare"),
    isReversed: given.has("reversed"),
    method: method === null ? undefined : samples[0].methods.find(({ name }) => name === method),
    zoom: given.get("zoom")?.split(".").map((id) => parseInt(id, 36)) ?? [],
    search: given.get("search") ?? "",
    widths: among("widths", ["before", "after"])[0] ?? "both",
  };
}

/** @param {View} view @param {Source} source */
function format(view, { firstKind, axis }) {
  const parts = new URLSearchParams();
  /** @param {string} key @param {unknown} value */
  const add = (key, value) => value && parts.append(key, value === true ? "1" : String(value));
  /** @param {string} start @param {string} end @param {Ticks | undefined} ticks */
  const addTicks = (start, end, ticks) => {
    if (!ticks || !axis) return;
    add(start, String((ticks.from * axis.tickMs) / 1000));
    add(end, String((ticks.to * axis.tickMs) / 1000));
  };
  add("profile", view.kind !== firstKind && view.kind);
  addTicks("from", "to", view.range);
  addTicks("left", "right", view.window);
  for (const [key, values] of view.chosen) for (const value of values) parts.append(key, value);
  add("compare", view.compares);
  add("method", view.method?.name);
  add("reversed", view.isReversed);
  add("search", view.search);
  add("widths", view.widths !== "both" && view.widths);
  add("zoom", view.zoom.map((id) => id.toString(36)).join("."));
  return parts.toString();
}

class Address {
  /** @param {Source} source @param {() => void} onChange */
  constructor(source, onChange) {
    this.source = source;
    this.onChange = onChange;
    this.view = parse(location.hash.slice(1), source);
    this.wasTyping = this.isAmending = false;
    addEventListener("hashchange", () => {
      this.view = parse(location.hash.slice(1), source);
      this.wasTyping = false;
      onChange();
    });
  }

  /** The view of an empty fragment. */
  home() {
    return parse("", this.source);
  }

  /** Each change is a step for Back, but for the later letters of a search.
   * @param {Partial<View>} change */
  go(change) {
    const fragment = format({ ...this.view, ...change }, this.source);
    if (fragment === format(this.view, this.source)) return;
    const isTyping = Object.keys(change).join() === "search";
    const isSameStep = this.isAmending || (isTyping && this.wasTyping);
    history[isSameStep ? "replaceState" : "pushState"](null, "", `#${fragment}`);
    this.wasTyping = isTyping;
    this.view = parse(fragment, this.source);
    this.onChange();
  }

  /** Makes what `work` changes a part of the last step. @param {() => void} work */
  amending(work) {
    this.isAmending = true;
    work();
    this.isAmending = false;
  }

  /** Adds a value to those that are kept, or takes it away.
   * @param {string} key @param {string} value */
  toggle(key, value) {
    const old = this.view.chosen.get(key) ?? [];
    const values = old.includes(value) ? old.filter((each) => each !== value) : [...old, value];
    this.go({ chosen: new Map(this.view.chosen).set(key, values) });
  }
}

module.exports = { Address };
