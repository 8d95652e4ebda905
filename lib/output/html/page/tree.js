// A call tree, unpacked from the form that ../flame.h describes. Box 0 is the root, and every box
// comes after its parent. Figures come in pairs: one for each profile of a diff.
import { ratio } from "./words.js";

export class Tree {
  /** @param {Flame} flame @param {PackedTree} packed */
  constructor(flame, { boxes, merged_ppm }) {
    this.flame = flame;
    this.packed = boxes;
    this.mergedBelow = merged_ppm / 1e6;
    /** @type {number[]} Where each box is in `packed`. */
    this.starts = [];
    for (let at = 0; at < boxes.length; at += 3 + 2 * boxes[at + 2]) this.starts.push(at);
    this.count = this.starts.length;
    this.levels = new Uint32Array(this.count);
    /** @type {number[][]} */
    this.childLists = [];
    /** @type {Set<number>} Boxes whose children are in order. */
    this.sorted = new Set();
    for (let box = 1; box < this.count; box++) {
      this.levels[box] = this.levels[this.parent(box)] + 1;
      (this.childLists[this.parent(box)] ??= []).push(box);
    }
    this.totals = [new Float64Array(this.count), new Float64Array(this.count)];
    this.selves = [new Float64Array(this.count), new Float64Array(this.count)];
    /** @type {Set<number>} */
    this.leafTypes = new Set();
    this.keep(this.leafTypes);
    this.wholes = this.totals.map((totals) => totals[0]);
  }

  /** @param {number} box */
  parent(box) {
    return box - this.packed[this.starts[box]];
  }

  /** @param {number} box */
  nameNumber(box) {
    return this.packed[this.starts[box] + 1];
  }

  /** @param {number} box */
  name(box) {
    return this.flame.names[this.nameNumber(box)];
  }

  /** By name, so that a method is in the same place in every report. @param {number} box */
  children(box) {
    const children = this.childLists[box] ?? [];
    if (children.length > 1 && !this.sorted.has(box)) {
      children.sort((a, b) => (this.name(a) < this.name(b) ? -1 : 1));
      this.sorted.add(box);
    }
    return children;
  }

  /** Visits the parts of a box that pass the filter.
   * @param {number} box
   * @param {(weight: number, side: number, type: number, endsHere: boolean) => void} visit */
  eachPart(box, visit) {
    const { packed, leafTypes } = this;
    const { types, unit } = this.flame;
    const first = this.starts[box] + 3;
    for (let at = first; at < first + 2 * packed[first - 1]; at += 2) {
      const key = packed[at];
      if (leafTypes.size && !leafTypes.has(Math.floor(key / types) % types)) continue;
      const group = Math.floor(key / types / types);
      visit(packed[at + 1] * unit, group >> 1, key % types, group % 2 === 1);
    }
  }

  /** Counts only samples whose leaf has one of these types, or all if there is none.
   * @param {Set<number>} leafTypes */
  keep(leafTypes) {
    this.leafTypes = leafTypes;
    for (const figures of [...this.totals, ...this.selves]) figures.fill(0);
    for (let box = 0; box < this.count; box++) {
      this.eachPart(box, (weight, side, _type, endsHere) => {
        this.totals[side][box] += weight;
        if (endsHere) this.selves[side][box] += weight;
      });
    }
  }

  /** The share of the whole profile, filtered or not. @param {number} box @param {number} side */
  share(box, side) {
    return ratio(this.totals[side][box], this.wholes[side]);
  }

  /** The share of each type among a box's frames. @param {number} box @param {number} side */
  mix(box, side) {
    /** @type {number[]} */
    const shares = new Array(this.flame.types).fill(0);
    this.eachPart(box, (weight, partSide, type) => {
      if (partSide === side) shares[type] += weight / this.totals[side][box];
    });
    return shares;
  }

  /** The share of samples that pass through a matching name, each counted once.
   * @param {boolean[]} matches @param {number} side */
  matchedShare(matches, side) {
    const counted = new Uint8Array(this.count);
    let weight = 0;
    for (let box = 1; box < this.count; box++) {
      counted[box] = counted[this.parent(box)];
      if (!counted[box] && matches[this.nameNumber(box)]) {
        counted[box] = 1;
        weight += this.totals[side][box];
      }
    }
    return ratio(weight, this.wholes[side]);
  }
}
