// A function's figures: its costs with each run's value, and the first level of its callers and callees.
import {figuresAt} from '../data.js';
import {fillGradually, html} from '../dom.js';
import {functionDots} from '../dots.js';
import {changeOf} from '../graphs/changes.js';
import {edgesOf} from '../graphs/edge_walks.js';
import {badge, functionLink, intervalTag, judgedChange} from '../phrases.js';
import {amount, amounts, change, share} from '../quantity.js';

/** @typedef {import('../scene.js').Scene} Scene */

const FIRST_SHOWN = 5;

/**
 * @param {Scene} scene
 * @param {import('../data.js').Scope | 'calls'} scope
 */
export function figureBlock(scene, scope) {
  const {selection, chosen: id} = scene;
  const {comparison} = selection;
  const sides = selection.figures(id, scope);
  if (sides.every((figure) => figure === null)) {
    return null;
  }
  const unit = scope === 'calls' ? 'count' : scene.unit;
  const measured = html('p', {}, html('b', {}, scope), html('span', {class: 'measured'}, amounts(sides, unit)));
  if (scope === 'calls') {
    return html('div', {class: 'figure calls'}, measured);
  }
  const verdict = selection.verdict(id, scope);
  const judged = comparison && html('p', {class: 'size'},
    (comparison.can_confirm || verdict !== 'no-evidence') && badge(verdict),
    judgedChange(scene, id, scope),
    comparison.drift !== 1 && html('span', {}, 'net'),
    intervalTag(selection.interval(id, scope), unit));
  measured.append(comparison ? '' : html('span', {class: 'faint'}, share(sides[0], selection.totals[0])));
  return html('div', {class: `figure ${scope}`}, html('div', {}, measured, judged), functionDots(scene, id, scope));
}

/**
 * A caller's row has the function's total cost when called from there. A callee's row has the cost of the calls to it.
 * @param {Scene} scene
 * @param {import('../scene.js').Actions} actions
 * @param {import('../graphs/nodes.js').Node} root
 * @param {'caller' | 'callee'} relation
 */
export function neighbourTable(scene, actions, root, relation) {
  const {selection: {comparison, block: {edges}}, unit} = scene;
  const callCounts = new Map(edges && edges.sides.some((side) => side.calls) && !scene.folds.isLibrary
    ? edgesOf(edges, root.id, relation).map((edge) => [edges[relation][edge], figuresAt(edges.sides, 'calls', edge)])
    : []);
  const items = root.children.map((node) => ({node, delta: comparison ? changeOf(scene, node) : 0}));
  items.sort((a, b) => Math.abs(b.delta) - Math.abs(a.delta));
  const body = html('tbody', {});
  const more = fillGradually(body, items, FIRST_SHOWN, ({node, delta}) => {
    const calls = callCounts.get(node.id);
    const figures = comparison
      ? [...node.totals.map((total) => amount(total, unit)), html('b', {}, change(delta, unit))]
      : [amount(node.totals[0], unit)];
    return html('tr', {},
      html('td', {class: 'name'}, functionLink(scene, actions, node.id),
        !!calls && html('p', {class: 'why'}, `calls: ${amounts(calls, 'count')}`)),
      ...figures.map((figure, i) => html('td', {class: !!comparison && i < 2 && 'second'}, figure)));
  });
  const titles = comparison ? ['base', 'head', comparison.drift === 1 ? 'change' : 'net change'] : ['total'];
  const head = html('thead', {}, html('tr', {}, html('th', {scope: 'col'}, `${relation}s`),
    ...titles.map((title, i) => html('th', {scope: 'col', class: !!comparison && i < 2 && 'second'}, title))));
  return items.length > 0 &&
    html('div', {id: `${relation}s`, class: 'neighbours'}, html('table', {}, head, body), more);
}
