// What a reader can do with a page in Chromium.
const assert = require("node:assert/strict");
const { after, before } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");
const { executablePath, pageOf } = require("./recordings.cjs");

const ROW_HEIGHT = 20;
const timeout = 200_000; // Playwright's own is too short for a busy machine

let browser;
let desk;
before(async () => {
  const args = ["--disable-gpu", "--disable-quic"];
  browser = await chromium.launch({ executablePath, args, timeout });
  const permissions = ["clipboard-read", "clipboard-write"];
  desk = await browser.newContext({ viewport: { width: 1300, height: 1600 }, permissions });
});
after(() => browser.close());

function actionsOn(page) {
  const text = (selector) => page.locator(selector).textContent();
  const at = async (share, row) => {
    const { width } = await page.locator("#graph").boundingBox();
    return { position: { x: share * width, y: (row + 0.5) * ROW_HEIGHT } };
  };
  return {
    page,
    text,
    at,
    texts: (selector) => page.locator(selector).allTextContents(),
    press: (name, within = "body") =>
      page.locator(within).getByRole("button", { name, exact: true }).click(),
    click: async (share, row) => page.click("#graph", await at(share, row)),
    async tip(share, row) {
      await page.hover("#graph", await at(share, row));
      return page.locator("#tip p:visible").allTextContents();
    },
    async search(query) {
      await page.fill("#search", query);
      return text("#matched");
    },
    // The top of a row is clear of its label.
    color: (share, row) =>
      page.evaluate(([across, y]) => {
        const canvas = document.getElementById("graph");
        return [...canvas.getContext("2d").getImageData(across * canvas.width, y, 1, 1).data];
      }, [share, row * ROW_HEIGHT + 3]),
    async swatch(selector, pseudo) {
      const color = await page.locator(selector)
        .evaluate((shown, part) => getComputedStyle(shown, part).backgroundColor, pseudo);
      return [...color.match(/\d+/g).map(Number), 255];
    },
    /** The cells of a table, under the heads that are named; its first column has the name "". */
    rows: (id, ...heads) =>
      page.locator(`#${id} table`).evaluate((table, names) => {
        const [first, ...rows] = [...table.rows].map(({ cells }) =>
          [...cells].map((cell) => cell.textContent));
        return rows.map((row) => names.map((name) => row[name ? first.indexOf(name) : 0]));
      }, heads),
    /** A place on a chart, by its shares of the width and the height. */
    async spot(lane, across, down = 0.5) {
      const { x, y, width, height } = await page.locator(`.lane.${lane} canvas`).boundingBox();
      return { x: x + across * width, y: y + down * height };
    },
    async drag(from, to) {
      await page.mouse.move(from.x, from.y);
      await page.mouse.down();
      await page.mouse.move(to.x, to.y, { steps: 2 });
      await page.mouse.up();
    },
    focused: () => page.evaluate(() => document.activeElement.textContent),
    clipboard: () => page.evaluate(() => navigator.clipboard.readText()),
  };
}

/** Opens the page of a command line. The test fails on any error or further request. */
async function open(t, words, { fragment = "", isPhone = false } = {}) {
  const url = pathToFileURL(pageOf(...[words].flat())).href;
  const page = isPhone
    ? await browser.newPage({ viewport: { width: 390, height: 1800 }, hasTouch: true })
    : await desk.newPage();
  page.setDefaultTimeout(timeout);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (sent) => sent.url().split("#")[0] !== url && faults.push(sent.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  const loaded = async () => {
    await page.waitForFunction(() => {
      const { hidden, textContent } = document.getElementById("loading");
      return hidden || !textContent.startsWith("Loading");
    });
    assert.deepEqual(faults, []);
  };
  await page.goto(`${url}#${fragment}`);
  await loaded();
  return {
    ...actionsOn(page),
    reload: () => page.reload().then(loaded),
    /** Runs `step`, which changes the fragment from outside the page, and waits until it has. */
    navigate: (step, value) => page.evaluate(`new Promise((done) => {
      addEventListener("hashchange", () => done(), { once: true });
      (${step})(${JSON.stringify(value)});
    })`),
  };
}

/** Checks a share as the page rounds it. */
function assertShare(shown, share) {
  const figure = parseFloat(shown.replace("<0.1", "0"));
  assert.ok(Math.abs(figure - 100 * share) <= 0.0501, `${shown} is not ${100 * share}%`);
}

module.exports = { ROW_HEIGHT, assertShare, open };
