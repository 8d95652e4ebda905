// Holds the sums that the page makes to the command's, under the same filters. Recordings may
// follow the arguments of recordings.cjs, to be tried as well.
const assert = require("node:assert/strict");
const { createHash } = require("node:crypto");
const { readFileSync, statSync, writeFileSync } = require("node:fs");
const { after, before, test } = require("node:test");
const { pathToFileURL } = require("node:url");
const { chromium } = require("playwright-core");
const { BASE, executablePath, inProject, pageOf, record, run, scenario } =
  require("./recordings.cjs");

const timeout = 200_000; // Playwright's own is too short for a busy machine
const ORDERS = inProject("samples/orders.jfr");
const PROFILER = inProject("samples/healthy-ap.jfr.zst");

let browser;
let page;
before(async () => {
  const args = ["--disable-gpu", "--disable-quic"];
  browser = await chromium.launch({ executablePath, args, timeout });
  page = await browser.newPage();
});
after(() => browser.close());

/** Opens a page with its model as `samples`, in place of its views, and describes that. */
async function openModel(...words) {
  const file = `${pageOf(...words)}.model.html`;
  const entry = 'globalThis.loading = run("/model/load.js").load();';
  writeFileSync(file, readFileSync(pageOf(...words), "utf8").replace('run("/main.js");', entry));
  await page.goto(pathToFileURL(file).href, { timeout });
  return page.evaluate(async () => {
    const { axis, threads, types, profiles } = globalThis.samples =
      (await globalThis.loading).samples;
    const described = profiles.map((profile) => ({ ...profile, fields: [...profile.fields] }));
    return { axis, threads, types, profiles: described };
  });
}

