// Text from a recording or a link stays text.
const assert = require("node:assert/strict");
const { test } = require("node:test");
const { open } = require("../reader.cjs");
const { BASE, record, reportOf } = require("../recordings.cjs");

const MARKUP = "</script><img src=x onerror=document['title']='owned'><!--<script>";

test("markup in names and in the fragment stays text", async (t) => {
  const method = `Zed.${MARKUP}`;
  const name = record("<img src=x>'.jfr", [
    [900, 0, MARKUP, `${method}[Interpreted]`], [100, 0, "main", "A.b"],
  ]);
  const fragment = new URLSearchParams({ thread: MARKUP, method, search: MARKUP });
  const { page, tip, rows, text } = await open(t, name, { fragment });
  assert.equal((await tip(0.5, 0))[0], method);
  assert.deepEqual(await rows("methods", ""), [[method]]);
  assert.equal(await text("#matched"), "100% in 1 method");
  for (const part of ["#findings", "#choices", "#by-thread", "#pivot"])
    assert.ok((await text(part)).includes(MARKUP), part);
  assert.equal(reportOf(await text("#command")).profile.samples, 900);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.title(), `${name} \u2013 jfrframes`);
});

test("the policy forbids requests, and markup from strings", async (t) => {
  const { page } = await open(t, BASE);
  const policy = await page.getAttribute("meta[http-equiv=Content-Security-Policy]", "content");
  assert.match(policy, /^default-src 'none';.*require-trusted-types-for 'script'/);
  assert.doesNotMatch(policy, /unsafe-eval|data:|blob:|\*|http/);
});
