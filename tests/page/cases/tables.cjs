// Sorting and lengthening tables.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open } = require("../reader.cjs");
const { BASE, record } = require("../recordings.cjs");

test("the table sorts both ways", async (t) => {
  const { press, rows } = await open(t, BASE);
  const column = async (head) => (await rows("methods", head)).flat();
  assert.deepEqual(await column("Samples"), ["45", "40", "10", "5"]);
  await press("Total");
  assert.deepEqual(await column("Total"), ["100%", "60.0%", "45.0%", "30.0%", "10.0%"]);
  await press("Method");
  assert.deepEqual(await column("Samples"), ["40", "5", "0", "10", "45"]);
  await press("Method");
  assert.deepEqual(await column("Samples"), ["45", "10", "0", "5", "40"]);
});

test("sorting takes in every row, and the focus stays on Show more", async (t) => {
  const leaves = Array.from({ length: 150 }, (_, i) => [1, 0, "main", "Root.run", `Leaf.m${i}`]);
  const { press, rows, focused } = await open(t, record("many.jfr", leaves));
  await press("Total");
  assert.deepEqual((await rows("methods", "", "Total"))[0], ["Root.run", "100%"]);
  await press("Show more", "#methods");
  assert.deepEqual([(await rows("methods", "")).length, await focused()], [60, "Show more"]);
  await press("Show more", "#methods");
  assert.deepEqual([(await rows("methods", "")).length, await focused()], [151, "Show fewer"]);
});
