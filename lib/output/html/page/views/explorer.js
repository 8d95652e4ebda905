// Draws the views that follow the address.
const { Address } = require("./address.js");
const { Breakdowns } = require("./breakdowns.js");
const { byId, keepingFocus } = require("./dom.js");
const { Graph } = require("./graph.js");
const { Methods } = require("./methods.js");
const { Search } = require("./search.js");
const { Selection, keyOf } = require("./selection.js");
const { Timeline } = require("./timeline.js");
const { hideTip } = require("./tip.js");
const { Toolbar } = require("./toolbar.js");

/** With a line or brackets, the search takes a name as a whole. @param {string} site */
function exactSearch(site) {
  const [name] = site.split(/ > | from /);
  return /:\d+$/.test(name) ? name : `${name}()`;
}

class Explorer {
  /** @param {Source} source */
  constructor(source) {
    const address = new Address(source, () => keepingFocus(() => this.show()));
    byId("explorer").hidden = false;
    this.address = address;
    this.selection = new Selection(source, address.view);
    this.toolbar = new Toolbar(address);
    this.timeline = source.clock && new Timeline(address, source.clock);
    this.graph = new Graph(address);
    this.search = new Search(address, this.graph);
    this.methods = new Methods(address);
    this.breakdowns = new Breakdowns(address, (site) => {
      this.goToMatch({ search: exactSearch(site), method: undefined, isReversed: false, zoom: [] });
      byId("graph-card").scrollIntoView({ block: "nearest" });
    });
    addEventListener("resize", address.onChange);
    addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      const { search, zoom } = address.view;
      const clearsSearch = search && (event.target === this.search.input || !zoom.length);
      address.go(clearsSearch ? { search: "" } : { zoom: [] });
    });
  }

  show() {
    const { view, source } = this.address;
    if (keyOf(view) !== this.selection.key) this.selection = new Selection(source, view);
    const { selection, search } = this;
    hideTip();
    search.show(view, selection);
    this.toolbar.show(view, selection, search.matches);
    this.breakdowns.show(selection);
    this.methods.show(selection, search.matches);
    this.timeline?.show(view);
    this.graph.show(view, selection, search.matches);
  }

  /** Changes the view and zooms to the widest match, as one step for Back.
   * @param {Partial<View>} change */
  goToMatch(change) {
    this.address.go(change);
    this.address.amending(() => this.search.first());
  }

  /** Whether the page has the samples that show something. @param {Evidence} evidence */
  has({ profile }) {
    return this.address.source.kinds.includes(profile);
  }

  /** @param {string} endpoint */
  profilesWith(endpoint) {
    return this.address.source.samples[0].profiles
      .filter(({ fields }) => fields.get("endpoint")?.includes(endpoint));
  }

  /** Opens the profile that has most of its time. @param {string} endpoint */
  openEndpoint(endpoint) {
    const { address } = this;
    const view = { ...address.home(), chosen: new Map([["endpoint", [endpoint]]]) };
    const times = this.profilesWith(endpoint).map(({ kind, unit, isCounted }) => {
      const [sums] = new Selection(address.source, { ...view, kind }).sides;
      return { kind, ns: unit === "nanoseconds" && !isCounted ? sums.total.weight : 0 };
    });
    this.open({ profile: times.sort((a, b) => b.ns - a.ns)[0].kind, endpoint });
  }

  /** @param {Evidence} evidence */
  open({ profile, from_ms: fromMs, to_ms: toMs, pool, endpoint, site }) {
    const { clock } = this.address.source;
    this.goToMatch({
      ...this.address.home(),
      kind: profile,
      range: clock && fromMs && toMs
        ? { from: Math.round(clock.tickOf(fromMs)), to: Math.round(clock.tickOf(toMs)) }
        : undefined,
      chosen: new Map([["pool", pool ? [pool] : []], ["endpoint", endpoint ? [endpoint] : []]]),
      search: site ? exactSearch(site) : "",
    });
    byId("explorer").scrollIntoView();
    if (site) byId("graph-card").scrollIntoView({ block: "nearest" });
    byId("graph").focus({ preventScroll: true });
  }
}

module.exports = { Explorer };
