// Choosing profiles, types, threads and fields, and the command that gives the same figures.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { assertShare, open } = require("../reader.cjs");
const { BASE, inProject, reportOf, run, scenario } = require("../recordings.cjs");

const ORDERS = inProject("samples/orders.jfr");

/** The page's table has the figures that the command gives. */
async function assertTable({ rows }, report) {
  const shown = await rows("methods", "", "Samples", "Self", "Total");
  assert.ok(shown.length);
  for (const [name, samples, self, total] of shown) {
    const overloads = report.methods.filter((row) =>
      (row.descriptor ? `${row.class}.${row.name}` : row.name) === name);
    const sum = (key) => overloads.reduce((all, row) => all + row[key], 0);
    assert.equal(Number(samples.replace(",", "")), sum("self"), name);
    assertShare(self, sum("self_share"));
    if (overloads.length === 1) assertShare(total, sum("total_share"));
  }
}

test("a frame type narrows the graph and the table", async (t) => {
  const { press, tip, text, rows } = await open(t, BASE);
  await press("Interpreted", "#by-type");
  assert.equal(await text("#kept"), "200 ms, 20 samples \u00b7 20.0% of the profile");
  assert.equal((await tip(0.25, 2))[1], "50.0% (100 ms, 10 samples), self 50.0%");
  assert.deepEqual((await rows("methods", "", "Self")).sort(),
    [["app.Alpha.work", "50.0%"], ["app.Zed.rest", "50.0%"]]);
  assert.deepEqual(await rows("by-type", "", "Leaf"),
    [["JIT Compiled", "35.0%"], ["Interpreted", "20.0%"], ["Inlined", "45.0%"]]);
});

test("pools and threads are chosen from their table", async (t) => {
  const { press, text, rows, focused, clipboard } = await open(t, BASE);
  assert.deepEqual(await rows("by-pool", "", "Share"), [["web-#", "70.0%"], ["batch-#", "30.0%"]]);
  await press("batch-#", "#by-pool");
  assert.equal(await focused(), "batch-#");
  assert.match(await text("#kept"), /^300 ms/);
  await press("Threads");
  await press("web-2", "#by-thread");
  assert.match(await text("#kept"), /^600 ms/);
  await press("Copy command");
  assert.equal(reportOf(await clipboard()).profile.samples, 60);
  await press("batch-#", "#choices");
  assert.match(await text("#kept"), /^300 ms/);
});

test("a period, a pool and a search show the command's figures", async (t) => {
  const reader = await open(t, ORDERS);
  const { press, drag, spot, text, search } = reader;
  const command = async () => reportOf(await text("#command"));
  await assertTable(reader, reportOf(`jfrframes '${ORDERS}'`));

  await drag(await spot("samples", 0.31), await spot("samples", 0.62));
  const inPeriod = await command();
  assert.ok(inPeriod.profile.samples > 150 && inPeriod.profile.samples < 400);
  await assertTable(reader, inPeriod);

  await press("pool-#-thread-#", "#by-pool");
  const inPool = await command();
  assert.match(inPool.profile.filters, /--thread/);
  await assertTable(reader, inPool);

  const matched = await search("java.util.");
  assertShare(matched, (await command()).profile.weight / inPool.profile.weight);
});

test("each profile has its unit and its fields", async (t) => {
  const reader = await open(t, ORDERS);
  const { page, rows, text } = reader;
  await page.click("#profiles >> text=Allocation");
  const report = reportOf(`jfrframes --profile alloc '${ORDERS}'`);
  await assertTable(reader, report);
  const [[name, bytes, share]] = await rows("by-class", "", "Bytes", "Share");
  assert.equal(name, report.classes[0].name);
  assert.match(bytes, /iB$/);
  assertShare(share, report.classes[0].self_share);
  await page.click("#by-class td button");
  assertShare((await text("#kept")).split("\u00b7 ")[1], report.classes[0].self_share);
  assert.equal(reportOf(await text("#command")).profile.weight, report.classes[0].self_weight);
});

test("live objects are counted, whatever their sizes", async (t) => {
  const file = scenario("shop/full-cache");
  const { rows, text } = await open(t, file, { fragment: "profile=live" });
  const { frame_types: types, profile } = reportOf(`jfrframes --profile live '${file}'`);
  const shown = await rows("by-type", "", "Leaf");
  assert.ok(shown.length > 1);
  for (const [name, leaf] of shown)
    assertShare(leaf, types.find((type) => type.name === name).self / profile.samples);
  const report = run("--profile", "live", file);
  for (const [name, frames] of await rows("by-type", "", "Frames")) {
    const [, said] = new RegExp(`^  ${name} .* ([\\d.]+)%$`, "m").exec(report);
    assert.ok(Math.abs(parseFloat(frames) - said) <= 0.55, `${name}: ${frames} is not ${said}%`);
  }
  assert.match(await text(".lane.samples"), /up to \d+ samples/);
});

test("the table of --by counts live objects too", async (t) => {
  const words = ["--profile", "live", "--by", "class", scenario("shop/full-cache")];
  const { rows } = await open(t, words);
  const report = JSON.parse(run("--json", ...words));
  const whole = report.profile.samples - report.profile.samples_without_stack;
  const shown = await rows("groups", "Self");
  assert.ok(shown.length > 1);
  shown.forEach(([self], i) => assertShare(self, report.rows[i].self / whole));
});

test("waits have no frame types, and their lines have all their time", async (t) => {
  const file = scenario("shop/pool-exhausted");
  const { page, rows } = await open(t, file, { fragment: "profile=lock" });
  assert.equal(await page.locator("#by-type").count(), 0);
  assertShare((await rows("by-own-line", "Share"))[0][0],
    reportOf(`jfrframes --profile lock '${file}'`).application_lines[0].self_share);
});
