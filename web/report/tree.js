// A tree of boxes, with the links that its packed form leaves out.
import {difference} from './data.js';

/** The widths of a node; see src/compare/flames.h. */
export const BASE = 0;
export const HEAD = 1;
export const GAIN = 2;
export const LOSS = 3;

export class Tree {
  /** @param {import('./data.js').BoxesBlock} block */
  constructor(block) {
    this.block = block;
    this.size = block.row.length;
    this.widths = block.width.map((column, extent) => column || block.total[extent]);
    this.colors = block.color.map((column) => /** @type {number[]} */ (column || block.color[BASE]));
    this.parents = new Int32Array(this.size);
    /** A node's descendants are the nodes after it and before its end. */
    this.ends = new Int32Array(this.size).fill(this.size);
    for (let node = 1; node < this.size; node++) {
      let open = node - 1;
      for (; block.depth[open] >= block.depth[node]; open = this.parents[open]) {
        this.ends[open] = node;
      }
      this.parents[node] = open;
    }
  }

  /**
   * As pd_flames_change in src/compare/flames.h.
   * @param {number} node
   */
  changeOf(node) {
    const {total: [base, head = base], drift} = this.block;
    return Number(difference([base[node], head[node] / (node ? drift : 1)]));
  }

  /**
   * The nodes from the root to this one.
   * @param {number} node
   */
  pathTo(node) {
    const path = [node];
    for (let at = node; at > 0; at = this.parents[at]) {
      path.push(this.parents[at]);
    }
    return path.reverse();
  }

  /**
   * The node that comes closest to one of another tree.
   * @param {Tree} other
   * @param {number} node
   */
  counterpartOf(other, node) {
    let found = 0;
    for (const step of other.pathTo(node).slice(1)) {
      let child = found + 1;
      while (child < this.ends[found] && this.block.row[child] !== other.block.row[step]) {
        child = this.ends[child];
      }
      if (child >= this.ends[found]) {
        break;
      }
      found = child;
    }
    return found;
  }

  /**
   * The row's box that changed most, or else its widest; 0 if it has none.
   * @param {number} row
   */
  mainBoxOf(row) {
    const [base] = this.widths;
    const changeOf = (/** @type {number} */ node) => Math.abs(this.changeOf(node));
    let best = 0;
    this.block.row.forEach((own, node) => {
      if (own === row && (!best || (changeOf(node) - changeOf(best) || base[node] - base[best]) > 0)) {
        best = node;
      }
    });
    return best;
  }

  /**
   * The width of the stacks through any matching row.
   * @param {boolean[]} matches by row
   * @param {number} extent
   */
  widthThrough(matches, extent) {
    let width = 0;
    for (let node = 1; node < this.size; ) {
      const isMatch = matches[this.block.row[node]];
      width += isMatch ? this.widths[extent][node] : 0;
      node = isMatch ? this.ends[node] : node + 1;
    }
    return width;
  }
}
