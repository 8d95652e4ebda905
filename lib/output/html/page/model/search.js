// Finds methods by a regular expression, as `--include` does, or else by a name that was printed.
const { parse } = require("./expression.js");
const { Matcher } = require("./matcher.js");

const LONGEST_QUERY = 2000;

/** Whether a name may have been printed so: without its package, with initials for some of that,
 * or with an ellipsis. @param {string} printed @param {string} name */
function isShortFor(printed, name) {
  const [head, tail] = printed.split("\u2026");
  if (tail !== undefined) return name.endsWith(tail) && name.slice(0, -tail.length).includes(head);
  if (!name.endsWith(printed.slice(printed.lastIndexOf(".") + 1))) return false;
  const parts = printed.split(".");
  const whole = name.split(/[./]/).slice(-parts.length);
  return name === printed || parts.every((part, index) =>
    part === whole[index] || (index < parts.length - 2 && part === whole[index]?.[0]));
}

/** The name in a row such as `a.b.C.run(int, String):12 > Library.call`. @param {string} row */
const nameIn = (row) => row.split(/ > | from /)[0].replace(/:\d+$/, "").replace(/ ?\(.*/, "");

/** @param {string} text @param {Method[]} methods @param {Uint8Array} isMark
 * @returns {ReturnType<Samples["search"]>} */
function search(text, methods, isMark) {
  const query = text.trim();
  if (query.length > LONGEST_QUERY) return { error: "The search is too long." };
  const hasCapital = /\p{Lu}/u.test(query.replace(/\\./g, ""));
  /** @param {(name: string) => boolean} test */
  const find = (test, withMarks = false) => {
    const matches = Uint8Array.from(methods, ({ id, name }) =>
      +((withMarks || !isMark[id]) && test(hasCapital ? name : name.toLowerCase())));
    const count = matches.reduce((sum, flag) => sum + flag, 0);
    return count ? { matches, count } : null;
  };
  const nothing = { matches: new Uint8Array(methods.length), count: 0 };
  if (!query) return nothing;

  const name = nameIn(query);
  const asPrinted = () => name ? find((each) => isShortFor(name, each)) : null;
  // As expressions, `[unknown]` and `A.get()` would match too much.
  const exact = (/[[(*+?|]/.test(query) && find((each) => each === query, true)) ||
    (query.endsWith("()") && asPrinted());
  if (exact) return exact;
  const asText = () => find((each) => each.includes(query)) ?? asPrinted();
  try {
    const matcher = new Matcher(parse(query));
    return find((each) => matcher.test(each)) ?? asText() ?? nothing;
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    return asText() ?? { error: `This is not a valid regular expression: ${error.message}.` };
  }
}

module.exports = { search };