/** Runs in the page. Amounts become pairs of a count and a weight. */
function sumInPage({ profile = 0, range, threads, leafTypes, field, rest, search, withTime }) {
  const { samples } = globalThis;
  const sums = samples.select({
    profile,
    range,
    rest,
    threads: threads && new Set(threads),
    leafTypes: leafTypes && new Set(leafTypes),
    fields: field && new Map([[field.name, new Set([field.index])]]),
  });
  const pair = ({ count, weight }) => [count, weight];
  const named = (rows) => rows.map(({ name, self }) => [name, pair(self)]);
  const methods = sums.methods().filter(({ method }) => !/^\[(no stack|trunc)/.test(method.name));
  const frames = sums.frames();
  return {
    total: pair(sums.total),
    selves: named(methods.map(({ method, self }) => ({ name: method.name, self }))),
    totals: named(methods.map(({ method, total }) => ({ name: method.name, self: total }))),
    leaves: named(sums.graph(true).children().filter(({ method }) => method.name !== "[no stack]")
      .map(({ method, total }) => ({ name: method.name, self: total }))),
    frames: samples.types.map(({ id }, i) => [id, frames[i] / frames.reduce((a, b) => a + b, 0)]),
    rows: Object.fromEntries(["own-line", "thread", "pool", "work", "state", "class"]
      .map((by) => [by, named(sums.rows(by))])),
    matched: search && pair(sums.matched(samples.search(search).matches)),
    overTime: withTime && [...sums.overTime()],
  };
}

const reportOf = (...words) => JSON.parse(run("--json", "--top", "0", ...words));
const nameOf = (row) => (row.descriptor && row.class ? `${row.class}.${row.name}` : row.name);
const lineOf = (row) =>
  nameOf(row) + (row.line ? `:${row.line}` : "") + (row.callee ? ` > ${row.callee}` : "");
const nonZero = (pairs) => new Map(pairs.filter(([, [count, weight]]) => count || weight));

/** Joins overloads. */
function selvesOf(rows, keyOf = nameOf) {
  const sums = new Map();
  for (const row of rows) {
    const [count, weight] = sums.get(keyOf(row)) ?? [0, 0];
    sums.set(keyOf(row), [count + row.self, weight + row.self_weight]);
  }
  return nonZero([...sums]);
}

function optionsOf(model, { profile = 0, range, threads, leafTypes, field }) {
  const { kind } = model.profiles[profile];
  const time = (tick) => new Date(model.axis.startMs + tick * model.axis.tickMs).toISOString();
  const exactly = (text) => `^${text.replace(/[\\^$.*+?()[{|]/g, "\\$&")}$`;
  return [
    ["--profile", kind],
    range ? ["--from", time(range.from), "--to", time(range.to)] : [],
    (threads ?? []).flatMap((id) => ["--thread", exactly(model.threads[id].name)]),
    (leafTypes ?? []).flatMap((type) => ["--type", model.types[type].id]),
    field ? ["--where", `${field.name}=${exactly(field.value)}`] : [],
  ].flat();
}

async function assertSameFigures(inputs, model, filter) {
  const options = optionsOf(model, filter);
  const report = reportOf(...options, "--by", "thread", ...inputs);
  const sums = await page.evaluate(sumInPage, filter);
  const same = (found, expected, what) =>
    assert.deepEqual({ what, options, found }, { what, options, found: expected });
  same(sums.total, [report.profile.samples, report.profile.weight], "total");
  same(nonZero(sums.selves), selvesOf(report.methods), "self");
  same(nonZero(sums.leaves), selvesOf(report.methods), "reversed graph");
  const lines = report.own_lines.length ? report.own_lines : report.application_lines;
  same(nonZero(sums.rows["own-line"]), selvesOf(lines, lineOf), "lines");
  const tables = { thread: "rows", pool: "pools", work: "work", state: "states", class: "classes" };
  for (const [by, table] of Object.entries(tables))
    same(nonZero(sums.rows[by]), selvesOf(report[table]), by);

  const totals = new Map(sums.totals);
  const overloads = new Map();
  for (const row of report.methods) overloads.set(nameOf(row), overloads.has(nameOf(row)));
  for (const row of report.methods.filter((each) => !overloads.get(nameOf(each))))
    same(totals.get(nameOf(row)), [row.total, row.total_weight], nameOf(row));
  for (const { id, frames_share: share } of report.frame_types)
    assert.ok(Math.abs((new Map(sums.frames).get(id) || 0) - share) < 1e-6, `${options}: ${id}`);
  return sums;
}

/** Whole numbers below a bound, the same in every run. */
function seeded(seed) {
  return (bound) => (seed = (seed * 48271) % 0x7fffffff) % bound;
}

/** Filters that keep some samples: each starts from what the profile has. */
async function filtersOf(model, profile, random) {
  const { rows, overTime } = await page.evaluate(sumInPage, { profile, withTime: true });
  const pick = (items) => items[random(items.length)];
  const busy = [...overTime.keys()].filter((tick) => overTime[tick]);
  const range = () => {
    const [from, last] = [pick(busy) ?? 0, pick(busy) ?? 0].sort((a, b) => a - b);
    return { from, to: last + 1 };
  };
  const thread = () => model.threads.map(({ name }) => name).indexOf(pick(rows.thread)[0]);
  const tick = range().from;
  // `--type` of a kind also takes the other types of that kind.
  const types = [...model.types.keys()].filter((i) =>
    model.types.every(({ kind }, j) => j === i || kind !== model.types[i].id));
  const fields = model.profiles[profile].fields.map(([name, values]) => {
    const index = random(values.length);
    return { name, index, value: values[index] };
  });
  return [
    {},
    { range: range() },
    { range: { from: tick, to: tick + 1 } },
    { range: range(), threads: [thread(), thread()] },
    { range: range(), leafTypes: [pick(types), 1], field: fields.at(-1) },
    ...fields.slice(0, -1).map((field) => ({ range: range(), field })),
  ].map((filter) => ({ profile, ...filter }));
}

const RECORDINGS = [
  [ORDERS],
  [PROFILER],
  [scenario("deep-stacks")],
  [scenario("shop/lock-contention"), scenario("shop/pool-exhausted")],
  [ORDERS, BASE], // years apart
  ...process.argv.slice(6).map((path) => [path]),
];

for (const inputs of RECORDINGS) {
  test(`every profile of ${inputs} has the command's figures`, async () => {
    const model = await openModel(...inputs);
    const recorded = reportOf(...inputs).measures.filter(({ samples }) => samples);
    assert.deepEqual(model.profiles.map(({ kind }) => kind), recorded.map(({ kind }) => kind));
    const random = seeded(1);
    for (const profile of model.profiles.keys())
      for (const filter of await filtersOf(model, profile, random))
        await assertSameFigures(inputs, model, filter);
  });
}

test("a small recording has ticks of 20 ms, and a page under 300 KB", async () => {
  assert.equal((await openModel(ORDERS)).axis.tickMs, 20);
  assert.ok(statSync(pageOf(ORDERS)).size < 300_000);
});

test("the weight of a tick is that of its range, and the rest is all the others", async () => {
  const { profiles } = await openModel(ORDERS);
  for (const profile of profiles.keys()) {
    const all = await page.evaluate(sumInPage, { profile, withTime: true });
    for (const range of [{ from: 40, to: 41 }, { from: 77, to: 203 }]) {
      const [, weight] = (await page.evaluate(sumInPage, { profile, range })).total;
      const [, rest] = (await page.evaluate(sumInPage, { profile, range, rest: true })).total;
      const ticks = all.overTime.slice(range.from, range.to).reduce((a, b) => a + b);
      assert.ok(Math.abs(ticks - weight) <= 1e-6 * weight, `${ticks} is not ${weight}`);
      assert.equal(weight + rest, all.total[1]);
    }
  }
});

test("a saved profile has the time of its buckets", async () => {
  run(ORDERS, "-o", "orders.jfrp");
  const model = await openModel("orders.jfrp");
  assert.equal(model.axis.tickMs, 1000);
  for (const profile of model.profiles.keys()) {
    const filter = { profile, range: { from: 2, to: 5 } };
    const { total } = await page.evaluate(sumInPage, filter);
    assert.equal(total[1], reportOf(...optionsOf(model, filter), ORDERS).profile.weight);
  }
  for (const name of ["version-1-cpu", "version-1-wall"]) {
    const file = inProject(`tests/saved/${name}.jfrp`);
    const old = await openModel(file);
    const { overTime, total } = await assertSameFigures([file], old, { withTime: true });
    assert.equal(overTime.reduce((a, b) => a + b), total[1]);
  }
});

test("a search matches what --include keeps", async () => {
  const model = await openModel(ORDERS);
  const expressions = [
    "com.example.shop.", "^java\\.util\\.[A-Z][a-z]+Map\\.", "(Pricing|TaxRules)\\.[^b]", "Of$",
    "String(Latin1)?\\.[[:lower:]]{5,6}$", "Order\\w*\\.(\\w+\\.?)+e$", "(\\w+\\.?)+Foo",
    "T(a*)*(x|)R", "[]$]Lambda", "^(.{3,4}\\.){2}[A-M]",
  ];
  for (const search of expressions) {
    for (const filter of [{}, { profile: 2, range: { from: 31, to: 222 } }]) {
      const { matched } = await page.evaluate(sumInPage, { ...filter, search });
      const { profile } = reportOf(...optionsOf(model, filter), "--include", search, ORDERS);
      assert.deepEqual([search, matched], [search, [profile.samples, profile.weight]]);
    }
  }
});

const found = (query) => page.evaluate((text) => {
  const { matches, error } = globalThis.samples.search(text);
  return error ?? globalThis.samples.methods.filter(({ id }) => matches[id]).map((m) => m.name);
}, query);

test("a search takes names as they are printed, and explains a bad expression", async () => {
  const inner = "com.shop.orders.Cart$Line.total";
  const plain = "com.shop.orders.Cart.total";
  await openModel(record("names.jfr", [[1, 0, "main", plain, inner, `${plain}Tax`]]));
  const queries = {
    [` ${inner} `]: [inner],
    "cart$line": [inner],
    "c.s.orders.Cart.total": [plain],
    "Cart.total()": [plain],
    "Cart.total(int, String)": [plain],
    "Cart.total(ILjava/lang/String;)V": [plain],
    "c.s.o.Cart.total:31 > Pool.get from Shop.order:12": [plain],
    "Cart$L\u2026.total": [inner],
    "totaltax": [`${plain}Tax`],
    "TotalTax": [],
  };
  for (const [query, names] of Object.entries(queries))
    assert.deepEqual([query, await found(query)], [query, names]);
  for (const query of ["(a", "[a", "*a", "a{2,1}", "a\\", "[z-a]", "(a{999}){999}"])
    assert.match(await found(query), /not a valid regular expression/, query);
});

test("callers and callees count each sample once", async () => {
  await openModel(record("calls.jfr", [
    [1, 0, "main", "A.a", "A.m", "A.x", "A.m", "A.y"],
    [2, 0, "main", "A.b", "A.m[Interpreted]", "A.x"],
    [4, 0, "main", "A.b", "A.m"],
    [8, 0, "main", "A.b"],
  ]));
  const graphs = await page.evaluate(() => {
    const sums = globalThis.samples.select({ profile: 0 });
    const method = globalThis.samples.methods.find(({ name }) => name === "A.m");
    const spell = (box) => `${box.method?.methodName ?? ""}${box.total.count}/${box.self.count}` +
      (box.children().length ? `(${box.children().map(spell).join(" ")})` : "");
    const around = ["callees", "callers"].map((side) => sums.around(method, side));
    return [...around, sums.graph(false), sums.graph(true)].map(spell);
  });
  assert.deepEqual(graphs, [
    "m7/4(x3/2(m1/0(y1/1)))",
    "m7/0(b6/6 a1/1)",
    "15/0(b14/8(m6/4(x2/2)) a1/0(m1/0(x1/0(m1/0(y1/1)))))",
    "15/0(b8/8 m4/0(b4/4) x2/0(m2/0(b2/2)) y1/0(m1/0(x1/0(m1/0(a1/1)))))",
  ]);
});

test("past its budget a page is thinned, and its shares stay right", async () => {
  const ROWS = 8000;
  const noise = (i) => createHash("shake256", { outputLength: 1800 }).update(`${i}`).digest("hex");
  // Threads and times take turns in the order of the tree, which picks at even steps would follow.
  const rows = Array.from({ length: ROWS }, (_, i) => [
    i % 10 ? 1 : 3, 1000 * (i % 4), `worker-${i % 2}`,
    `App.part${Math.floor((5 * i) / ROWS)}`, `App.m${ROWS + i}${noise(i)}`,
  ]);
  const file = record("large.jfr", rows);
  const model = await openModel(file);
  assert.ok(statSync(pageOf(file)).size <= 16 << 20);
  assert.ok(model.profiles[0].thinned && model.profiles[0].keptShare < 0.9);
  const countOf = (kept) => rows.filter(kept).reduce((sum, [count]) => sum + count, 0);
  const estimates = await page.evaluate(() => {
    const { samples } = globalThis;
    const select = (filter) => samples.select({ profile: 0, ...filter });
    const parts = [{}, { threads: new Set([1]) }, { range: { from: 0, to: 50 } }];
    const branch = select({}).matched(samples.search("part3").matches);
    return [...parts.map((filter) => select(filter).total), branch].map(({ count }) => count);
  });
  const truths = [() => true, (row) => row[2] === "worker-1", (row) => !row[1],
    (row) => row[3] === "App.part3"].map(countOf);
  truths.forEach((truth, i) => assert.ok(Math.abs(estimates[i] - truth) < 4 * Math.sqrt(2 * truth),
    `${estimates[i]} is far from ${truth}`));
});
