// The search.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open } = require("../reader.cjs");
const { BASE, record } = require("../recordings.cjs");

test("a search counts each sample once, both ways, and colours its matches", async (t) => {
  const { search, color, swatch, press, text, rows } = await open(t, BASE);
  assert.equal(await search("alpha|hash"), "85.0% in 2 methods");
  assert.equal(await search("hash"), "45.0% in 1 method");
  assert.deepEqual(await color(0.1, 3), await swatch("#matched", "::before"));
  assert.ok((await color(0.1, 2))[3] < 200);
  assert.deepEqual(await rows("methods", ""), [["lib.Util.hash"]]);
  await press("Reversed");
  assert.equal(await text("#matched"), "45.0% in 1 method");
});

test("Enter leads to each match, the widest first, and Escape clears the box", async (t) => {
  const { search, page, text } = await open(t, BASE);
  await search("hash");
  for (const share of ["25.0%", "20.0%", "25.0%"]) {
    await page.press("#search", "Enter");
    assert.ok((await text("#status .figures")).startsWith(share));
  }
  await page.press("#search", "Escape");
  assert.deepEqual([await page.inputValue("#search"), await text("#matched")], ["", ""]);
  await page.press("#search", "Escape");
  assert.equal(await page.getAttribute("#reset", "aria-disabled"), "true");
});

test("a search takes printed names, and says why nothing matches", async (t) => {
  const { search } = await open(t, BASE);
  for (const query of ["Beta.work ", "a.Beta.work", "app.Beta.work()", "Beta.work:12 > Util.hash"])
    assert.equal(await search(query), "30.0% in 1 method", query);
  assert.equal(await search("absent"), "No method matches");
  assert.match(await search("(unfinished"), /not a valid regular expression/);
});

test("an expression that backtracks does not freeze the page", async (t) => {
  const { search } = await open(t, record("words.jfr", [[1, 0, "main", `${"a".repeat(80)}.B.c`]]));
  assert.equal(await search("(\\w+\\.?)+Foo"), "No method matches");
});
