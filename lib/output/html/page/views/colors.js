// The colours of frame types and of the theme, and bars that are made of them.
const { element } = require("./dom.js");
const { withTip } = require("./tip.js");
const { percent } = require("./words.js");

/** Okabe and Ito's palette for the colour-blind, lightened so that black labels stay legible. */
const KIND_COLORS = new Map([
  ["JIT_COMPILED", "#5cc4a3"],
  ["INTERPRETED", "#f2bd57"],
  ["INLINED", "#a3d7f5"],
  ["NATIVE", "#dda6c5"],
  ["CPP", "#efe88a"],
  ["KERNEL", "#e88b4d"],
]);
const OTHER_COMPILER_COLOR = "#6ea6e0";
const UNKNOWN_COLOR = "#b9bec7";

/** @param {FrameType} type */
const colorOf = ({ id, kind }) =>
  kind === "JIT_COMPILED" && id !== kind
    ? OTHER_COMPILER_COLOR
    : KIND_COLORS.get(kind) ?? UNKNOWN_COLOR;

/** A colour of page.css, for a canvas. @param {string} name */
const themeColor = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`);

/** @param {string} color @param {Content[]} label */
function swatch(color, ...label) {
  const square = element("i", "swatch");
  square.style.background = color;
  return element("span", "label", square, ...label);
}

/** @param {Part[]} parts */
const partLabels = (parts) =>
  parts.map(({ name, color, share }) => swatch(color, `${name} ${percent(share)}`));

/** @param {Part[]} parts @param {number} length Of all the parts together, from 0 to 1. */
function bar(parts, length) {
  const segments = parts.map(({ color, share }) => {
    const segment = element("i", "");
    segment.style.background = color;
    segment.style.width = `${100 * share * length}%`;
    return segment;
  });
  return withTip(element("div", "bar", ...segments), () =>
    partLabels(parts.filter(({ name }) => name)).map((label) => element("p", "", label)));
}

module.exports = { bar, colorOf, partLabels, swatch, themeColor };
