// The call tree as the page holds it, from which graphs/walks.js makes every graph. Its nodes are called stacks here.
import {difference} from '../data.js';

/**
 * A stack has four widths, called extents: its cost on each side, its rises and its falls. See src/compare/flames.h.
 */
export const BASE = 0;
export const HEAD = 1;
export const GAIN = 2;
export const LOSS = 3;

/**
 * The width that a cost on each side adds to an extent.
 * @param {number} extent
 * @param {number} base
 * @param {number} head
 * @param {number} drift
 */
export function widthOf(extent, base, head, drift) {
  if (extent <= HEAD) {
    return Math.abs(extent === BASE ? base : head);
  }
  const change = head / drift - base;
  const isChange = Math.abs(change) > 1e-11 * Math.abs(base) || difference([base, head / drift]) !== 0;
  return isChange ? Math.max(0, extent === GAIN ? change : -change) : 0;
}

/** @param {number[]} depths in preorder */
function parentsOf(depths) {
  const latest = [0];
  return Int32Array.from(depths, (depth, stack) => {
    latest[depth] = stack;
    return depth ? latest[depth - 1] : 0;
  });
}

export class Tree {
  /**
   * @param {import('../data.js').TreeBlock} block
   * @param {number} drift
   */
  constructor(block, drift) {
    const size = block.id.length;
    this.block = block;
    this.drift = drift;
    this.ids = block.id;
    this.parents = block.parent || parentsOf(block.depth || []);
    this.selves = block.self;
    /** 0 means none, which is safe since the root is never a child. */
    this.firstChildren = new Int32Array(size);
    this.nextSiblings = new Int32Array(size);
    for (let stack = size - 1; stack > 0; stack--) {
      this.nextSiblings[stack] = this.firstChildren[this.parents[stack]];
      this.firstChildren[this.parents[stack]] = stack;
    }
    const ending = block.self.map((self, side) =>
      (block.pruned.length ? block.pruned[side].map((cost, stack) => cost + self[stack]) : self));
    const [base, head = base] = ending;
    this.hasNegativeCosts = ending.some((costs) => Array.prototype.some.call(costs, (cost) => cost < 0));
    this.totals = ending.map((costs) => this.addUp((stack) => costs[stack]));
    this.widths = (ending.length === 1 ? [BASE] : [BASE, HEAD, GAIN, LOSS]).map((extent) =>
      (extent <= HEAD && !this.hasNegativeCosts
        ? this.totals[extent]
        : this.addUp((stack) => widthOf(extent, base[stack], head[stack], drift))));
    /** The costlier side's width. A change's colour depends on its share of this. */
    this.runSize = Math.max(...this.totals.map((_, side) => this.widths[side][0]));
  }

  /**
   * By stack: its own value and those of all stacks below it.
   * @param {(stack: number) => number} ownValue
   */
  addUp(ownValue) {
    const sums = new Float64Array(this.ids.length);
    for (let stack = sums.length - 1; stack > 0; stack--) {
      sums[stack] += ownValue(stack);
      sums[this.parents[stack]] += sums[stack];
    }
    sums[0] += ownValue(0);
    return sums;
  }

  /**
   * By stack: 1 if one of its callers is a wanted function.
   * @param {(id: number) => boolean} isWanted
   */
  calledFrom(isWanted) {
    const {ids, parents} = this;
    const isBelow = new Uint8Array(ids.length);
    for (let stack = 1; stack < ids.length; stack++) {
      const parent = parents[stack];
      isBelow[stack] = isBelow[parent] || Number(parent > 0 && isWanted(ids[parent]));
    }
    return isBelow;
  }

  /**
   * The stacks that end in a wanted function and have no wanted caller, so that each cost counts once.
   * @param {(id: number) => boolean} isWanted
   */
  outermost(isWanted) {
    const {ids, firstChildren, nextSiblings} = this;
    const found = [];
    for (const pending = [0]; pending.length; ) {
      for (let stack = firstChildren[Number(pending.pop())]; stack; stack = nextSiblings[stack]) {
        if (isWanted(ids[stack])) {
          found.push(stack);
        } else if (firstChildren[stack]) {
          pending.push(stack);
        }
      }
    }
    return found;
  }
}
