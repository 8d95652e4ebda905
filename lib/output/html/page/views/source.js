// What the explorer needs to know, whether the page is of a report or of a diff.
const { Clock } = require("./clock.js");

const MOST_INPUTS = 6; // that a command line names

/** @param {Side} side @param {string} kind */
const isMain = (side, kind) => side.profile.kind === kind;

/** @param {Side} side @param {string[]} inputs @param {string} name */
const commandOf = ({ profile }, inputs, name) => ({
  name,
  filters: profile.filters,
  event: profile.samplers.find(({ used }) => used)?.event ?? "",
  inputs: inputs.length > MOST_INPUTS || inputs.includes("") ? ["RECORDINGS"] : inputs,
});

/** Unless it was asked for another, the page opens on the profile that shows its first warning.
 * @param {string[]} kinds @param {Samples} samples @param {Finding[]} findings */
function firstKindOf(kinds, { isKindChosen }, findings) {
  const shown = findings.find(({ severity }) => severity === "warning")?.view?.profile;
  return !isKindChosen && shown && kinds.includes(shown) ? shown : kinds[0];
}

/** @param {ProfileReport} report @param {Samples} samples @returns {Source} */
function ofReport(report, samples) {
  const kinds = samples.profiles.map(({ kind }) => kind);
  const { measures, findings } = report;
  return {
    samples: [samples],
    kinds,
    firstKind: firstKindOf(kinds, samples, findings),
    partialKinds: measures.filter(({ complete }) => !complete).map(({ kind }) => kind),
    threads: samples.threads,
    axis: samples.axis,
    clock: samples.axis ? new Clock(samples.axis, report.recording) : undefined,
    command: commandOf(report, report.inputs.map(({ name }) => name), "jfrframes"),
    incomparableTypes: [],
    isKnownNoise: () => false,
    noteOnTypes: (kind) => findings
      .filter(({ code }) => code === "unrecorded-types" && isMain(report, kind))
      .map(({ scope, message, advice }) => `${message} ${advice} ${scope}`).join(" "),
    noteOnWork: (kind) =>
      isMain(report, kind) && !report.profile.sees_jvm_threads
        ? " (GC and JIT threads are not sampled)"
        : "",
  };
}

/** @param {DiffReport} diff @param {Samples} before @param {Samples} after @returns {Source} */
function ofDiff(diff, before, after) {
  const kinds = after.profiles.map(({ kind }) => kind)
    .filter((kind) => before.profiles.some((profile) => profile.kind === kind));
  const inputs = [diff.before, diff.after]
    .map(({ recording }) => (recording.inputs > 1 ? "" : recording.name));
  const incomparableTypes = diff.frame_types.filter((type) => !type.comparable).map(({ id }) => id);
  return {
    samples: [before, after],
    kinds,
    firstKind: firstKindOf(kinds, after, diff.new_findings),
    partialKinds: [],
    threads: [before.threads, after.threads].flat(),
    axis: null,
    clock: undefined,
    command: commandOf(diff.after, inputs, "jfrframes diff"),
    incomparableTypes,
    isKnownNoise({ kind, chosen }, { className, methodName }) {
      if (chosen.size || !isMain(diff.after, kind) || diff.after.profile.by !== "method")
        return false;
      const overloads =
        diff.rows.filter((row) => row.class === className && row.name === methodName);
      return overloads.length > 0 && overloads.every(({ self }) => self.noise);
    },
    noteOnTypes: () => (incomparableTypes.length ? `n/a: ${diff.legend.incomparable}` : ""),
    noteOnWork: () => "",
  };
}

/** @param {Page} page */
const sourceOf = (page) =>
  "diff" in page ? ofDiff(page.diff, page.before, page.after) : ofReport(page.report, page.samples);

module.exports = { sourceOf };
