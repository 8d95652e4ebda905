// Figures and names as people read them.

/** @param {number} number */
export const grouped = (number) => Math.round(number).toLocaleString("en-US");

/** @param {number} part @param {number} whole */
export const ratio = (part, whole) => (whole ? part / whole : 0);

/** @param {number} share */
export function percent(share) {
  if (share === 0) return "0%";
  return `${share < 0.001 ? Number((100 * share).toPrecision(2)) : (100 * share).toFixed(1)}%`;
}

/** A change of share, in percentage points. @param {number} change */
export function points(change) {
  const size = Math.abs(100 * change).toFixed(1);
  return size === "0.0" ? size : (change > 0 ? "+" : "\u2212") + size;
}

/** @type {Record<string, [number, string][]>} */
const UNITS = {
  nanoseconds: [[3600e9, "h"], [60e9, "min"], [1e9, "s"], [1e6, "ms"], [1e3, "\u00b5s"], [1, "ns"]],
  bytes: [[2 ** 40, "TiB"], [2 ** 30, "GiB"], [2 ** 20, "MiB"], [2 ** 10, "KiB"], [1, "B"]],
};

/** @param {number} weight @param {string} unit */
export function amount(weight, unit) {
  if (!(unit in UNITS)) return `${grouped(weight)} ${weight === 1 ? "event" : unit}`;
  const [size, name] = UNITS[unit].find(([least]) => weight >= least) ?? [1, ""];
  return `${Number((weight / size).toFixed(1))} ${name}`.trim();
}

/** @param {number} ms */
export const duration = (ms) => amount(ms * 1e6, "nanoseconds");

/** As in 2026-01-31 14:03:22, in the recording's zone. @param {number} ms @param {Side} side */
export const dateTime = (ms, side) =>
  new Date(ms + side.recording.zone_ms).toJSON()?.slice(0, -5).replace("T", " ") ?? "";

/** @param {Named} row */
export const methodName = (row) =>
  row.descriptor && row.class ? `${row.class}.${row.name}` : row.name;

/** @param {Named} row */
export const rowName = (row) => methodName(row) + (row.line ? `:${row.line}` : "");

/** @param {Side} side */
export const sideName = ({ recording }) =>
  (recording.inputs === 1 ? recording.name : `${grouped(recording.inputs)} inputs`) +
  (recording.partial ? " (read in part)" : "");

/** What was recorded, on one line. @param {Side} side */
export function sideFacts(side) {
  const { recording, profile } = side;
  const zone = recording.zone_ms / 3600e3;
  const hasTotal = profile.unit !== "events" && profile.kind !== "native";
  const worth = !hasTotal ? "" :  `, worth ${amount(profile.weight, profile.unit)}`;
  return [
    `${grouped(profile.samples)} ${profile.kind === "cpu" ? "CPU" : profile.kind} samples${worth}`,
    `${duration(recording.duration_ms)} from ${dateTime(recording.start_ms, side)} ` +
      `UTC${zone > 0 ? "+" : ""}${zone || ""}`,
    recording.jvm === "several" ? "several JVMs" : recording.jvm,
    recording.writer && `writer: ${recording.writer}`,
    profile.filters &&
      `${profile.filters} keeps ${percent(ratio(profile.weight, profile.weight_unfiltered))}`,
  ].filter(Boolean).join(" \u00b7 ");
}

/** Each measure of load, as "" where it was not recorded. @param {Side} side */
export function loadOf({ recording }) {
  const { cores_user: user, gc_pause_share: pauses, allocated_bytes_per_second: rate } = recording;
  return [
    ["Cores used", user === null ? "" : (user + (recording.cores_system ?? 0)).toFixed(2)],
    ["Allocated a second", rate === null ? "" : amount(rate, "bytes")],
    ["GC pauses", pauses === null ? "" : percent(pauses)],
  ];
}
