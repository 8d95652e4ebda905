// Uses the report as a reader does, on recordings whose figures are written out below.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const { statSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const [program, recorder, executablePath, scratch] = process.argv.slice(2);
const ROW_HEIGHT = 19;
const timeout = 200_000; // Playwright's own is too short for a busy machine
const HOSTILE = "</script><img src=x onerror=document['title']='owned'><!--<script>";

// Stacks are root first. At its second level, this profile has Alpha from 0 to 60%, Beta to 90%
// and the hostile name to the end.
const BASE = [
  [30, "Main.run[Interpreted]", "Alpha.work"],
  [10, "Main.run[Interpreted]", "Alpha.work[Interpreted]"],
  [20, "Main.run[Interpreted]", "Alpha.work", "Util.hash[Inlined]", "Util.hash[Inlined]"],
  [25, "Main.run[Interpreted]", "Beta.work", "Util.hash[Inlined]"],
  [5, "Main.run[Interpreted]", "Beta.work"],
  [10, "Main.run[Interpreted]", `Zed.${HOSTILE}[Interpreted]`],
];
const CHANGED = [
  [40, "Main.run[Interpreted]", "Alpha.work"],
  [160, "Main.run[Interpreted]", "Beta.work"],
];

function record(name, stacks) {
  const spelt = (frame) => frame.replace(/(\[\w+\])?$/, "()V$1");
  const lines = stacks.map(([times, ...frames]) => [times, ...frames.map(spelt).reverse()]);
  const input = lines.map((line) => `${line.join("\t")}\n`).join("");
  writeFileSync(join(scratch, name), execFileSync(recorder, { input, maxBuffer: Infinity }));
  return name;
}

let browser;
before(async () => {
  const args = ["--disable-gpu", "--disable-quic"];
  browser = await chromium.launch({ executablePath, args, timeout });
  record("base.jfr", BASE);
});
after(() => browser.close());

/** Opens the page of a command line. The test fails on any error or further request. */
async function open(t, ...words) {
  const file = join(scratch, "report.html");
  execFileSync(program, [...words, "-o", file], { cwd: scratch });
  const page = await browser.newPage({ viewport: { width: 1200, height: 1000 } });
  page.setDefaultTimeout(timeout);
  const url = pathToFileURL(file).href;
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => request.url() !== url && faults.push(request.url()));
  t.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);

  const at = async (share, row) => {
    const { width } = await page.locator("#graph").boundingBox();
    return { position: { x: share * width, y: (row + 0.5) * ROW_HEIGHT } };
  };
  const text = (selector) => page.locator(selector).textContent();
  return {
    page,
    text,
    size: statSync(file).size,
    press: (name) => page.getByRole("button", { name, exact: true }).last().click(),
    filter: (name) => page.locator("#legend").getByText(name).click(),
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
      }, [share, row * ROW_HEIGHT + 1]),
    async swatch(name) {
      const swatch = page.locator("#legend button", { hasText: name }).locator("i");
      const color = await swatch.evaluate((shown) => getComputedStyle(shown).backgroundColor);
      return [...color.match(/\d+/g).map(Number), 255];
    },
    column: (n) => page.locator(`#rows td:nth-child(${n})`).allTextContents(),
  };
}

test("a method that ran in two tiers is one box that shows its mix", async (t) => {
  const { tip, color, swatch, page } = await open(t, "base.jfr");
  const expected = ["Alpha.work", "60.0% (600 ms), self 40.0%"];
  assert.deepEqual(await tip(0.02, 2), [...expected, "JIT Compiled 83.3%", "Interpreted 16.7%"]);
  assert.equal((await tip(0.58, 2))[0], "Alpha.work");
  assert.deepEqual(await color(0.48, 2), await swatch("JIT Compiled"));
  assert.deepEqual(await color(0.52, 2), await swatch("Interpreted"));
  assert.match(await page.innerText("#types"), /Inlined\s+45\.0%/);
  assert.ok(await page.isHidden("#merged"));
  await page.hover(".timeline > div");
  assert.match(await page.innerText("#tip"), /100 samples\s+JIT Compiled 35\.0%/);
});

test("a click zooms, and the button or the keys lead elsewhere", async (t) => {
  const { click, tip, text, press, page } = await open(t, "base.jfr");
  await click(0.7, 2);
  assert.equal(await text("#status"), "Beta.work: 30.0% (300 ms)");
  assert.equal((await tip(0.02, 2))[0], "Beta.work");
  assert.equal((await tip(0.8, 3))[0], "Util.hash");
  assert.deepEqual(await tip(0.87, 3), []);
  await press("Reset zoom");
  assert.equal((await tip(0.02, 2))[0], "Alpha.work");
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "Enter"])
    await page.press("#graph", key);
  assert.equal((await tip(0.03, 2))[0], "Beta.work");
  await page.keyboard.press("Escape");
  assert.equal((await tip(0.02, 2))[0], "Alpha.work");
});

test("search counts each sample once and fades the other boxes", async (t) => {
  const { search, color, page, text } = await open(t, "base.jfr");
  assert.equal(await search("HASH"), "Matched 45.0%");
  assert.deepEqual([(await color(0.1, 3))[3], (await color(0.1, 2))[3] < 100], [255, true]);
  assert.equal(await search("alpha|hash"), "Matched 85.0%");
  assert.equal(await search("(unfinished"), "Matched 0%");
  assert.equal(await search(""), "");
  await page.locator("#rows").getByText("Beta.work").click();
  assert.equal(await text("#matched"), "Matched 30.0%");
});

