// Each run's value as a dot, one line to a side, so that the reader sees the noise.
import {html, svg} from './dom.js';
import {SIDE_NAMES} from './phrases.js';
import {amount} from './quantity.js';

const LINE_HEIGHT = 16;

/**
 * Null where a side has no second run, or values are unknown.
 * @param {import('./scene.js').Scene} scene
 * @param {import('./data.js').Column | undefined} runs base first
 * @param {string} caption
 */
export function dotPlot({index, unit}, runs, caption) {
  if (!runs || runs.length === index.sides.length || runs.includes(null)) {
    return null;
  }
  const values = /** @type {number[]} */ (runs);
  const low = values.reduce((a, b) => Math.min(a, b));
  const high = values.reduce((a, b) => Math.max(a, b));
  const plot = svg('svg', {height: index.sides.length * LINE_HEIGHT, role: 'img', 'aria-label': "Each run's value"});
  const names = index.sides.map((_, side) => (index.sides.length === 1 ? 'Runs' : SIDE_NAMES[side]));
  names.forEach((name, side) => {
    const y = (side + 0.5) * LINE_HEIGHT;
    const first = side ? index.sides[0].runs : 0;
    plot.append(svg('line', {x1: 0, x2: '100%', y1: y, y2: y}));
    values.slice(first, first + index.sides[side].runs).forEach((value, run) => {
      const cx = `${high > low ? (100 * (value - low)) / (high - low) : 50}%`;
      const title = svg('title', {}, `${name} ${run + 1}: ${amount(value, unit)}`);
      plot.append(svg('circle', {class: name.toLowerCase(), cx, cy: y, r: 4}, title));
    });
  });
  const column = (/** @type {string} */ style, /** @type {string[]} */ texts) =>
    html('div', {class: style}, ...texts.map((text) => html('span', {}, text)));
  const axis = [amount(low, unit), caption, amount(high, unit)];
  return html('div', {class: 'dots'}, column('sides', names), plot, column('axis', axis));
}

/**
 * The runs as measured and then, where verdicts take the machine's speed out, as they see them.
 * @param {import('./scene.js').Scene} scene
 * @param {number} row
 * @param {import('./data.js').Scope} scope
 */
export function rowDots(scene, row, scope) {
  const {rank, comparison, self_runs: selves, total_runs: totals} = scene.metric;
  const runs = (scope === 'self' ? selves : totals)[rank[row]];
  const factors = comparison && comparison.equal_speed_factors;
  const measured = dotPlot(scene, runs, 'as measured');
  if (!runs || !factors || !measured) {
    return [measured];
  }
  return [measured, dotPlot(scene, runs.map((cost, run) => Number(cost) * Number(factors[run])), 'at equal speed')];
}
