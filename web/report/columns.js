// The columns of the table of functions.
import {html} from './dom.js';
import {badge, judgedChange} from './phrases.js';
import {amount, change, share} from './quantity.js';

/**
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {'first' | 'second' | 'third'} priority a narrow table hides the later ones
 * @property {(id: number) => number | null} weight larger goes first, and null last
 * @property {(id: number) => import('./dom.js').Child} cell
 *
 * @typedef {import('./scene.js').Scene} Scene
 */

const SCOPES = /** @type {const} */ (['self', 'total', 'calls']);

/**
 * @param {Scene} scene
 * @param {typeof SCOPES[number]} scope
 * @returns {Column[]}
 */
function figureColumns(scene, scope) {
  const {selection} = scene;
  const unit = scope === 'calls' ? 'count' : scene.unit;
  const priority = /** @type {const} */ ({self: 'first', total: 'second', calls: 'third'})[scope];
  /** @type {(side: number, key: string) => Column} */
  const sideColumn = (side, key) => ({
    key,
    title: key.replace('-', ' '),
    priority: 'third',
    weight: (id) => selection.figures(id, scope)[side],
    cell: (id) => amount(selection.figures(id, scope)[side], unit),
  });
  if (!selection.comparison) {
    /** @type {Column} */
    const shares = {...sideColumn(0, `${scope}-share`), title: `${scope} %`, priority: 'second'};
    shares.cell = (id) => html('span', {class: 'faint'}, share(selection.figures(id, scope)[0], selection.totals[0]));
    return [{...sideColumn(0, scope), priority}, ...(scope === 'calls' ? [] : [shares])];
  }
  /** @type {Column} */
  const changes = {
    key: `${scope}-change`,
    title: `${scope} change`,
    priority,
    weight: (id) => selection.change(id, scope),
    cell: (id) => (scope === 'calls' ? change(selection.change(id, scope), unit) : judgedChange(scene, id, scope)),
  };
  return scope === 'calls' ? [changes] : [sideColumn(0, `base-${scope}`), sideColumn(1, `head-${scope}`), changes];
}

/**
 * The columns after the function's name.
 * @param {Scene} scene
 * @returns {Column[]}
 */
export function columnsFor(scene) {
  const {selection} = scene;
  const known = SCOPES.filter((scope) => selection.block.rows.sides.some((side) => side[scope]));
  const columns = known.flatMap((scope) => figureColumns(scene, scope));
  if (selection.comparison) {
    columns.unshift({
      key: 'verdict',
      title: 'self verdict',
      priority: 'first',
      weight: (id) => -selection.rowOf(id),
      cell: (id) => selection.verdict(id, 'self') !== 'no-evidence' && badge(selection.verdict(id, 'self')),
    });
  }
  return columns;
}
