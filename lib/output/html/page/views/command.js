// The command line that gives the figures of a view.
const { literal } = require("./names.js");
const { instant } = require("./words.js");

const MOST_NAMES = 8;
const OTHER_VALUES = "[other]";

/** @param {string} word */
const quoted = (word) =>
  /^[\w%+,./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** @param {string} name */
const exactly = (name) => `^${literal(name)}$`;

/** One pattern if its numbers tell the pool's threads from all others, or else one for each.
 * @param {string} pool @param {Thread[]} threads */
function poolPatterns(pool, threads) {
  const isExact = threads.every((thread) =>
    (thread.pool === pool) === (thread.name.replace(/\d+/g, "#") === pool));
  const names = new Set(threads.filter((thread) => thread.pool === pool).map(({ name }) => name));
  return isExact && !names.has(pool)
    ? [exactly(pool).replaceAll("#", "[0-9]+")]
    : [...names].map(exactly);
}

/** The search forgives case and reads printed names, and `--include` does not.
 * @param {string} query @param {Matches} matches @param {Method[]} methods */
function searchPatterns(query, matches, methods) {
  if (methods.every(({ id, name }) => name.includes(query) === Boolean(matches[id])))
    return [literal(query)];
  const names = methods.filter(({ id }) => matches[id]).map(({ name }) => exactly(name));
  return names.length <= MOST_NAMES ? names : [query];
}

/** `lacks` names the choices that the command can't be given.
 * @param {Source} source @param {View} view @param {Matches | undefined} matches */
function commandFor({ samples, threads, clock, command }, view, matches) {
  const words = [view.kind === "event" || view.kind === "duration"
    ? `--event ${quoted(command.event)}`
    : `--profile ${view.kind}`, ...samples[0].options.map(quoted), command.filters];
  /** @type {string[]} */
  const lacks = [];
  /** @param {string} name @param {string} option @param {string[]} values */
  const add = (name, option, values) => {
    if (!values.length) return;
    // To repeat a filter of the report itself would widen it.
    const filter = option === "--where" ? `${option} '?${name}=` : `${option} `;
    if (new RegExp(filter).test(command.filters)) lacks.push(name);
    else words.push(values.map((value) => `${option} ${quoted(value)}`).join(" "));
  };
  if (view.range && clock)
    words.push(`--from ${instant(clock.msOf(view.range.from))}`,
      `--to ${instant(clock.msOf(view.range.to))}`);
  for (const [key, values] of view.chosen)
    if (key === "pool") add(key, "--thread", values.flatMap((pool) => poolPatterns(pool, threads)));
    else if (key === "thread") add(key, "--thread", values.map(exactly));
    else if (key === "type" || key === "state") add(key, `--${key}`, values);
    else if (values.includes(OTHER_VALUES)) lacks.push(key);
    else add(key, "--where", values.map((value) => `${key}=${exactly(value)}`));
  if (view.method) add("method", "--include", [exactly(view.method.name)]);
  else if (matches)
    add("search", "--include", searchPatterns(view.search.trim(), matches, samples[0].methods));
  const inputs = command.inputs.map((name) => quoted(/^-./.test(name) ? `./${name}` : name));
  return { line: [command.name, ...words, ...inputs].filter(Boolean).join(" "), lacks };
}

module.exports = { commandFor };
