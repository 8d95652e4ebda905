// Prints, as JSON, the median milliseconds in which Chromium draws an HTML report and follows each
// kind of selection. The arguments are Chromium and the page.
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");

const TURNS = 5;
const [executablePath, file] = process.argv.slice(2);

const median = (times) => times.sort((a, b) => a - b)[times.length >> 1];

/** Runs in the page: goes to an address, and waits for the frame that shows it. */
async function follow(fragment) {
  const start = performance.now();
  await new Promise((done) => {
    addEventListener("hashchange", done, { once: true });
    location.hash = fragment;
  });
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}

/** Runs in the page. */
async function timeUntilDrawn() {
  while (!document.getElementById("loading").hidden) await new Promise(requestAnimationFrame);
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now();
}

async function main() {
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  const times = { draw: [], period: [], threads: [], reversed: [] };
  for (let turn = 0; turn < TURNS; turn++) {
    const page = await browser.newPage({ viewport: { width: 1400, height: 1600 } });
    await page.goto(pathToFileURL(file).href);
    times.draw.push(await page.evaluate(timeUntilDrawn));
    // Periods are most of the recording, which is the most work.
    const pool = await page.evaluate(() =>
      JSON.parse(document.getElementById("data").textContent).report.pools[0].name);
    times.period.push(await page.evaluate(follow, "from=1"));
    times.threads.push(await page.evaluate(follow, `from=1&pool=${encodeURIComponent(pool)}`));
    await page.evaluate(follow, "reversed=1");
    times.reversed.push(await page.evaluate(follow, "reversed=1&from=1"));
    await page.close();
  }
  await browser.close();
  const medians = Object.entries(times).map(([name, all]) => [name, median(all)]);
  console.log(JSON.stringify(Object.fromEntries(medians)));
}

main();
