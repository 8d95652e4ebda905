// What surrounds the graph of one profile.
import { addNotice, addWarning, byId, element, mixLines } from "./dom.js";
import { segments, typeLabel, withTip } from "./dom.js";
import { nameColumn, showTable } from "./table.js";
import { amount, dateTime, duration, grouped, loadOf, percent, ratio } from "./words.js";
import { sideFacts, sideName } from "./words.js";

/** @param {ProfileReport} report @param {ByType} row @param {number} whole
 * @returns {import("./dom.js").Mix} */
function mixOf(report, { self_weight_by_type: weights }, whole) {
  return report.frame_types
    .filter(({ id }) => Object.hasOwn(weights, id))
    .map((type) => [type, ratio(weights[type.id], whole)]);
}

/** @param {ProfileReport} report */
function showFindings(report) {
  for (const finding of report.findings) {
    const text = `${finding.message} ${finding.advice}`;
    if (finding.severity === "warning") addWarning(finding, "Warning", report);
    else if (finding.code === "unrecorded-types") byId("types").after(element("p", "quiet", text));
    else addNotice("", "Note", text);
  }
}

/** @param {ProfileReport} report */
function showTypes(report) {
  showTable(byId("types"), report.frame_types.filter((type) => type.frames_share), [
    { title: "Type", cell: typeLabel },
    {
      title: "",
      cell: (type) => element("div", "bar", ...segments([[type, type.self_share]], "width")),
    },
    { title: "Leaf", cell: (type) => percent(type.self_share) },
    { title: "All frames", cell: (type) => percent(type.frames_share) },
  ]);
}

/** @param {ProfileReport} report */
function showTimeline(report) {
  const { timeline, profile } = report;
  if (!timeline.length) return;
  const start = timeline[0].start_ms;
  const span = timeline[timeline.length - 1].start_ms + profile.bucket_ms - start;
  const peak = Math.max(...timeline.map((bucket) => bucket.self_weight));
  const bars = timeline.map((bucket) => {
    const bar = element("div", "", ...segments(mixOf(report, bucket, peak), "height"));
    bar.style.left = `${100 * ratio(bucket.start_ms - start, span)}%`;
    bar.style.width = `max(1px, ${100 * ratio(profile.bucket_ms, span)}%)`;
    return withTip(bar, () => [
      element("b", "", dateTime(bucket.start_ms, report)),
      element("p", "", `${grouped(bucket.self)} samples`),
      ...mixLines(mixOf(report, bucket, bucket.self_weight)),
    ]);
  });
  const labels = [
    dateTime(start, report),
    `up to ${amount(peak, profile.unit)} in each ${duration(profile.bucket_ms)}`,
    `+${duration(span)}`,
  ];
  byId("aside").append(
    element("div", span / profile.bucket_ms <= 120 ? "timeline sparse" : "timeline", ...bars),
    element("p", "axis quiet", ...labels.map((label) => element("span", "", label))),
  );
}

/** @param {ProfileReport} report @param {import("./explorer.js").Explorer} explorer */
function showRows(report, explorer) {
  const { by } = report.profile;
  /** @param {Row} row */
  const mix = (row) => mixOf(report, row, row.self_weight);
  /** @param {Row} row */
  const interpreted = (row) => ratio(row.self_weight_by_type.INTERPRETED ?? 0, row.self_weight);
  showTable(byId("rows"), by === "method" ? report.methods : report.rows, [
    nameColumn(by, explorer),
    { title: "Samples", key: (row) => row.self, cell: (row) => grouped(row.self) },
    { title: "Self", key: (row) => row.self_weight, cell: (row) => percent(row.self_share) },
    { title: "Total", key: (row) => row.total_share, cell: (row) => percent(row.total_share) },
    { title: "Interpreted", key: interpreted, cell: (row) => percent(interpreted(row)) },
    {
      title: "Self by type",
      cell: (row) =>
        withTip(element("div", "bar", ...segments(mix(row), "width")), () => mixLines(mix(row))),
    },
  ]);
}

/** @param {ProfileReport} report @param {import("./explorer.js").Explorer} explorer */
export function showProfile(report, explorer) {
  byId("title").textContent = sideName(report);
  const load = loadOf(report).filter(([, value]) => value).map((measure) => measure.join(" "));
  for (const line of [sideFacts(report), load.join(" \u00b7 ")])
    byId("facts").append(element("p", "", line));
  showFindings(report);
  showTypes(report);
  showTimeline(report);
  showRows(report, explorer);
}
