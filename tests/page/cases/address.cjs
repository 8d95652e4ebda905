// A view's address.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open } = require("../reader.cjs");
const { BASE } = require("../recordings.cjs");

test("a view survives a reload and a pasted link, and Back undoes each step", async (t) => {
  const { page, drag, spot, press, click, text, reload, navigate } = await open(t, BASE);
  const parts = ["#kept", "#status", "#command", "#direction [aria-pressed=true]"];
  const view = () => Promise.all([page.inputValue("#search"), ...parts.map(text)]);
  const views = [];
  for (const step of [
    async () => drag(await spot("samples", 0.01), await spot("samples", 0.5)),
    () => press("web-#", "#by-pool"),
    () => press("Reversed"),
    () => click(0.9, 1),
    () => page.locator("#search").pressSequentially("hash"),
  ]) {
    views.push(await view());
    await step();
  }
  const [last, fragment] = [await view(), new URL(page.url()).hash];
  assert.match(last[2], /^lib.Util.hash33.3%/);
  await reload();
  assert.deepEqual(await view(), last);
  for (const earlier of views.reverse()) {
    await navigate(() => history.back());
    assert.deepEqual(await view(), earlier);
  }
  await navigate((hash) => (location.hash = hash), fragment);
  assert.deepEqual(await view(), last);
});

test("what is malformed in a link is ignored", async (t) => {
  const { text, tip, navigate } = await open(t, BASE);
  for (const fragment of [
    "%E0%A4%A&&==&profile=__proto__", "from=NaN&to=3&left=9&right=1", "from=-1e999&to=1e999",
    "zoom=zz..-1&method=absent&widths=constructor", "pool=absent&thread=&type=x&state=y&compare=1",
  ]) {
    await navigate((hash) => (location.hash = hash), fragment);
    assert.match(await text("#kept"), /^1 s, 100 samples/, fragment);
    assert.equal((await tip(0.02, 2))[0], "app.Alpha.work", fragment);
  }
});
