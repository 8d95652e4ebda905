// The table of requests, and choosing an endpoint.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open } = require("../reader.cjs");
const { MAIN, record, reportOf } = require("../recordings.cjs");

const SEARCH = "/search?q=<b>'(.*)";

/** A request, and a sample for each 10 ms of it. */
const request = (type, endpoint, thread, ms, length, method) => [
  { type, ms, thread, length, endpoint },
  [length / 10, ms + 1, thread, MAIN, method],
];

/** Every fifth of 40 checkouts is slow. */
const shop = (name, type) => record(name, [
  ...Array.from({ length: 40 }, (_, i) => (i % 5
    ? request(type, "/checkout", "web-1", 240 * i, 10, "app.Cart.total")
    : request(type, "/checkout", "web-1", 240 * i, 200, "app.Tax.lookUp"))).flat(),
  ...Array.from({ length: 20 }, (_, i) =>
    request(type, SEARCH, "web-2", 480 * i, 20, "app.Index.find")).flat(),
  [18, 9900, "timer", MAIN, "app.Cache.refresh"],
]);
const SHOP = shop("shop.jfr", "app.Request");

test("an endpoint is chosen from its requests, with the figures of --where", async (t) => {
  const { press, rows, text, reload } = await open(t, SHOP);
  const samplesOfCommand = async () => reportOf(await text("#command")).profile.samples;
  assert.deepEqual(await rows("requests", "", "Count", "Longest", "Total", "Running"),
    [["/checkout", "40", "200 ms", "1.9 s", "~1.9 s"],
      [SEARCH, "20", "20 ms", "400 ms", "~400 ms"]]);
  assert.deepEqual(await rows("by-endpoint", "", "Share"),
    [["/checkout", "76.8%"], [SEARCH, "16.0%"], ["(none)", "7.2%"]]);

  await press(SEARCH, "#requests");
  await reload();
  assert.equal(await text("#choices .chips"), SEARCH);
  assert.deepEqual(await rows("methods", "", "Samples"), [["app.Index.find", "40"]]);
  assert.equal(await samplesOfCommand(), 40);

  await press("(none)", "#by-endpoint");
  assert.match(await text("#kept"), /^580 ms, 58 samples/);
  assert.equal(await samplesOfCommand(), 58);
  await press("Compare with the rest");
  assert.deepEqual((await rows("methods", "", "Rest", "Selection"))[0],
    ["app.Tax.lookUp", "83.3%", "0%"]);
});

test("a note on slow requests leads to their endpoint, also under --span", async (t) => {
  const { press, rows, text } = await open(t, ["--span", "app.Job", shop("jobs.jfr", "app.Job")]);
  await press("Show evidence", ".finding:has-text('requests of /checkout')");
  assert.deepEqual(await rows("methods", "", "Samples"),
    [["app.Tax.lookUp", "160"], ["app.Cart.total", "32"]]);
  assert.equal(reportOf(await text("#command")).profile.samples, 192);
});

test("in a diff, an endpoint that one side lacks has no samples there", async (t) => {
  const plain = record("no-spans.jfr", [[50, 0, "web-1", MAIN, "app.Cart.total"]]);
  const { press, text } = await open(t, ["diff", plain, SHOP]);
  await press("/checkout", "#by-endpoint");
  assert.match(await text("#kept"), /^Before: 0, 0 samples . After: 1\.9 s, 192 samples$/);
  await press("(none)", "#by-endpoint");
  assert.match(await text("#kept"), /^Before: 500 ms, 50 samples . After: 2\.1 s, 210 samples$/);
});
