// The flame graph.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { ROW_HEIGHT, open } = require("../reader.cjs");
const { BASE, record } = require("../recordings.cjs");

const ALPHA = [
  "app.Alpha.work", "60.0% (600 ms, 60 samples), self 40.0%", "JIT Compiled 83.3%Interpreted 16.7%",
];

test("a method that ran in two tiers is one box that shows its mix", async (t) => {
  const { tip, color, swatch } = await open(t, BASE);
  assert.deepEqual(await tip(0.02, 2), ALPHA);
  assert.deepEqual(await color(0.48, 2), await swatch("#by-type tr:has-text('JIT') .swatch"));
  assert.deepEqual(await color(0.52, 2), await swatch("#by-type tr:has-text('Interp') .swatch"));
});

test("a click zooms, and the button that resets keeps its focus", async (t) => {
  const { click, tip, press, focused } = await open(t, BASE);
  await click(0.7, 2);
  assert.equal((await tip(0.02, 2))[0], "app.Beta.work");
  assert.equal((await tip(0.8, 3))[0], "lib.Util.hash");
  assert.deepEqual(await tip(0.87, 3), []);
  await press("Reset zoom");
  assert.deepEqual(await tip(0.02, 2), ALPHA);
  assert.equal(await focused(), "Reset zoom");
});

test("the keys show a box's self and mix, zoom and reset", async (t) => {
  const { tip, texts, page } = await open(t, BASE);
  await page.press("#graph", "ArrowDown");
  await page.press("#graph", "ArrowDown");
  assert.deepEqual(await texts("#status p"), ALPHA);
  await page.press("#graph", "ArrowRight");
  await page.press("#graph", "Enter");
  assert.equal((await tip(0.03, 2))[0], "app.Beta.work");
  await page.keyboard.press("Escape");
  assert.deepEqual(await tip(0.02, 2), ALPHA);
});

test("reversed, the widest leaves come first", async (t) => {
  const { press, tip } = await open(t, BASE);
  await press("Reversed");
  const leaf = await tip(0.02, 1);
  assert.deepEqual(leaf.slice(0, 2), ["lib.Util.hash", "45.0% (450 ms, 45 samples)"]);
  assert.equal((await tip(0.02, 2))[0], "app.Beta.work");
});

test("leaves that are too narrow to name are magnified, and scroll sideways", async (t) => {
  const flat = record("flat.jfr", Array.from({ length: 100 }, (_, i) =>
    [200 - i, 0, "main", "Flat.run", `Flat.leaf${i}`]));
  const { page, tip, click, text } = await open(t, flat, { fragment: "reversed=1" });
  assert.equal((await tip(0.1, 1))[0], "Flat.leaf0");
  assert.match(await text("#status"), /Scroll sideways/);
  await page.$eval("#viewport", (viewport) => new Promise((done) => {
    viewport.addEventListener("scroll", done);
    viewport.scrollLeft = viewport.scrollWidth;
  }));
  assert.equal((await tip(0.97, 1))[0], "Flat.leaf99");
  await click(0.97, 1);
  assert.equal((await tip(0.05, 1))[0], "Flat.leaf99");
});

test("a row or a box leads to callers and callees, and its name is copied", async (t) => {
  const { press, click, tip, text, clipboard } = await open(t, BASE);
  const box = async (share, row) => (await tip(share, row)).slice(0, 2).join(" ");
  await press(/^lib.\s*Util\s*.hash$/, "#methods");
  assert.equal(await text("#graph-title"), "Callers of");
  assert.match(await box(0.5, 0), /^lib.Util.hash 45.0%/);
  assert.match(await box(0.1, 1), /^app.Beta.work 25.0%/);
  assert.match(await box(0.9, 1), /^app.Alpha.work 20.0%/);
  await click(0.9, 1);
  await press("Callees", "#actions");
  assert.match(await box(0.5, 0), /^app.Alpha.work 60.0%/);
  assert.match(await box(0.1, 1), /^lib.Util.hash 20.0%/);
  await press("Copy name");
  assert.equal(await clipboard(), "app.Alpha.work");
});

const DEEP = record("deep.jfr", [
  [6, 0, "main", ...Array.from({ length: 300 }, (_, i) => `Deep.m${i}`), "Deep.end"],
  [4, 0, "main", "Flat.m"],
]);

test("a double click stays with its box, though the first click scrolls the graph", async (t) => {
  const { page, at, text } = await open(t, DEEP);
  await page.dblclick("#graph", await at(0.3, 40));
  assert.ok(await page.locator("#viewport").evaluate(({ scrollTop }) => scrollTop));
  assert.equal(await text("#status .title"), "Deep.m39");
});

test("a deep graph scrolls to its end, and scrolling hides the tooltip", async (t) => {
  const { page, tip, search, press } = await open(t, DEEP);
  assert.equal((await tip(0.3, 1))[0], "Deep.m0");
  await page.mouse.wheel(0, 5 * ROW_HEIGHT);
  await page.waitForSelector("#tip", { state: "hidden" });
  await search("Deep.end");
  await press("Next match");
  const top = await page.locator("#viewport").evaluate(({ scrollTop }) => scrollTop);
  assert.equal((await tip(0.9, 301 - top / ROW_HEIGHT))[0], "Deep.end");
});

test("a graph opens past the callers that all samples share", async (t) => {
  const trunk = Array.from({ length: 90 }, (_, i) => `Server.m${i}`);
  const below = (name) => Array.from({ length: 40 }, (_, i) => `${name}.m${i}`);
  const { tip } = await open(t, record("trunk.jfr",
    [[6, 0, "main", ...trunk, ...below("Cart")], [4, 0, "main", ...trunk, ...below("Tax")]]));
  assert.equal((await tip(0.9, 4))[0], "Tax.m0");
});

test("a label gives up its package before its class", async (t) => {
  const name = record("long.jfr", [
    [85, 0, "main", "a.Wide.m"],
    [15, 0, "main", "com.example.deep.inside.Ledger.reconcileAllAccounts"],
  ]);
  const { page, press } = await open(t, name);
  await page.evaluate(() => {
    window.labels = [];
    CanvasRenderingContext2D.prototype.fillText = (label) => window.labels.push(label);
  });
  await press("Dark");
  assert.match((await page.evaluate(() => window.labels)).at(-1), /^Ledger\.recon\w*\u2026$/);
});

test("the theme follows the system and the button", async (t) => {
  const { page, press, color } = await open(t, BASE);
  assert.ok((await color(0.5, 0))[0] > 200);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.waitForSelector("html.dark");
  assert.ok((await color(0.5, 0))[0] < 80);
  await press("Dark");
  assert.ok((await color(0.5, 0))[0] > 200);
});
