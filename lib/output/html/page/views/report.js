// What a report says of the whole recording: its vital signs, findings and waits.
const { byId, element, remark } = require("./dom.js");
const { addFinding, addInputWarnings, addNotice, labelWords, prose, sideName } =
  require("./findings.js");
const { groupCards } = require("./grouping.js");
const { requestCards } = require("./requests.js");
const { waitingCards } = require("./waiting.js");
const { amount, grouped, percent } = require("./words.js");

/** @param {string} name @param {string} value @param {(string | false)[]} details */
const sign = (name, value, ...details) => element("div", "", element("dt", "", name),
  element("dd", "", element("b", "", value), " ",
    element("span", "", details.filter(Boolean).join(", "))));

/** @param {ProfileReport} report */
function showVitals({ recording, vitals }) {
  const { cores_user: user, allocated_bytes_per_second: rate } = recording;
  const { live_heap_bytes: live, most_heap_bytes: most, heap_trend: trend } = vitals;
  const kernel = recording.cores_system ?? 0;
  const signs = [
    user !== null && sign("CPU", (user + kernel).toFixed(2),
      `of ${Number(recording.cores_allowed)} cores`,
      kernel >= Math.max(0.1, user / 3) && `${kernel.toFixed(2)} in the kernel`),
    live !== null && sign("Live heap",
      (vitals.live_heap_is_upper_bound ? "\u2264" : "") + amount(live, "bytes"),
      Boolean(most) && `of ${amount(Number(most), "bytes")}`, trend !== "unknown" && trend),
    rate !== null && sign("Allocates", amount(rate, "bytes"), "a second"),
    vitals.pause_share !== null && sign("Paused", percent(vitals.pause_share), "of the time"),
    Number(vitals.threads) > 0 && sign("Threads", grouped(Number(vitals.threads))),
  ];
  byId("vitals").append(...signs.filter((each) => each !== false));
}

/** @param {ProfileReport} report @param {Explorer | undefined} explorer */
function showFindings({ warnings, words, findings }, explorer) {
  addInputWarnings(warnings);
  if (words.verdict) addNotice("better", words.verdict);
  for (const finding of findings.filter(({ code }) => code !== "unrecorded-types"))
    addFinding(finding, finding.severity === "warning" ? "Warning" : "Note", explorer);
  if (words.no_samples) addNotice("neutral", "Note", prose("", words.no_samples));
  if (words.not_judged) addNotice("neutral", "Not judged", prose("quiet", words.not_judged));
}

/** @param {ProfileReport} report @param {Explorer | undefined} explorer */
function showReport(report, explorer) {
  const { words } = report;
  byId("title").textContent = sideName(report);
  byId("facts").append(...[words.origin, words.samples, words.filters, words.wall_clock,
    labelWords(report.labels)].map((line) => remark(line)));
  showVitals(report);
  showFindings(report, explorer);
  byId("summary").append(...requestCards(report, explorer), ...groupCards(report));
  byId(words.is_about_waiting ? "summary" : "appendix").append(...waitingCards(report, explorer));
}

module.exports = { showReport };
