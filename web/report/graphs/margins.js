// What stands around the graphs: the path to the zoomed box, the legend and the notes.
import {html, joined} from '../dom.js';
import {brief} from '../phrases.js';
import {amount, counted, percentChange} from '../quantity.js';
import {nameOf} from './paint.js';

/** @typedef {import('../scene.js').Scene} Scene */

const LONGEST_TRAIL = 7;

/**
 * @param {Scene} scene
 * @param {import('../scene.js').Actions} actions
 */
export function trail(scene, actions) {
  const path = scene.tree.pathTo(scene.view.zoom);
  if (path.length === 1) {
    return html('p', {id: 'trail'}, 'Click a box to zoom.');
  }
  const step = (/** @type {number} */ node) =>
    html('button', {class: 'name', click: () => actions.change({zoom: node})}, brief(nameOf(scene, node)));
  const isLong = path.length > LONGEST_TRAIL;
  const steps = isLong ? [step(0), '…', ...path.slice(2 - LONGEST_TRAIL).map(step)] : path.map(step);
  return html('p', {id: 'trail'}, ...joined(steps, ' › '));
}

/** @param {Scene} scene */
export function legend({metric: {comparison}, tree, unit}) {
  const caption = `change as a share of the run; 1% is ${amount(tree.block.run_size / 100, unit)}`;
  return comparison && html('div', {id: 'legend'},
    html('span', {}, caption),
    html('div', {}, ...comparison.legend.map((label, i) => html('span', {style: `background: var(--c${i})`}, label))));
}

/** @param {Scene} scene */
export function notes({tree: {block}, index, view, unit, metric}) {
  const texts = [
    block.estimated && 'These trees are estimates: the profile has calls, not stacks. A shared callee is divided ' +
      `among its callers ${index.splits_evenly ? 'evenly' : 'by their cost'}, so some paths may never have run.`,
    block.drift !== 1 && `Everything moved together by ${percentChange([1, block.drift])} (the machine, or the whole ` +
      'program). Colours and the graph of changes are net of that.',
    view.direction === 'bottom-up' && 'Self cost comes first, then the callers that it came through.',
    block.has_negative_costs && 'Some costs are negative; widths show their magnitude.',
    block.pruned_count > 0 && `Pruned: ${counted(block.pruned_count, 'node')} of at most ` +
      `${amount(block.pruned_width, unit)} each. Their cost stays in the boxes that lead to them.`,
    block.cut_at_depth > 0 && `Levels beyond ${amount(block.cut_at_depth, 'count')} are pruned.`,
    view.thread && metric.comparison && 'Figures are for one thread; verdicts cover all threads together.',
    index.threads_left_out > 0 &&
      `The thread menu leaves out the ${counted(index.threads_left_out, 'cheapest thread')}; --thread picks any.`,
  ];
  return texts.map((text) => text && html('p', {class: 'note'}, text));
}
