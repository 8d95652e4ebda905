// The prefix tree of ../../tree.h. Nodes are numbered depth first from the root, which is 0, and
// stacks in the same order. So a branch is a range of nodes, and has a range of the stacks.
const { readNumbers } = require("./columns.js");

const NO_STACK = "[no stack]";
/** Frames that stand for those that a stack lacks. */
const MARKS = [NO_STACK, "[truncated]"];

class Tree {
  /** @param {Record<keyof TreeColumns, import("./columns.js").Numbers>} columns
   * @param {Method[]} methods @param {number} typeCount */
  constructor(columns, methods, typeCount) {
    const added = columns.added.rest();
    const size = added.reduce((sum, frames) => sum + frames, 1);
    this.methods = methods;
    this.typeCount = typeCount;
    this.size = size;
    this.method = new Uint32Array(size);
    this.type = new Uint8Array(size);
    this.parent = new Uint32Array(size);
    /** The node after a node's branch. */
    this.end = new Uint32Array(size);
    /** The first stack that ends in a node or after it. */
    this.firstStack = new Uint32Array(size + 1);
    /** Whether a node's method is not among its callers. */
    this.isOutermost = new Uint8Array(size);
    /** By method. */
    this.isMark = Uint8Array.from(methods, ({ name }) => +MARKS.includes(name));
    /** By stack and then type, without marks. */
    this.frameCounts = new Uint32Array(added.length * typeCount);
    /** By stack. */
    this.leaf = new Uint32Array(added.length);
    this.grow(columns, added);
    this.leafType = new Uint8Array(this.leaf.map((node) => this.type[node]));
    /** By method, for any use that leaves it zero. */
    this.scratch = new Uint32Array(methods.length);
    /** The stack of the samples that have none, which sorts first; or -1. */
    this.stackless = size > 1 && methods[this.method[1]].name === NO_STACK ? 0 : -1;
  }

  /** @param {Record<keyof TreeColumns, import("./columns.js").Numbers>} columns
   * @param {Uint32Array} added */
  grow({ dropped, calls, methods, types }, added) {
    const { method, type, parent, end, firstStack, isOutermost, leaf, typeCount } = this;
    const { isMark, frameCounts } = this;
    const openOfType = new Uint32Array(typeCount);
    const open = new Uint32Array(this.methods.length);
    const rootFrame = this.methods.length * typeCount;
    /** @type {number[][]} By frame, which is a method and a type. */
    const callees = new Array(rootFrame + 1).fill(null);
    let top = 0;
    let node = 1;
    for (let stack = 0; stack < added.length; stack++) {
      for (let left = dropped.next(); left; left--, top = parent[top]) {
        open[method[top]]--;
        openOfType[type[top]] -= 1 - isMark[method[top]];
        end[top] = node;
      }
      for (let left = added[stack]; left; left--, top = node++) {
        const known = (callees[top ? method[top] * typeCount + type[top] : rootFrame] ??= []);
        const call = calls.next() || known.push(methods.next() * typeCount + types.next());
        method[node] = known[call - 1] / typeCount;
        type[node] = known[call - 1] % typeCount;
        parent[node] = top;
        firstStack[node] = stack;
        isOutermost[node] = open[method[node]]++ ? 0 : 1;
        openOfType[type[node]] += 1 - isMark[method[node]];
      }
      leaf[stack] = top;
      frameCounts.set(openOfType, stack * typeCount);
    }
    for (; top; top = parent[top]) end[top] = node;
    end[0] = node;
    firstStack[node] = added.length;
  }

  /** The nodes of a method that it does not call itself. @param {number} id */
  outermost(id) {
    const { method, end, size } = this;
    const nodes = [];
    for (let node = 1; node < size; node = method[node] === id ? end[node] : node + 1)
      if (method[node] === id) nodes.push(node);
    return nodes;
  }
}

/** @param {TreeColumns} packed @param {Method[]} methods @param {number} typeCount */
async function readTree(packed, methods, typeCount) {
  const columns = await readNumbers(packed, ["dropped", "added", "calls", "methods", "types"]);
  return new Tree(columns, methods, typeCount);
}

module.exports = { Tree, readTree };
