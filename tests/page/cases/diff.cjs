// The page of a diff.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open } = require("../reader.cjs");
const { BASE, MAIN, record, run } = require("../recordings.cjs");

test("a diff shows what grew, shrank and vanished, and what is noise", async (t) => {
  const changed = record("changed.jfr", [
    [40, 0, "web-1", MAIN, "app.Alpha.work"],
    [150, 0, "web-1", MAIN, "app.Beta.work"],
    [10, 0, "web-1", MAIN, "app.Zed.rest"],
  ]);
  const { page, tip, color, search, rows, texts } = await open(t, ["diff", BASE, changed]);
  assert.match((await tip(0.2, 2))[1], /^30\.0% \u2192 75\.0% \(\+45\.0 points\)/);
  assert.match((await tip(0.7, 2))[1], /^60\.0% \u2192 20\.0% \(\u221240\.0 points\)/);
  assert.match((await tip(0.98, 2))[1], /^10\.0% \u2192 5\.0% \(\u22125\.0 points, noise\)/);
  const [grew, shrank] = [await color(0.2, 2), await color(0.7, 2)];
  assert.ok(shrank[2] > shrank[0] + 100 && grew[0] > grew[2] + 100);
  assert.deepEqual(await color(0.98, 2), await color(0.5, 0));
  assert.deepEqual((await rows("methods", "", "Before", "After", "Points"))[0],
    ["app.Beta.work", "5.0%", "75.0%", "+70.0"]);
  assert.deepEqual(await texts("#methods tr:has-text('Zed') .noise"), ["\u22125.0", "\u22125.0"]);
  assert.equal(await search("hash"), "45.0% \u2192 0% in 1 method");
  await page.selectOption("#widths", "before");
  assert.equal((await tip(0.58, 2))[0], "app.Alpha.work");
});

test("a shift under an unchanged line is noise, as in the text", async (t) => {
  const find = ["main", MAIN, "app.Parser.parse", "java.util.regex.Matcher.find"];
  const rest = [600, 0, "main", MAIN];
  const { texts } = await open(t, ["diff",
    record("shift-0.jfr", [rest, [400, 0, ...find]]),
    record("shift-1.jfr", [rest, [100, 0, ...find], [300, 0, ...find, "java.lang.String.charAt"]]),
  ]);
  assert.equal((await texts("#methods tr:has-text('Matcher') .noise"))[0], "\u221230.0");
});

test("its headlines are those of the text", async (t) => {
  const words = ["diff", ...["[Inlined]", ""].map((type, i) =>
    record(`inlining-${i}.jfr`, [[300, 0, "main", "Inl.caller", `Inl.callee${type}`]]))];
  const { texts, press, text } = await open(t, words);
  const report = run(...words).replace(/\s+/g, " ");
  const headlines = await texts("#findings p");
  assert.match(headlines[0], /^Inl.callee lost its inlining/);
  for (const headline of headlines) assert.ok(report.includes(headline), headline);
  await press("Show evidence");
  assert.equal(await text("#status .title"), "Inl.callee");
});
