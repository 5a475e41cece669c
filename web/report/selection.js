// The figures of one choice of metric and samples, by function. Every section reads them here, so they agree.
import {difference, figureAt, figuresAt} from './data.js';
import {Tree} from './graphs/tree.js';

/**
 * @typedef {import('./data.js').Scope} Scope
 * @typedef {import('./data.js').Figure} Figure
 */

export class Selection {
  /**
   * @param {import('./data.js').SelectionBlock} block
   * @param {number} metric
   * @param {number[]} runCounts by side
   */
  constructor(block, metric, runCounts) {
    this.block = block;
    this.runCounts = runCounts;
    this.totals = block.totals[metric];
    this.comparison = block.comparison || null;
    this.ids = block.rows.id;
    this.rows = new Map(this.ids.map((id, row) => [id, row]));
    this.tree = new Tree(block.tree, this.comparison ? this.comparison.drift : 1);
  }

  /** @param {number} id */
  has(id) {
    return this.rows.has(id);
  }

  /** @param {number} id */
  rowOf(id) {
    return this.rows.get(id) ?? -1;
  }

  /**
   * By side, as measured.
   * @param {number} id
   * @param {Scope | 'calls'} scope
   */
  figures(id, scope) {
    return figuresAt(this.block.rows.sides, scope, this.rowOf(id));
  }

  /**
   * The estimated change on which the verdict is based. If there can be no verdict, the raw change.
   * @param {number} id
   * @param {Scope | 'calls'} scope
   * @returns {Figure}
   */
  change(id, scope) {
    const estimate = scope === 'calls' || !this.comparison ? null : this.comparison[scope].estimate;
    return estimate ? figureAt(estimate, this.rowOf(id)) : difference(this.figures(id, scope));
  }

  /**
   * The ends of that estimate's 95% interval, if the runs give it any width.
   * @param {number} id
   * @param {Scope} scope
   */
  interval(id, scope) {
    const margin = this.comparison && figureAt(this.comparison[scope].margin, this.rowOf(id));
    const estimate = Number(this.change(id, scope));
    return margin ? [estimate - margin, estimate + margin] : null;
  }

  /**
   * @param {number} id
   * @param {Scope} scope
   * @returns {import('./data.js').Verdict}
   */
  verdict(id, scope) {
    return (this.comparison && this.comparison[scope].verdict[this.rowOf(id)]) || 'no-evidence';
  }

  /** @param {number} id */
  formerName(id) {
    return this.block.rows.former_name[this.rowOf(id)] || '';
  }

  /**
   * As pd_flames_tag in src/compare/flames.h.
   * @param {number} id
   */
  tag(id) {
    if (this.formerName(id)) {
      return 'renamed';
    }
    const presence = this.block.rows.presence[this.rowOf(id)];
    const word = presence === 'added' ? 'new' : presence === 'removed' ? 'gone' : '';
    return this.verdict(id, 'total') === 'moved' ? 'moved' : word;
  }

  /**
   * The functions between which this one's self cost moved, or else itself alone.
   * @param {number} id
   */
  movedTogether(id) {
    const moves = this.comparison && this.verdict(id, 'self') === 'moved' ? this.comparison.moves : [];
    return moves.map(({from, to}) => [...from, ...to]).find((ids) => ids.includes(id)) || [id];
  }

  /**
   * By run, base first: these functions' costs, added up. Null if the page does not hold them.
   * @param {number[]} ids
   * @param {Scope} scope
   */
  runs(ids, scope) {
    const columns = ids.map((id) => this.block.runs[scope][this.rowOf(id)] || []);
    const isKnown = columns.every((column) => column.length > 0 && !column.includes(null));
    return isKnown ? columns[0].map((_, run) => columns.reduce((sum, column) => sum + Number(column[run]), 0)) : null;
  }
}
