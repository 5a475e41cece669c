// What one box stands for, next to the pointer.
import {fill, html} from '../dom.js';
import {badge, brief, changeTag, placeOf} from '../phrases.js';
import {amounts, change, percentChange, share} from '../quantity.js';
import {changeOf, testOf} from './changes.js';
import {nameOf} from './paint.js';

/**
 * @typedef {import('../scene.js').Scene} Scene
 * @typedef {import('./nodes.js').Node} Node
 */

const OFFSET = 14;
const TOOLTIP = html('div', {id: 'tooltip', role: 'status', hidden: true});

/**
 * The label for the first figure in a box's tooltip.
 * @param {Scene} scene
 * @param {import('./layout.js').Box} box
 */
function titleOf({selection}, {node, isSpan}) {
  if (isSpan || !node.parent) {
    return isSpan ? 'all spans of this stack' : 'total';
  }
  const isMeasured = !selection.tree.block.estimated || (node.depth === 1 && node.parent.id >= 0);
  return (isMeasured ? '' : 'estimated ') + (node.walk.subjectOf(node).id === node.id && !node.origins.length
    ? 'total'
    : 'cost by this path');
}

/**
 * The verdict, and what it is about, which is often more than this one box.
 * @param {Scene} scene
 * @param {import('../data.js').Comparison} comparison
 * @param {Node} node
 */
function verdictLine(scene, comparison, node) {
  const {verdict, estimate, of} = testOf(scene, comparison, node);
  const {id} = of === 'run' ? node : node.walk.subjectOf(node);
  const owner = id === node.id ? `this ${scene.index.noun}` : brief(scene.functions[id].name);
  const subject = {
    run: 'all that is shown',
    cause: `${owner} as a cause`,
    self: `the self cost of ${owner}`,
    total: `the total cost of ${owner} over all stacks`,
  };
  const size = change(estimate, scene.unit);
  const isOfMore = estimate !== null && size !== change(changeOf(scene, node), scene.unit);
  return (comparison.can_confirm || verdict !== 'no-evidence') &&
    html('p', {}, badge(verdict), ` for ${subject[of]}`, isOfMore && ` (${size})`);
}

/**
 * @param {Scene} scene
 * @param {import('./layout.js').Box} box
 */
function describe(scene, box) {
  const {selection: {comparison, tree}, unit} = scene;
  const {node} = box;
  const sides = (/** @type {number[]} */ costs) => amounts(costs.slice(0, tree.totals.length), unit);
  const line = (/** @type {string} */ title, /** @type {string} */ text) =>
    html('p', {}, html('span', {class: 'faint'}, title), ` ${text}`);
  const isNet = node.id >= 0 && tree.drift !== 1;
  const percent = !isNet && changeOf(scene, node) ? percentChange(node.totals) : '';
  return [
    html('p', {}, html('code', {}, nameOf(scene, node)), changeTag(scene, node.id)),
    node.id >= 0 && html('p', {class: 'place'}, placeOf(scene.functions[node.id])),
    line(titleOf(scene, box), sides(node.totals) + (comparison ? '' : ` (${share(node.widths[0], tree.runSize)})`)),
    node.selves.some(Boolean) && line('self', sides(node.selves)),
    comparison &&
      line(isNet ? 'net change' : 'change', change(changeOf(scene, node), unit) + (percent && ` (${percent})`)),
    comparison && verdictLine(scene, comparison, node),
  ];
}

export function hideTooltip() {
  TOOLTIP.hidden = true;
}

/**
 * @param {Scene} scene
 * @param {import('./layout.js').Box} box
 * @param {{x: number, y: number}} point in the window
 * @param {string} hint
 */
export function showTooltip(scene, box, {x, y}, hint) {
  fill(TOOLTIP, ...describe(scene, box), hint && html('p', {class: 'faint'}, hint));
  TOOLTIP.hidden = false;
  const {offsetWidth: width, offsetHeight: height} = TOOLTIP;
  const fitsBelow = y + OFFSET + height < innerHeight;
  TOOLTIP.style.left = `${Math.max(4, Math.min(x + OFFSET, document.documentElement.clientWidth - width - 4))}px`;
  TOOLTIP.style.top = `${Math.max(4, fitsBelow ? y + OFFSET : y - 2 * OFFSET - height)}px`;
}

/** The element is added at the start, so that a screen reader announces its changes. */
export function addTooltip() {
  document.body.append(TOOLTIP);
}