test("the reversed view leads from leaves to callers", async (t) => {
  const { press, tip } = await open(t, "base.jfr");
  await press("Reversed");
  assert.deepEqual((await tip(0.6, 1)).slice(0, 2), ["Util.hash", "45.0% (450 ms)"]);
  assert.deepEqual((await tip(0.6, 2)).slice(0, 2), ["Beta.work", "25.0% (250 ms)"]);
  await press("Reversed");
  assert.equal((await tip(0.6, 1))[0], "Main.run");
});

test("the legend keeps samples by the type of their leaf, in both views", async (t) => {
  const { filter, press, tip, text } = await open(t, "base.jfr");
  await filter("Interpreted");
  assert.equal(await text("#kept"), "Keeps 20.0% of the profile");
  assert.deepEqual(await tip(0.45, 2),
    ["Alpha.work", "10.0% (100 ms), self 10.0%", "Interpreted 100.0%"]);
  await press("Reversed");
  await filter("Inlined");
  assert.equal(await text("#kept"), "Keeps 65.0% of the profile");
  assert.equal((await tip(0.2, 1))[0], "Util.hash");
});

test("the table sorts both ways", async (t) => {
  const { press, column } = await open(t, "base.jfr");
  assert.deepEqual(await column(2), ["45", "40", "10", "5", "0"]);
  await press("Total");
  assert.deepEqual(await column(4), ["100.0%", "60.0%", "45.0%", "30.0%", "10.0%"]);
  await press("Method");
  assert.deepEqual(await column(2), ["40", "5", "0", "45", "10"]);
  await press("Method \u2191");
  assert.deepEqual(await column(2), ["10", "45", "0", "5", "40"]);
});

test("the theme follows the system and the button", async (t) => {
  const { page, press, color } = await open(t, "base.jfr");
  assert.ok((await color(0.5, 0))[0] > 200);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.waitForSelector("html.dark");
  assert.ok((await color(0.5, 0))[0] < 80);
  await press("Dark");
  assert.ok((await color(0.5, 0))[0] > 200);
});

test("markup in a name stays text", async (t) => {
  const name = record("<img src=x>.jfr", [...BASE, [900, `Zed.${HOSTILE}[Interpreted]`]]);
  const { page, tip, search, column, text } = await open(t, name);
  assert.equal((await tip(0.9, 1))[0], `Zed.${HOSTILE}`);
  assert.equal((await column(1))[0], `Zed.${HOSTILE}()V`);
  assert.equal(await search(HOSTILE), "Matched 91.0%");
  assert.ok((await text("#findings")).includes(HOSTILE));
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.title(), `${name} \u2013 jfrframes`);
});

test("a diff shows what grew, shrank and vanished", async (t) => {
  const { page, tip, color, search, text } =
    await open(t, "diff", "base.jfr", record("changed.jfr", CHANGED));
  assert.match((await tip(0.2, 2))[1], /^60\.0% \u2192 20\.0% \(\u221240\.0 points\)/);
  assert.match((await tip(0.7, 2))[1], /^30\.0% \u2192 80\.0% \(\+50\.0 points\)/);
  assert.match((await tip(0.98, 2))[1], /^10\.0% \u2192 0%/);
  const [shrank, grew] = [await color(0.2, 2), await color(0.7, 2)];
  assert.ok(shrank[2] > shrank[0] + 100 && grew[0] > grew[2] + 100);
  assert.equal(await search("hash"), "Matched 45.0% \u2192 0%");
  assert.match(await text("#findings"), /GrewBeta\.work, from 5\.0% to 80\.0%/);
  await page.selectOption("#widths", "after");
  assert.equal((await tip(0.22, 2))[0], "Beta.work");
  assert.equal((await tip(0.98, 2))[0], "Beta.work");
});

test("a profile with no samples says so", async (t) => {
  const { text } = await open(t, "base.jfr", "--include", "absent");
  assert.equal(await text("#status"), "There are no samples to show.");
});

test("a huge tree is merged, says so, and scrolls to its depths", async (t) => {
  const deep = Array.from({ length: 1000 }, (_, i) => `Deep.m${i % 10}`);
  const thin = Array.from({ length: 400 }, (_, i) => [1, `Thin.t${i}`, ...deep, `Thin.t${i}`]);
  const { size, page, search, tip } =
    await open(t, record("huge.jfr", [[600, ...deep, "Deep.end"], ...thin]));
  assert.ok(size < 7e6);
  assert.match(await page.innerText("#merged"), /boxes under 0\.1% of the profile may be merged/);
  assert.equal(await search("Deep.end"), "Matched at least 60.0%");
  const rows = await page.locator("#viewport").evaluate((viewport, rowHeight) => {
    viewport.scrollTop = 1001 * rowHeight - 10 * rowHeight;
    return 1001 - viewport.scrollTop / rowHeight;
  }, ROW_HEIGHT);
  assert.deepEqual((await tip(0.3, rows)).slice(0, 2), ["Deep.end", "60.0% (6 s), self 60.0%"]);
});
