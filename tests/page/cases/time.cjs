// Choosing a period, and comparing it with the rest.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open } = require("../reader.cjs");
const { BASE, inProject } = require("../recordings.cjs");

test("the graph and the tables follow a drag over the charts", async (t) => {
  const { drag, spot, text, tip, rows, press } = await open(t, BASE);
  await drag(await spot("samples", 0.8), await spot("samples", 0.6));
  assert.equal(await text("#kept"), "300 ms, 30 samples \u00b7 30.0% of the profile");
  assert.equal((await tip(0.02, 2))[0], "app.Beta.work");
  assert.deepEqual(await rows("by-pool", "", "Share"), [["batch-#", "100%"]]);
  await press("Zoom in");
  assert.match(await text("#axis"), /^6(\.\d+)? s/);
});

test("the heat map tells apart the moments of one second", async (t) => {
  const { drag, spot, text } = await open(t, BASE);
  await drag(await spot("heat", 0.15, 0.02), await spot("heat", 0.15, 0.48));
  assert.match(await text("#kept"), /^300 ms/);
  await drag(await spot("heat", 0.15, 0.52), await spot("heat", 0.25, 0.48));
  assert.equal(await text("#period"), "1.5 s to 2.5 s");
  assert.match(await text("#kept"), /^100 ms/);
});

test("the keys choose a period", async (t) => {
  const { page, text } = await open(t, BASE);
  for (const key of ["ArrowRight", "ArrowRight", "Shift+ArrowRight"])
    await page.press("#timeline", key);
  assert.equal(await text("#period"), "1 s to 3 s");
  assert.match(await text("#kept"), /^600 ms/);
  await page.press("#timeline", "Escape");
  assert.equal(await text("#kept"), "1 s, 100 samples");
});

test("a period is compared with the rest, and noise is marked", async (t) => {
  const { press, tip, color, rows } = await open(t, BASE, { fragment: "from=6&to=10" });
  await press("Compare with the rest");
  assert.equal((await tip(0.2, 2))[1], "100% \u2192 0% (\u2212100.0 points), self 66.7% \u2192 0%");
  assert.deepEqual((await rows("methods", "", "Rest", "Selection"))[0],
    ["app.Alpha.work", "66.7%", "0%"]);
  const [shrank, grew] = [await color(0.2, 2), await color(0.7, 2)];
  assert.ok(shrank[2] > shrank[0] + 100 && grew[0] > grew[2] + 100);
  assert.match((await tip(0.5, 1))[1], /0\.0 points, noise/);
  assert.deepEqual(await color(0.5, 1), await color(0.5, 0));
});

test("under 20 samples on a side, every change is noise", async (t) => {
  const { tip } = await open(t, BASE, { fragment: "from=9&to=10&compare=1" });
  assert.match((await tip(0.2, 2))[1], /\(\+100\.0 points, noise\)/);
});

test("the JVM's readings share the samples' axis", async (t) => {
  const { texts, page, spot } = await open(t, inProject("samples/orders.jfr"));
  assert.deepEqual(await texts(".lane b"),
    ["CPU load", "Heap after GC", "GC pauses", "Waiting", "Threads", "CPU samples", "Heat map"]);
  const { x, y } = await spot("samples", 0.5);
  await page.mouse.move(x, y);
  assert.match(await page.innerText("#tip"), /JIT Compiled \d+ ms.*CPU load 1\.\d+ cores/s);
});
