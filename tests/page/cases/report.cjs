// The page says what the text report says.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { assertShare, open } = require("../reader.cjs");
const { BASE, inProject, record, reportOf, run, scenario } = require("../recordings.cjs");

const unwrapped = (text) => text.replace(/\s+/g, " ").replaceAll("`", "").trim();

async function assertSaidInText({ texts }, words) {
  const report = unwrapped(run(...words));
  const said = (await texts("#facts p, #findings p")).map(unwrapped).filter(Boolean);
  assert.ok(said.length > 2);
  for (const sentence of said)
    assert.ok(report.replace(/Warning ([\w-]+):/g, "$1").includes(sentence), sentence);
}

test("a wait's finding leads to its profile, pool and box", async (t) => {
  const file = scenario("shop/lock-contention");
  const { press, text, rows } = await open(t, file, { fragment: "profile=cpu" });
  const { waits: [wait], thread_time: [pool], vitals } = reportOf(`jfrframes '${file}'`);
  assert.ok((await text("#vitals")).includes(`Threads${vitals.threads}`));
  assert.deepEqual((await rows("summary #thread-time", "", "Lock"))[0],
    [pool.name, `${Math.round((100 * pool.lock_ns) / pool.whole_ns)}%`]);
  assert.ok((await rows("waits", ""))[0][0].startsWith(wait.site));
  await press("Show evidence", ".finding:has-text('lock-contention')");
  assert.equal(await text("#profiles [aria-pressed=true] b"), "Locks");
  assert.equal(await text("#choices .chips"), wait.pool);
  assert.ok((await text("#status .title")).endsWith(wait.site.split(":")[0]));
});

test("a finding leads to its period, or to its method", async (t) => {
  const warming = await open(t, scenario("warm-up"));
  const [, seconds] = /settled after (\d+) s/.exec(await warming.text("#findings"));
  await warming.press("Show evidence", ".finding:has-text('warm-up')");
  assert.equal(Math.round(parseFloat((await warming.text("#period")).split(" to ")[1])), +seconds);

  const orders = inProject("samples/orders.jfr");
  const { press, text } = await open(t, orders);
  await press("Show evidence");
  assert.equal(await text("#status .title"), "com.example.shop.TaxRules.gross");
  assertShare(await text("#matched"),
    reportOf(`jfrframes '${orders}'`).methods.find(({ name }) => name === "gross").total_share);
  assert.equal(await text("#title"), "orders.jfr");
});

test("with several inputs, findings keep theirs, in the words of the text", async (t) => {
  const words = [scenario("shop/lock-contention"), inProject("samples/healthy-ap.jfr.zst")];
  const reader = await open(t, words);
  await assertSaidInText(reader, words);
  assert.match(await reader.text(".finding:has-text('shares are rough')"), /In 1 of 2 inputs/);
});

test("--by adds its table", async (t) => {
  const { rows } = await open(t, ["--by", "class", BASE]);
  assert.deepEqual((await rows("groups", "", "Samples", "Self", "Total")).slice(0, 2),
    [["lib.Util", "45", "45.0%", "45.0%"], ["app.Alpha", "40", "40.0%", "60.0%"]]);
});

test("a page without samples gives advice, and no graph", async (t) => {
  const name = record("empty.jfr", []);
  const reader = await open(t, name);
  await assertSaidInText(reader, [name]);
  assert.match(await reader.text("#findings"), /There are no samples\. To record some, /);
  assert.doesNotMatch(await reader.page.innerText("body"), /worth 0|merged/);
  assert.ok(await reader.page.isHidden("#explorer"));
});

test("types that were not recorded have no share, and methods no descriptor", async (t) => {
  const { text } = await open(t, BASE);
  assert.doesNotMatch(await text("#by-type"), /Kernel|C\+\+/);
  assert.match(await text("#breakdowns"), /did not record/);
  assert.doesNotMatch(await text("#methods"), /\(\)V/);
});
