// The search box: what matches, and the way to each match.
const { byId } = require("./dom.js");
const { counted, percent } = require("./words.js");

/** @typedef {import("./branch.js").Branch} Branch */

class Search {
  /** @param {Place} address @param {import("./graph.js").Graph} graph */
  constructor(address, graph) {
    this.address = address;
    this.graph = graph;
    this.input = /** @type {HTMLInputElement} */ (byId("search"));
    this.query = "";
    /** @type {ReturnType<Samples["search"]> | undefined} */
    this.result = undefined;
    /** @type {{root: Branch, matches: Matches, rest: Iterator<Branch>} | undefined} */
    this.tour = undefined;
    /** @type {Selected | undefined} That the matched share is of. */
    this.summed = undefined;
    this.input.addEventListener("input", () => address.go({ search: this.input.value }));
    this.input.addEventListener("keydown", ({ key }) => key === "Enter" && this.next());
    byId("next").addEventListener("click", () => this.next());
    addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === this.input) return;
      event.preventDefault();
      this.input.select();
      this.input.focus();
    });
  }

  get matches() {
    return this.result && "matches" in this.result ? this.result.matches : undefined;
  }

  first() {
    this.tour = undefined;
    this.next();
  }

  /** Zooms to the next widest match. One that is too thin to find is shown with its callers. */
  next() {
    const { matches, graph, address } = this;
    const { root } = graph;
    if (!matches || !root) return;
    const isUnderWay = this.tour?.root === root && this.tour.matches === matches;
    let found = isUnderWay ? this.tour?.rest.next().value : undefined;
    if (!found) {
      this.tour = { root, matches, rest: root.matching(matches) };
      found = this.tour.rest.next().value;
    }
    if (found) {
      graph.zoom(found);
      return;
    }
    const rows = root.selection.sides.flatMap((_, side) => root.selection.methods(side));
    const [widest] = rows.filter(({ method }) => matches[method.id])
      .sort((a, b) => b.total.weight - a.total.weight);
    if (widest) address.go({ method: widest.method, isReversed: true, zoom: [] });
  }

  /** @param {View} view @param {Selected} selection */
  show({ search }, selection) {
    if (this.input.value !== search) this.input.value = search;
    const query = search.trim();
    if (query === this.query && selection === this.summed) return;
    if (query !== this.query)
      this.result = query ? this.address.source.samples[0].search(query) : undefined;
    this.query = query;
    this.summed = selection;
    const { result } = this;
    const hasFailed = Boolean(result && ("error" in result || !result.count));
    byId("matched").classList.toggle("failed", hasFailed);
    byId("next").hidden = !result || hasFailed;
    if (!result || "error" in result) {
      byId("matched").textContent = result?.error ?? "";
      return;
    }
    const shares =
      selection.sharesOfAll(selection.sides.map((sums) => sums.matched(result.matches)));
    byId("matched").textContent = result.count
      ? `${shares.map(percent).join(" \u2192 ")} in ${counted(result.count, "method")}`
      : "No method matches";
  }
}

module.exports = { Search };
