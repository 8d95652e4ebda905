// What is wrong, in the report's own words.
const { button, byId, element, remark } = require("./dom.js");
const { fileName } = require("./names.js");
const { counted } = require("./words.js");

const OPTIONS = [
  /`[^`]+`/,
  /(?:jfrframes \w+ )?--(?:profile|event|by) [\w.,:]*\w/,
  /--[a-z-]+(?: \d+m?s| '[^']*')?/,
  /-XX:[\w+=:-]+/,
];
const OPTION = new RegExp(`(?<=^|[ (])(${OPTIONS.map(({ source }) => source).join("|")})`);

/** @param {"worse" | "better" | "neutral"} tone @param {string} label @param {Content[]} body */
function addNotice(tone, label, ...body) {
  const notice =
    element("div", `finding ${tone}`, element("b", "", label), element("div", "", ...body));
  byId("findings").append(notice);
  return notice;
}

/** It is not broken at its hyphens, unless it is too long for a phone. @param {string} text */
const option = (text) => element("code", text.length > 40 ? "" : "unbroken", text);

/** @param {string} text */
const withOptions = (text) =>
  text.split(OPTION).map((part, i) => (i % 2 ? option(part.replaceAll("`", "")) : part));

/** @param {string} className @param {string} text */
const prose = (className, text) => element("p", className, ...withOptions(text).filter(Boolean));

/** @param {Finding} finding @param {string} label @param {Explorer | undefined} explorer */
function addFinding({ code, severity, message, advice, symptoms, scope, view }, label, explorer) {
  const isWarning = severity === "warning";
  const notice = addNotice(isWarning ? "worse" : "neutral", label,
    ...(isWarning
      ? [element("p", "", element("b", "", code), " ", ...withOptions(message)),
        prose("advice", advice)]
      : [prose("", `${message} ${advice}`)]),
    ...symptoms.map((symptom) => remark(`This explains ${symptom}`)),
    remark(scope));
  if (view && explorer?.has(view))
    notice.append(button(`evidence ${message}`, () => explorer.open(view), "Show evidence"));
}

/** Of what could not be read. @param {string[]} warnings */
function addInputWarnings([first, ...others]) {
  if (first) addNotice("worse", "Input", prose("", first), ...others.map((w) => remark(w)));
}

/** @param {Side} side */
const sideName = ({ recording }) =>
  (recording.inputs === 1 ? fileName(recording.name) : counted(recording.inputs, "input")) +
  (recording.partial ? " (read in part)" : "");

/** @param {Record<string, string>} labels */
const labelWords = (labels) => Object.entries(labels).map((label) => label.join("=")).join(", ");

module.exports = { addFinding, addInputWarnings, addNotice, labelWords, prose, sideName };
