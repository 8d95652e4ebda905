// Matches an expression in linear time, where a browser's own matcher can take forever. It follows
// all ways through an automaton at once, and remembers the sets of steps that it has met.

/** @typedef {import("./expression.js").Expression} Expression */
/** @typedef {{kind: string, next: number[], test?: (character: string) => boolean}} Step */
/** @typedef {{steps: number[], isMatch: boolean, after: State[], matchesAtEnd?: boolean}} State */

const MOST_STEPS = 2000;
const MOST_WORK = 2_000_000; // in steps, while new states are worked out
const MATCH = 0;

class Matcher {
  /** Throws a SyntaxError if the expression is too large. @param {Expression} expression */
  constructor(expression) {
    /** @type {Step[]} */
    this.steps = [{ kind: "match", next: [] }];
    this.entry = this.compile(expression, MATCH);
    /** @type {Map<string, State>} */
    this.states = new Map();
    this.work = 0;
    this.first = this.state(this.reach([this.entry], "start"));
  }

  /** @param {Step} step */
  add(step) {
    if (this.steps.length > MOST_STEPS) throw new SyntaxError("it is too large");
    return this.steps.push(step) - 1;
  }

  /** Returns the step that matches an expression and goes on to `next`.
   * @param {Expression} expression @param {number} next @returns {number} */
  compile(expression, next) {
    switch (expression.kind) {
      case "all":
        return expression.items.reduceRight((after, item) => this.compile(item, after), next);
      case "any":
        return this.add({ kind: "fork", next: expression.items.map((e) => this.compile(e, next)) });
      case "repeat": {
        const { item, least, most } = expression;
        let entry = next;
        if (most === Infinity) {
          entry = this.add({ kind: "fork", next: [next] });
          this.steps[entry].next.push(this.compile(item, entry));
        }
        for (let times = most === Infinity ? least : most; times > 0; times--) {
          const ways = [this.compile(item, entry), ...(times > least ? [next] : [])];
          entry = this.add({ kind: "fork", next: ways });
        }
        return entry;
      }
      default:
        return this.add({ ...expression, next: [next] });
    }
  }

  /** The steps that can be reached without a character.
   * @param {number[]} from @param {string[]} anchors Those that hold here. */
  reach(from, ...anchors) {
    const reached = new Set(from);
    for (const index of reached) {
      const { kind, next } = this.steps[index];
      if (kind === "fork" || anchors.includes(kind)) for (const step of next) reached.add(step);
    }
    if ((this.work += reached.size) > MOST_WORK) throw new SyntaxError("it is too complex");
    return [...reached].filter((index) => this.steps[index].kind !== "fork").sort((a, b) => a - b);
  }

  /** @param {number[]} steps */
  state(steps) {
    const key = steps.join();
    const state = this.states.get(key) ?? { steps, isMatch: steps[0] === MATCH, after: [] };
    this.states.set(key, state);
    return state;
  }

  /** @param {State} state @param {string} character */
  advance(state, character) {
    const taken = state.steps.map((index) => this.steps[index]).filter((s) => s.test?.(character));
    return this.state(this.reach([this.entry, ...taken.flatMap(({ next }) => next)]));
  }

  /** Whether it matches anywhere. Throws a SyntaxError if that is too much work.
   * @param {string} text */
  test(text) {
    let state = this.first;
    for (let at = 0; at < text.length && !state.isMatch; at++)
      state = state.after[text.charCodeAt(at)] ??= this.advance(state, text[at]);
    return (state.matchesAtEnd ??= this.reach(state.steps, "end")[0] === MATCH);
  }
}

module.exports = { Matcher };
