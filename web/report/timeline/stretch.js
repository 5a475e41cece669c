// The figures for a stretch (a time range) of one run. They equal those of `top --from --to` on that run.
import {SIDE_NAMES} from '../phrases.js';
import {amount} from '../quantity.js';

/**
 * @typedef {import('./run.js').Run} Run
 * @typedef {import('../view.js').Stretch} Stretch
 */

/**
 * By stack; null if the metric has no times.
 * @param {Run} run
 * @param {string} metric
 * @param {number} subset
 * @param {Stretch} stretch
 */
function stackCosts(run, metric, subset, stretch) {
  const {stacks, stack, context} = run.block;
  const costs = run.costsIn(metric);
  const isKept = run.contextsIn(subset);
  const sums = new Float64Array(stacks.id.length);
  costs?.forEach((cost, i) => (sums[stack[i]] += isKept[context[i]] ? cost * run.shareIn(i, stretch) : 0));
  return costs ? sums : null;
}

/**
 * The costliest first. A recursive function counts once in a stack.
 * @param {import('../data.js').TimelineBlock['stacks']} stacks
 * @param {Float64Array} costs
 */
function functionCosts({id: ids, parent: parents}, costs) {
  /** @type {Map<number, {id: number, self: number, total: number, lastStack: number}>} */
  const rows = new Map();
  costs.forEach((cost, stack) => {
    for (let at = stack; cost && at; at = parents[at]) {
      const row = rows.get(ids[at]) || {id: ids[at], self: 0, total: 0, lastStack: 0};
      rows.set(row.id, row);
      row.self += at === stack ? cost : 0;
      row.total += row.lastStack === stack ? 0 : cost;
      row.lastStack = stack;
    }
  });
  return [...rows.values()].sort((a, b) => b.self - a.self || b.total - a.total);
}

/**
 * @param {Run} run
 * @param {import('../data.js').Metric[]} metrics
 * @param {number} chosen a metric that has times
 * @param {number} subset
 * @param {Stretch} stretch
 * @returns {import('../data.js').SelectionBlock}
 */
export function stretchBlock(run, metrics, chosen, subset, stretch) {
  const {stacks} = run.block;
  const all = metrics.map(({name}) => stackCosts(run, name, subset, stretch));
  const costs = /** @type {Float64Array} */ (all[chosen]);
  const rows = functionCosts(stacks, costs);
  const sides = [{self: rows.map(({self}) => self), total: rows.map(({total}) => total), calls: null}];
  return {
    totals: all.map((sums) => [sums && sums.reduce((a, b) => a + b, 0)]),
    rows: {id: rows.map(({id}) => id), presence: [], former_name: [], sides},
    runs: {overall: null, self: [], total: []},
    listings: [],
    listings_left_out: 0,
    tree: {...stacks, self: [costs], pruned: [], estimated: false, cut_at_depth: 0, pruned_count: 0, pruned_width: 0},
  };
}

/**
 * The selected stretch in words; empty if there is none.
 * @param {import('../scene.js').Scene} scene
 */
export function describeStretch({stretch, timedRuns}) {
  if (!stretch) {
    return '';
  }
  const owner = timedRuns.length === 2 ? `the ${SIDE_NAMES[stretch.side].toLowerCase()}'s` : 'the';
  const [from, to] = [stretch.from, stretch.to].map((time) => amount(time, 'nanoseconds'));
  return `${owner} run ${timedRuns[stretch.side]?.block.name} alone, from ${from} to ${to}`;
}
