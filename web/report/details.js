// One function: its figures and runs, its callers and callees, and its lines.
import {causesAt} from './causes.js';
import {difference, figuresAt} from './data.js';
import {changeDetector, fill, fillGradually, html} from './dom.js';
import {rowDots} from './dots.js';
import {estimateOf, explain} from './findings.js';
import {badge, basename, functionLink, placeOf, presenceTag, SIDE_NAMES} from './phrases.js';
import {amount, amounts, change, percentChange, share} from './quantity.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./scene.js').Actions} Actions
 * @typedef {import('./dom.js').Child} Child
 */

const FIRST_SHOWN = 6;

/**
 * @param {Scene} scene
 * @param {number} row
 * @param {import('./data.js').Scope | 'calls'} scope
 */
function figureBlock(scene, row, scope) {
  const {costs, metric: {comparison}} = scene;
  const sides = figuresAt(costs.rows.sides, scope, costs.rows.row.indexOf(row));
  if (sides.every((figure) => figure === null)) {
    return null;
  }
  const unit = scope === 'calls' ? 'count' : scene.unit;
  const delta = comparison && [change(difference(sides), unit), difference(sides) && percentChange(sides)];
  const aside = delta ? delta.filter(Boolean).join(', ') : scope !== 'calls' && share(sides[0], costs.totals[0]);
  const figures = html('span', {}, html('span', {}, amounts(sides, unit)), ' ', html('span', {class: 'faint'}, aside));
  const line = html('p', {}, html('b', {}, scope), figures);
  const block = html('div', {class: `figure ${scope}`}, line);
  if (scope === 'calls') {
    return block;
  }
  const verdict = comparison && comparison[scope].verdict[row];
  if (comparison && verdict && (comparison.can_confirm || verdict !== 'no-evidence')) {
    line.append(badge(verdict));
  }
  const estimate = comparison && estimateOf(comparison[scope], row, unit);
  if (estimate) {
    block.append(html('p', {class: 'why'}, `net change ${estimate.change}, 95% interval ${estimate.interval}`));
  }
  block.append(...rowDots(scene, row, scope).map((plot) => plot || ''));
  return block;
}

/**
 * @template T
 * @param {string} id
 * @param {string[]} titles
 * @param {T[]} items
 * @param {(item: T) => Child[]} cells
 */
function smallTable(id, titles, items, cells) {
  const body = html('tbody', {});
  const more = fillGradually(body, items, FIRST_SHOWN, (item) =>
    html('tr', {}, ...cells(item).map((cell, i) => html('td', {class: i === 0 && 'name'}, html('div', {}, cell)))));
  const head = html('thead', {}, html('tr', {}, ...titles.map((title) => html('th', {scope: 'col'}, title))));
  return items.length > 0 && html('div', {id, class: 'scroller'}, html('table', {}, head, body), more);
}

/**
 * A caller's row has the function's total when called from there; a callee's, that callee's total.
 * @param {Scene} scene
 * @param {Actions} actions
 * @param {number} row
 * @param {'caller' | 'callee'} relation
 */
function linkTable(scene, actions, row, relation) {
  const {edges} = scene.costs;
  const isPair = edges.sides.length === 2;
  const hasCalls = edges.sides.some((side) => side.calls);
  /** @type {{edge: number, totals: import('./data.js').Figure[], size: number}[]} */
  const found = [];
  edges[relation === 'caller' ? 'callee' : 'caller'].forEach((own, edge) => {
    if (own === row) {
      const totals = figuresAt(edges.sides, 'total', edge);
      found.push({edge, totals, size: Math.abs(Number(isPair ? difference(totals) : totals[0]))});
    }
  });
  found.sort((a, b) => b.size - a.size || Number(b.totals[0]) - Number(a.totals[0]));
  const titles = [`${relation}s`, ...(isPair ? ['base', 'head', 'change'] : ['total'])];
  return smallTable(`${relation}s`, titles, found, ({edge, totals}) => [
    html('div', {}, functionLink(scene, actions, edges[relation][edge]),
      hasCalls && html('p', {class: 'why'}, `calls: ${amounts(figuresAt(edges.sides, 'calls', edge), 'count')}`)),
    ...totals.map((total) => amount(total, scene.unit)),
    ...(isPair ? [html('b', {}, change(difference(totals), scene.unit))] : []),
  ]);
}

/**
 * Edits move lines, so each side has its own table.
 * @param {Scene} scene
 * @param {number} row
 */
function lineTables({costs, index, unit}, row) {
  return costs.lines.map((all, side) => {
    const size = (/** @type {import('./data.js').Line} */ [, , , self, total]) => Math.abs(Number(total || self));
    const lines = all.filter(([own]) => own === row).sort((a, b) => size(b) - size(a));
    const hasTotals = lines.some((line) => line[4] !== null);
    const title = costs.lines.length === 2 ? `${SIDE_NAMES[side].toLowerCase()} lines` : 'lines';
    return smallTable(`lines-${side}`, [title, 'self', ...(hasTotals ? ['total'] : [])], lines, (line) => [
      html('code', {}, `${basename(line[1] || index.functions[row].file) || 'line'}:${line[2]}`),
      amount(line[3], unit),
      ...(hasTotals ? [amount(line[4], unit)] : []),
    ]);
  });
}

/**
 * @param {Scene} scene
 * @param {Actions} actions
 * @param {number} row
 * @returns {Child[]}
 */
function describe(scene, actions, row) {
  const {index, view, metric} = scene;
  const finding = metric.comparison && metric.comparison.findings.find(({id}) => id === row);
  const hasRuns = metric.run_totals.length > index.sides.length;
  const notes = [
    view.thread && !scene.costs.rows.row.includes(row) && `It costs nothing on the thread ${view.thread}.`,
    view.thread && (hasRuns || metric.comparison) && 'Verdicts, explanations and runs cover all threads together.',
    hasRuns && metric.rank[row] >= metric.self_runs.length && 'With so many runs, only leading rows keep their dots.',
  ];
  return [
    html('h2', {}, html('code', {}, index.functions[row].name), presenceTag(scene, row)),
    html('p', {class: 'place'}, placeOf(index.functions[row])),
    ...(finding ? explain(scene, actions, finding) : []),
    html('p', {class: 'buttons'},
      html('button', {id: 'locate', click: () => actions.locate(row)}, 'Zoom to it'),
      html('button', {id: 'unselect', click: () => actions.change({selected: -1})}, 'Close')),
    ...causesAt(scene, actions, row),
    figureBlock(scene, row, 'self'),
    figureBlock(scene, row, 'total'),
    figureBlock(scene, row, 'calls'),
    ...notes.map((note) => note && html('p', {class: 'why'}, note)),
    linkTable(scene, actions, row, 'caller'),
    linkTable(scene, actions, row, 'callee'),
    ...lineTables(scene, row),
  ];
}

/** @param {Actions} actions */
export function detailsSection(actions) {
  const element = html('aside', {id: 'details', class: 'card', tabindex: -1, 'aria-label': 'Details'});
  const hasChanged = changeDetector();
  /** @param {Scene} scene */
  function show(scene) {
    const row = scene.view.selected;
    if (hasChanged(scene.costs, row)) {
      const hadFocus = element.contains(document.activeElement);
      element.hidden = row < 0;
      fill(element, ...(row < 0 ? [] : describe(scene, actions, row)));
      if (hadFocus) {
        element.focus({preventScroll: true});
      }
    }
  }
  return {element, show};
}
