// The page on a phone.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open } = require("../reader.cjs");
const { BASE, scenario } = require("../recordings.cjs");

test("at 390 px, no figure or method's name is cut off", async (t) => {
  const { page } = await open(t, scenario("shop/pool-exhausted"), { isPhone: true });
  const cutOff = await page.locator("html, td + td:visible, .name:visible").evaluateAll((all) =>
    all.filter((each) =>
      each.scrollWidth > each.clientWidth + 1 || each.getBoundingClientRect().right > innerWidth)
      .map((each) => each.textContent.slice(0, 50)));
  assert.deepEqual(cutOff, []);
  assert.match(await page.innerText("#methods td"), /^Unsafe\.park$/);
});

test("a tap shows a share, and a finger drags over time", async (t) => {
  const { page, at, text, spot } = await open(t, BASE, { isPhone: true });
  await page.tap("#graph", await at(0.7, 2));
  assert.equal(await text("#status .figures"), "30.0% (300 ms, 30 samples), self 5.0%");
  const session = await page.context().newCDPSession(page);
  for (const [type, across] of [["Start", 0.05], ["Move", 0.2], ["Move", 0.4], ["End"]]) {
    const touchPoints = across ? [await spot("samples", across)] : [];
    await session.send("Input.dispatchTouchEvent", { type: `touch${type}`, touchPoints });
  }
  await page.waitForSelector("#choices button");
  assert.match(await text("#kept"), /^600 ms/);
});
