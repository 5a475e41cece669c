// One cost over all versions: a dot for each, the level as a line, and marks for the changes that it shows.
import {fill, html, svg} from '../report/dom.js';

/**
 * @typedef {import('./data.js').Change} Change
 * @typedef {import('./data.js').Verdict} Verdict
 *
 * @typedef {object} Plan
 * @property {import('../report/dom.js').Child[]} title
 * @property {number[]} costs
 * @property {number[] | null} levels
 * @property {[Change, Verdict][]} marks
 * @property {(value: number) => string} spell
 * @property {(version: number | null) => string} reading the caption for a version; null for the whole history
 * @property {number} height
 */

const PADDING = 7;

/** A flat cost is drawn flat, not stretched until its noise fills the chart. */
const LEAST_RANGE = 0.1;

/**
 * The x of a position on the axis of versions, as a share of the width.
 * @param {number} position
 * @param {number} count
 */
export function along(position, count) {
  return (position + 0.5) / count;
}

/** @param {number[]} values */
function rangeOf(values) {
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  return {low, high};
}

export class Chart {
  /**
   * @param {Plan} plan
   * @param {boolean} isExact
   */
  constructor(plan, isExact) {
    this.plan = plan;
    this.isExact = isExact;
    const {low, high} = rangeOf([...plan.costs, ...(plan.levels ?? [])]);
    const range = Math.max(high - low, Math.abs(high) * (isExact ? LEAST_RANGE / 10 : LEAST_RANGE)) || 1;
    this.y = (/** @type {number} */ value) =>
      plan.height / 2 - ((value - (low + high) / 2) / range) * (plan.height - 2 * PADDING);
    this.picture = svg('svg', {height: plan.height, 'aria-hidden': 'true'});
    this.reading = html('output', {'aria-live': 'off'}, plan.reading(null));
    const ends = Math.abs(this.y(low) - this.y(high)) < 14 ? [(low + high) / 2] : [high, low];
    this.element = html('figure', {},
      html('figcaption', {}, html('span', {class: 'title'}, ...plan.title), this.reading),
      html('div', {class: 'ends'},
        ...ends.map((end) => html('span', {style: `top: ${this.y(end)}px`}, plan.spell(end)))),
      this.picture);
    this.ends = ends;
  }

  /**
   * The line of levels. It jumps vertically at a step and for exact counts, and slopes elsewhere.
   * @param {(position: number) => number} x
   * @param {number[]} levels
   */
  levelPath(x, levels) {
    const steps = new Set(this.plan.marks.flatMap(([{kind, span}]) => (kind === 'step' ? [span[0] + 0.5] : [])));
    const points = levels.flatMap((level, i) => [
      ...(steps.has(i) || (this.isExact && i > 0) ? [[i - 0.5, levels[i - 1]], [i - 0.5, level]] : []),
      [i, level],
    ]);
    return `M${points.map(([position, value]) => `${x(position).toFixed(1)} ${this.y(value).toFixed(1)}`).join('L')}`;
  }

  /** @param {Change | null} chosen */
  draw(chosen) {
    const {costs, levels, marks, height} = this.plan;
    const width = this.picture.clientWidth;
    const x = (/** @type {number} */ position) => along(position, costs.length) * width;
    const dots = costs.map((cost, i) => `M${x(i).toFixed(1)} ${this.y(cost).toFixed(1)}h0`).join('');
    const marked = marks.map(([change, verdict]) => {
      const [from, to] = change.span.map(x);
      const name = `mark ${change.kind} ${verdict}${change === chosen ? ' chosen' : ''}`;
      return svg('rect', {class: name, x: from - 1, width: to - from + 2, height});
    });
    this.element.classList.toggle('chosen', marks.some(([change]) => change === chosen));
    fill(this.picture,
      ...marked,
      ...this.ends.map((end) => svg('line', {class: 'rule', x2: width, y1: this.y(end), y2: this.y(end)})),
      svg('path', {class: 'dots', d: dots, 'stroke-width': Math.max(2, Math.min(6, 0.55 * width / costs.length))}),
      levels && svg('path', {class: 'level', d: this.levelPath(x, levels)}));
  }

  /** @param {number | null} version */
  read(version) {
    this.reading.textContent = this.plan.reading(version);
  }
}
