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
 * The cost of which the node shows a part, in words.
 * @param {Scene} scene
 * @param {Node} node
 */
function subjectOf(scene, node) {
  if (node.id < 0) {
    return {isOwn: true, owner: '', words: 'all that is shown'};
  }
  const {id, scope} = node.walk.subjectOf(node);
  const isOwn = id === node.id && scope === 'total' && !node.origins.length;
  const owner = id === node.id ? `this ${scene.index.noun}` : brief(scene.functions[id].name);
  return {isOwn, owner, words: `the ${scope === 'self' ? 'self cost' : 'total'} of ${owner}`};
}

/**
 * @param {Scene} scene
 * @param {import('./layout.js').Box} box
 */
function describe(scene, {node, isSpan}) {
  const {selection: {comparison, tree}, unit} = scene;
  const sides = (/** @type {number[]} */ costs) => costs.slice(0, tree.totals.length);
  const line = (/** @type {string} */ title, /** @type {string} */ text) =>
    html('p', {}, html('span', {class: 'faint'}, title), ` ${text}`);
  const subject = subjectOf(scene, node);
  const isNet = node.id >= 0 && tree.drift !== 1;
  const percent = !isNet && changeOf(scene, node) ? percentChange(node.totals) : '';
  const test = comparison && testOf(scene, comparison, node);
  const title = isSpan ? 'all spans of this stack' : subject.isOwn || !node.parent ? 'total' : 'cost by this path';
  return [
    html('p', {}, html('code', {}, nameOf(scene, node)), changeTag(scene, node.id)),
    node.id >= 0 && html('p', {class: 'place'}, placeOf(scene.functions[node.id])),
    line(title, amounts(sides(node.totals), unit) + (comparison ? '' : ` (${share(node.widths[0], tree.runSize)})`)),
    node.selves.some(Boolean) && line('self', amounts(sides(node.selves), unit)),
    comparison &&
      line(isNet ? 'net change' : 'change', change(changeOf(scene, node), unit) + (percent && ` (${percent})`)),
    test && (comparison.can_confirm || test.verdict !== 'no-evidence') &&
      html('p', {}, badge(test.verdict), ` for ${test.isOfCause ? `${subject.owner} as a cause` : subject.words}`),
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

/** It is there from the start, so that a screen reader follows its changes. */
export function addTooltip() {
  document.body.append(TOOLTIP);
}
