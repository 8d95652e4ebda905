// Says what is on view: the profile, the choices that narrow it, and the command that matches.
const { valueName } = require("./breakdowns.js");
const { commandFor } = require("./command.js");
const { button, byId, copyButton, element, toggle } = require("./dom.js");
const { Selection } = require("./selection.js");
const { kindName, percent, ratio } = require("./words.js");

class Toolbar {
  /** @param {Place} address */
  constructor(address) {
    this.address = address;
    /** Each profile, with nothing left out. */
    this.wholes = new Map(address.source.kinds.map((kind) =>
      [kind, new Selection(address.source, { ...address.home(), kind })]));
  }

  /** @param {View} view */
  showTabs(view) {
    const { address } = this;
    byId("profiles").replaceChildren(...[...this.wholes].map(([kind, whole]) => {
      const open = () => address.go({ kind, zoom: [], method: undefined });
      const totals = whole.sides.map(({ total }) => whole.words(total)).join(" \u2192 ");
      const bound = address.source.partialKinds.includes(kind) ? "\u2265 " : "";
      return toggle(`profile ${kind}`, kind === view.kind, open, element("b", "", kindName(kind)),
        element("span", "", bound + totals + (whole.isCounted ? " samples" : "")));
    }));
  }

  /** @param {View} view @param {Selected} selection */
  showChoices({ range, chosen, compares }, selection) {
    const { address } = this;
    const { source } = address;
    const chips = [...chosen].flatMap(([key, values]) => values.map((value) =>
      button(`drop ${key} ${value}`, () => address.toggle(key, value),
        valueName(source, key, value))));
    if (range && source.clock)
      chips.unshift(
        button("drop range", () => address.go({ range: undefined }), source.clock.period(range)));
    for (const chip of chips) chip.title = "Remove this choice";
    const compare = () => address.go({ compares: !compares });
    byId("choices").replaceChildren(element("span", "chips", ...chips),
      selection.hasRest ? toggle("compare", compares, compare, "Compare with the rest") : "");

    const whole = /** @type {Selected} */ (this.wholes.get(selection.choice.kind));
    const { total } = selection.sides[selection.sides.length - 1];
    const kept = percent(ratio(whole.size(total), whole.size(whole.sides[0].total)));
    byId("kept").textContent = selection.isComparison
      ? selection.sides.map((sums, side) =>
        `${selection.titles[side]}: ${selection.longWords(sums.total)}`).join(" \u00b7 ")
      : selection.longWords(total) + (chips.length ? ` \u00b7 ${kept} of the profile` : "");
  }

  /** @param {View} view @param {Selected} selection @param {Matches | undefined} matches */
  show(view, selection, matches) {
    const { source } = this.address;
    this.showTabs(view);
    this.showChoices(view, selection);
    const kept = Math.min(...selection.profiles.map(({ keptShare }) => keptShare));
    byId("thinned").textContent = selection.profiles.some(({ thinned }) => thinned)
      ? `These figures are estimates: to stay small, the page holds ${percent(kept)} of the ` +
        "samples. The command below gives exact ones."
      : "";
    const { line, lacks } = commandFor(source, view, matches);
    byId("command").textContent = line;
    byId("command-actions").replaceChildren(copyButton("Copy command", line));
    byId("command-lacks").textContent =
      lacks.length ? `It leaves out the choice of ${lacks.join(" and ")}.` : "";
  }
}

module.exports = { Toolbar };
