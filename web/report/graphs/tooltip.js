// What one box stands for, next to the pointer.
import {difference, figureAt} from '../data.js';
import {fill, html} from '../dom.js';
import {badge, placeOf} from '../phrases.js';
import {amounts, change, percentChange, share} from '../quantity.js';
import {nameOf} from './paint.js';

/** @typedef {import('../scene.js').Scene} Scene */

const OFFSET = 14;

/**
 * As pd_flames_verdict in src/compare/flames.h.
 * @param {Scene} scene
 * @param {number} node
 */
function verdictLine({metric: {comparison}, tree, view, index}, node) {
  if (!comparison) {
    return null;
  }
  const isReversed = view.direction === 'bottom-up';
  const row = tree.block.row[isReversed && node ? tree.pathTo(node)[1] : node];
  const verdict = node ? comparison[isReversed ? 'self' : 'total'].verdict[row] : comparison.overall.verdict;
  const subject = !node ? 'the whole run' : isReversed ? 'that self cost, by all paths' : `this ${index.noun}'s total`;
  return (comparison.can_confirm || verdict !== 'no-evidence') && html('p', {}, badge(verdict), ` for ${subject}`);
}

/**
 * @param {Scene} scene
 * @param {number} node
 */
function describe(scene, node) {
  const {tree, unit, index} = scene;
  const line = (/** @type {string} */ title, /** @type {import('../data.js').Figure[]} */ sides) => {
    const delta = sides.length === 2 && [change(difference(sides), unit), difference(sides) && percentChange(sides)];
    const aside = delta ? delta.filter(Boolean).join(', ') : share(Math.abs(Number(sides[0])), tree.block.run_size);
    return html('p', {}, html('span', {class: 'faint'}, title), ` ${amounts(sides, unit)} (${aside})`);
  };
  const selves = tree.block.self.map((side) => figureAt(side, node));
  const isPath = node > 0 && scene.view.direction === 'bottom-up';
  return [
    html('code', {}, nameOf(scene, node)),
    node > 0 && html('p', {class: 'place'}, placeOf(index.functions[tree.block.row[node]])),
    line(isPath ? 'self cost by this path' : 'total', tree.block.total.map((side) => side[node])),
    selves.some(Boolean) && line('self', selves),
    node > 0 && tree.block.drift !== 1 &&
      html('p', {}, html('span', {class: 'faint'}, 'net change '), change(tree.changeOf(node), unit)),
    verdictLine(scene, node),
  ];
}

export function newTooltip() {
  const element = html('div', {id: 'tooltip', role: 'status', hidden: true});
  /**
   * @param {Scene} scene
   * @param {number} node
   * @param {number} x in the window, as is y
   * @param {number} y
   */
  function show(scene, node, x, y) {
    fill(element, ...describe(scene, node));
    element.hidden = false;
    const {offsetWidth: width, offsetHeight: height} = element;
    const fitsBelow = y + OFFSET + height < innerHeight;
    element.style.left = `${Math.max(4, Math.min(x + OFFSET, document.documentElement.clientWidth - width - 4))}px`;
    element.style.top = `${Math.max(4, fitsBelow ? y + OFFSET : y - 2 * OFFSET - height)}px`;
  }
  return {element, show};
}
