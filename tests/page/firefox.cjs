// The page loads and responds in Firefox, which Puppeteer drives by WebDriver BiDi.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { launch } = require("puppeteer-core");
const { BASE, executablePath, pageOf } = require("./recordings.cjs");

const timeout = 200_000;

test("Firefox draws the graph, and follows a drag, a search, a click and Back", async (t) => {
  const browser = await launch({ browser: "firefox", executablePath, timeout });
  t.after(() => browser.close());
  const [page] = await browser.pages();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.setDefaultTimeout(timeout);
  await page.setViewport({ width: 1300, height: 1200 });
  await page.goto(pathToFileURL(pageOf(BASE)).href);
  await page.waitForFunction(() => document.getElementById("kept").textContent);
  const text = (selector) => page.$eval(selector, (shown) => shown.textContent);
  const spot = (selector, across, down) => page.$eval(selector, (shown, share, y) => {
    const box = shown.getBoundingClientRect();
    return [Math.round(box.x + share * box.width), Math.round(box.y + y)];
  }, across, down);
  assert.equal(await text("#kept"), "1 s, 100 samples");

  await page.mouse.move(...await spot(".samples canvas", 0.05, 20));
  await page.mouse.down();
  await page.mouse.move(...await spot(".samples canvas", 0.4, 20));
  await page.mouse.up();
  assert.match(await text("#kept"), /^600 ms/);
  await page.type("#search", "hash");
  assert.equal(await text("#matched"), "33.3% in 1 method");
  await page.mouse.click(...await spot("#graph", 0.1, 70));
  assert.equal(await text("#status .title"), "lib.Util.hash");
  await page.evaluate(() => history.go(-3));
  await page.waitForFunction(() => document.getElementById("kept").textContent.startsWith("1 s"));
  assert.deepEqual(faults, []);
});
