// The parts around the flame graphs: the path to the zoomed box, captions, the legend and the notes.
import {html, joined} from '../dom.js';
import {brief, shortened, SIDE_NAMES} from '../phrases.js';
import {amount, change, counted} from '../quantity.js';
import {changeOf} from './changes.js';
import {nameOf} from './paint.js';
import {GAIN} from './tree.js';

/** @typedef {import('../scene.js').Scene} Scene */

/**
 * Every step from the root to the zoomed box.
 * @param {Scene} scene
 * @param {import('../scene.js').Actions} actions
 */
export function trail(scene, actions) {
  const {focus, root, matches} = scene;
  const toMatch = matches && scene.selection.ids.some((id) => matches[id]) &&
    html('button', {id: 'to-match', click: () => actions.locate(matches)}, 'Go to the widest match');
  if (focus === root) {
    return [html('p', {id: 'trail'}, 'Click a box to zoom.'), toMatch];
  }
  const steps = focus.path.map((node) => {
    const name = nameOf(scene, node);
    const click = () => (node === focus ? actions.inspect(node.id) : actions.zoom(node));
    return html('button', {class: 'name', title: name, click}, (node === focus ? shortened : brief)(name));
  });
  return [
    html('button', {id: 'reset', click: () => actions.zoom(root)}, 'Reset zoom'),
    // The CSS keeps a long path scrolled to its end.
    html('div', {class: 'steps'}, html('p', {id: 'trail'}, ...joined(steps, ' › '))),
    toMatch,
  ];
}

/**
 * @param {Scene} scene
 * @param {number} extent the band's first
 * @param {import('./paint.js').Picture} picture
 */
export function caption(scene, extent, {boxes}) {
  const {focus, unit, selection: {comparison, tree}} = scene;
  const words = (/** @type {string} */ title, /** @type {string} */ text) => [title, ' ', html('span', {}, text)];
  if (extent !== GAIN) {
    const figure = boxes.length ? amount(focus.totals[extent], unit) : 'no cost here';
    return words(comparison ? SIDE_NAMES[extent] : 'Profile', figure);
  }
  const figure = focus.parent ? `${change(changeOf(scene, focus), unit)}; ` : '';
  return words(tree.drift === 1 ? 'Change' : 'Net change',
    boxes.length ? `${figure}rises on the left, falls on the right` : 'none: every stack costs the same');
}

/** @param {Scene} scene */
export function legend({selection: {comparison, tree}, unit}) {
  return comparison && html('div', {id: 'legend'},
    html('div', {}, ...comparison.legend.map((label, i) => html('span', {style: `background: var(--c${i})`}, label))),
    html('span', {}, `${tree.drift === 1 ? '' : 'net '}change as a share of the run; 1% is ` +
      amount(tree.runSize / 100, unit)));
}

/**
 * @param {Scene} scene
 * @param {boolean} isCut whether some graph has more levels than it shows
 */
export function notes({selection: {tree}, index, view, unit, matches, folds}, isCut) {
  const {block} = tree;
  const texts = [
    isCut && 'A dotted line marks hidden levels. Zoom in, or ask for deeper levels.',
    matches && 'Matches are purple, and what does not lead to one is pale. A purple bar marks a match that is too ' +
      `deep or too thin to be drawn${folds.isLibrary ? ', or is folded' : ''}.`,
    block.estimated && 'These trees are estimates: the profile has calls, not stacks. A shared callee is divided ' +
      `among its callers ${index.splits_evenly ? 'evenly' : 'by their cost'}, so some paths may never have run, ` +
      'and a function in a cycle may get far less than its total.',
    view.direction === 'bottom-up' && 'Self cost comes first, then the callers that it came through.',
    folds.isLibrary && 'Library frames count as part of their callers. Stacks without your code stay in "all".',
    folds.recursion && 'A recursive function appears once in each stack, at its outermost call.',
    tree.hasNegativeCosts && 'Some costs are negative; widths show their magnitude.',
    block.pruned_count > 0 && `Pruned: ${counted(block.pruned_count, 'node')} of at most ` +
      `${amount(block.pruned_width, unit)} each. Their cost stays in the boxes that lead to them.`,
    block.cut_at_depth > 0 && `Levels beyond ${amount(block.cut_at_depth, 'count')} are pruned.`,
  ];
  return texts.map((text) => text && html('p', {class: 'note'}, text));
}
