// Parses a POSIX extended regular expression, with \w, \d and \s.

/** @typedef {{kind: "character", test: (character: string) => boolean}
 *   | {kind: "start"} | {kind: "end"}
 *   | {kind: "all" | "any", items: Expression[]}
 *   | {kind: "repeat", item: Expression, least: number, most: number}} Expression */

const DEEPEST = 100;
const CLASSES = new Map(Object.entries({
  alpha: /\p{L}/u, digit: /\d/, alnum: /[\p{L}\d]/u, upper: /\p{Lu}/u, lower: /\p{Ll}/u,
  space: /\s/, blank: /[ \t]/, punct: /[!-/:-@[-`{-~]/, xdigit: /[\da-f]/i, cntrl: /\p{Cc}/u,
  print: /\P{Cc}/u, graph: /[^\p{Cc} ]/u,
}));
const ESCAPES = new Map(Object.entries({ w: /\w/, W: /\W/, d: /\d/, D: /\D/, s: /\s/, S: /\S/ }));
const REPEATS = new Map(Object.entries({ "*": [0, Infinity], "+": [1, Infinity], "?": [0, 1] }));

class Parser {
  /** @param {string} text */
  constructor(text) {
    this.rest = text;
  }

  /** @param {RegExp} pattern Anchored at the start. */
  take(pattern) {
    const found = pattern.exec(this.rest);
    this.rest = this.rest.slice(found?.[0].length ?? 0);
    return found;
  }

  /** @param {number} depth @returns {Expression} */
  alternatives(depth) {
    if (depth > DEEPEST) throw new SyntaxError("its groups are nested too deeply");
    /** @type {Expression[]} */
    const branches = [];
    do {
      const items = [];
      while (this.rest && this.rest[0] !== "|" && !(depth && this.rest[0] === ")"))
        items.push(this.repeated(this.atom(depth)));
      branches.push({ kind: "all", items });
    } while (this.take(/^\|/));
    return { kind: "any", items: branches };
  }

  /** @param {Expression} item @returns {Expression} */
  repeated(item) {
    const found = this.take(/^(?:[*+?]|\{(\d*)(,?)(\d*)\})/);
    if (!found) return item;
    const [sign, from, comma, to] = found;
    const [least, most] = REPEATS.get(sign) ?? [+from, !comma ? +from : to ? +to : Infinity];
    if (least > most || sign === "{}") throw new SyntaxError(`${sign} is not a valid count`);
    return this.repeated({ kind: "repeat", item, least, most });
  }

  /** @param {number} depth @returns {Expression} */
  atom(depth) {
    const first = this.take(/^[^]/)?.[0];
    switch (first) {
      case "^": return { kind: "start" };
      case "$": return { kind: "end" };
      case ".": return { kind: "character", test: () => true };
      case "[": return this.brackets();
      case "\\": return this.escaped();
      case "*": case "+": case "?": throw new SyntaxError(`${first} has nothing to repeat`);
      case "{": throw new SyntaxError("a { is not a valid count");
      case "(": {
        const inner = this.alternatives(depth + 1);
        if (!this.take(/^\)/)) throw new SyntaxError("a ( is not closed");
        return inner;
      }
      default: return { kind: "character", test: (character) => character === first };
    }
  }

  /** @returns {Expression} */
  escaped() {
    const next = this.take(/^[^]/)?.[0];
    if (!next) throw new SyntaxError("it ends in a \\");
    const set = ESCAPES.get(next);
    if (!set && /[a-z\d]/i.test(next)) throw new SyntaxError(`\\${next} is not supported`);
    return { kind: "character", test: (character) => set?.test(character) ?? character === next };
  }

  /** @returns {Expression} */
  brackets() {
    const isNegated = Boolean(this.take(/^\^/));
    /** @type {((character: string) => boolean)[]} */
    const tests = [];
    do {
      const found = this.take(/^(?:\[:(\w*):\]|\\([wds])|([^])(?:-([^\]]))?)/);
      if (!found) throw new SyntaxError("a [ is not closed");
      const [text, name, letter, low, high = low] = found;
      const set = CLASSES.get(name) ?? ESCAPES.get(letter);
      if (!set && !(low <= high)) throw new SyntaxError(`${text} is not a class or a range`);
      tests.push((character) => set?.test(character) ?? (character >= low && character <= high));
    } while (!this.take(/^\]/));
    return {
      kind: "character",
      test: (character) => tests.some((test) => test(character)) !== isNegated,
    };
  }
}

/** Throws a SyntaxError that says what is wrong. @param {string} text */
const parse = (text) => new Parser(text).alternatives(0);

module.exports = { parse };
