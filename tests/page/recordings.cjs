// Recordings whose figures are written out here, and the command that makes pages of them.
const { execFileSync } = require("node:child_process");
const { writeFileSync } = require("node:fs");
const { join } = require("node:path");

const [program, recorder, executablePath, scratch] = process.argv.slice(2);

/** A row is a number of samples, each of 10 ms, their millisecond, their thread, and their stack
 * from its root; or else an object for a span. The recording lasts 10 s. */
function record(name, rows) {
  const spelt = (frame) => frame.replace(/(\[\w+\])?$/, "()V$1");
  const lines = rows.map((row) => (Array.isArray(row)
    ? [...row.slice(0, 3), ...row.slice(3).map(spelt).reverse()]
    : [row.type, row.ms, row.thread, row.length, row.endpoint]));
  const input = lines.map((line) => `${line.join("\t")}\n`).join("");
  writeFileSync(join(scratch, name), execFileSync(recorder, { input, maxBuffer: Infinity }));
  return name;
}

const MAIN = "app.Main.run[Interpreted]";
const HASH = "lib.Util.hash[Inlined]";

// At its second level, this has Alpha from 0 to 60%, Beta to 90% and Zed to the end.
const BASE = record("base.jfr", [
  [30, 1110, "web-1", MAIN, "app.Alpha.work"],
  [10, 1710, "web-2", MAIN, "app.Alpha.work[Interpreted]"],
  [20, 2510, "web-2", MAIN, "app.Alpha.work", HASH, HASH],
  [25, 6510, "batch-1", MAIN, "app.Beta.work", HASH],
  [5, 7510, "batch-1", MAIN, "app.Beta.work"],
  [10, 9510, "web-1", MAIN, "app.Zed.rest[Interpreted]"],
]);

const inProject = (path) => join(__dirname, "../..", path);
const scenario = (name) => inProject(`tests/scenarios/${name}.jfr.zst`);

const run = (...words) =>
  execFileSync(program, words, { cwd: scratch, encoding: "utf8", stdio: "pipe" });

const pages = new Map();

/** The path of the page of a command line. */
function pageOf(...words) {
  const key = words.join();
  if (!pages.has(key)) {
    pages.set(key, join(scratch, `${pages.size}.html`));
    run(...words, "-o", pages.get(key));
  }
  return pages.get(key);
}

/** The JSON report of a command line as a page shows it, read by a shell. */
const reportOf = (line) => JSON.parse(execFileSync("sh",
  ["-c", `jfrframes() { "$0" --json "$@"; }; ${line}`, program], { cwd: scratch }));

module.exports = {
  BASE, MAIN, executablePath, inProject, pageOf, record, reportOf, run, scenario,
};
