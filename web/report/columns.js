// The columns of the table of functions.
import {difference, figureAt, figuresAt} from './data.js';
import {html} from './dom.js';
import {badge, judgedChange} from './phrases.js';
import {amount, change, share} from './quantity.js';

/**
 * Items are places in the scene's `costs.rows`.
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {boolean} [isMinor] it gives way on a narrow screen
 * @property {(item: number) => number | null} weight larger goes first, and null last
 * @property {(item: number) => import('./dom.js').Child} cell
 *
 * @typedef {import('./scene.js').Scene} Scene
 */

const SCOPES = /** @type {const} */ (['self', 'total', 'calls']);

/**
 * Where everything moved together, raw changes can contradict the verdicts. Estimates cover all threads.
 * @param {Scene} scene
 */
function showsNet({tree, view}) {
  return tree.block.drift !== 1 && view.thread === '';
}

/**
 * @param {Scene} scene
 * @param {typeof SCOPES[number]} scope
 * @returns {Column[]}
 */
function figureColumns(scene, scope) {
  const {rows, totals} = scene.costs;
  const {comparison} = scene.metric;
  const unit = scope === 'calls' ? 'count' : scene.unit;
  const sides = (/** @type {number} */ item) => figuresAt(rows.sides, scope, item);
  /** @type {(side: number, key: string) => Column} */
  const sideColumn = (side, key) => ({
    key,
    title: key.replace('-', ' '),
    weight: (item) => sides(item)[side],
    cell: (item) => amount(sides(item)[side], unit),
  });
  if (!comparison) {
    /** @type {Column} */
    const shares = {...sideColumn(0, `${scope}-share`), title: `${scope} %`, isMinor: true};
    shares.cell = (item) => html('span', {class: 'faint'}, share(sides(item)[0], totals[0]));
    return scope === 'calls' ? [{...sideColumn(0, scope), isMinor: true}] : [sideColumn(0, scope), shares];
  }
  /** @type {Column} */
  const changes = {
    key: `${scope}-change`,
    title: `${scope} change`,
    isMinor: scope === 'calls' || (scope === 'self' && showsNet(scene)),
    weight: (item) => difference(sides(item)),
    cell: (item) =>
      judgedChange(sides(item), unit, scope === 'calls' ? 'no-evidence' : comparison[scope].verdict[rows.row[item]]),
  };
  const raw = ['base', 'head'].map((name, side) => ({...sideColumn(side, `${name}-${scope}`), isMinor: true}));
  return scope === 'calls' ? [changes] : [...raw, changes];
}

/**
 * Those after the name.
 * @param {Scene} scene
 * @returns {Column[]}
 */
export function columnsFor(scene) {
  const {rows} = scene.costs;
  const {comparison, rank} = scene.metric;
  const known = SCOPES.filter((scope) => rows.sides.some((side) => side[scope]));
  const columns = known.flatMap((scope) => figureColumns(scene, scope));
  if (comparison) {
    const verdict = (/** @type {number} */ item) => comparison.self.verdict[rows.row[item]];
    const estimate = (/** @type {number} */ item) => figureAt(comparison.self.estimate, rows.row[item]);
    if (showsNet(scene)) {
      columns.unshift({
        key: 'net-change',
        title: 'net change',
        weight: estimate,
        cell: (item) => html('span', {class: verdict(item)}, change(estimate(item), scene.unit)),
      });
    }
    columns.unshift({
      key: 'verdict',
      title: 'self verdict',
      isMinor: true,
      weight: (item) => -rank[rows.row[item]],
      cell: (item) => verdict(item) !== 'no-evidence' && badge(verdict(item)),
    });
  }
  return columns;
}
