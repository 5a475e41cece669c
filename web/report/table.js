// The table of all functions.
import {columnsFor} from './columns.js';
import {changeDetector, fill, fillGradually, html} from './dom.js';
import {choosable, nameLine} from './phrases.js';
import {counted} from './quantity.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./scene.js').Actions} Actions
 * @typedef {import('./columns.js').Column} Column
 */

const FIRST_SHOWN = 25;

/**
 * @param {Scene} scene
 * @param {Column[]} columns
 */
function orderOf({view}, columns) {
  const key = view.sort.replace(/^-/, '');
  const isKnown = key === 'name' || columns.some((column) => column.key === key);
  return {key: isKnown || !columns.length ? key : columns[0].key, sign: isKnown && key !== view.sort ? -1 : 1};
}

/**
 * The functions that match the search, in order.
 * @param {Scene} scene
 * @param {Column[]} columns
 */
function sortedIds(scene, columns) {
  const {functions, matches, selection} = scene;
  const {key, sign} = orderOf(scene, columns);
  const ids = selection.ids.filter((id) => !matches || matches[id]);
  const column = columns.find((each) => each.key === key);
  if (!column) {
    const {compare} = new Intl.Collator('en');
    return ids.sort((a, b) => sign * compare(functions[a].name, functions[b].name));
  }
  const weighed = ids.map((id) => ({id, weight: sign * (column.weight(id) ?? sign * -Number.MAX_VALUE)}));
  return weighed.sort((a, b) => b.weight - a.weight).map(({id}) => id);
}

/**
 * The sorted column is never hidden. In the narrowest table it replaces the usual column of figures.
 * @param {Scene} scene
 * @param {Column[]} columns
 * @returns {Column[]}
 */
function withSortedFirst(scene, columns) {
  const {key} = orderOf(scene, columns);
  const takesPlace = columns.some((column) => column.key === key && column.priority !== 'first');
  return columns.map((column) => {
    const givesWay = takesPlace && column.priority === 'first' && column.key !== 'verdict';
    return {...column, priority: column.key === key ? 'first' : givesWay ? 'second' : column.priority};
  });
}

/**
 * @param {Scene} scene
 * @param {Column[]} columns
 * @param {(sort: string) => void} sortBy
 */
function headRow(scene, columns, sortBy) {
  const order = orderOf(scene, columns);
  const all = [{key: 'name', title: scene.index.noun, priority: 'first'}, ...columns];
  return html('tr', {}, ...all.map(({key, title, priority}) => {
    const isSorted = key === order.key;
    const direction = (key === 'name') === order.sign > 0 ? 'ascending' : 'descending';
    const click = () => sortBy(isSorted && order.sign > 0 ? `-${key}` : key);
    const attributes = {class: `${key} ${priority}`, scope: 'col', 'aria-sort': isSorted && direction};
    return html('th', attributes, html('button', {value: key, click}, title));
  }));
}

/**
 * @param {Scene} scene
 * @param {Column[]} columns
 * @param {Actions} actions
 * @param {number} id
 */
function bodyRow(scene, columns, actions, id) {
  return html('tr', choosable(actions, id),
    html('td', {class: 'name'}, nameLine(scene, actions, id)),
    ...columns.map(({key, priority, cell}) => html('td', {class: `${key} ${priority}`}, cell(id))));
}

/** @param {KeyboardEvent} event */
function moveFocus(event) {
  const line = /** @type {Element} */ (event.target).closest('tr');
  const next = line && {ArrowDown: line.nextElementSibling, ArrowUp: line.previousElementSibling}[event.key];
  if (next) {
    event.preventDefault();
    next.getElementsByTagName('button')[0].focus();
  }
}

/** @param {Actions} actions */
export function tableSection(actions) {
  const sortBy = (/** @type {string} */ sort) => actions.change({sort});
  const head = html('thead', {});
  const body = html('tbody', {keydown: moveFocus});
  const heading = html('h2', {});
  const footer = html('div', {});
  // A narrow table hides some columns, so this menu offers to sort by them.
  const sortMenu = html('select', {id: 'sort', change: (event) => sortBy(event.target.value)});
  const element = html('section', {id: 'table', class: 'card', 'aria-label': 'All functions'},
    html('div', {class: 'top'}, heading, html('label', {}, 'Sort by', sortMenu)),
    html('table', {}, head, body), footer);
  const hasChanged = changeDetector();

  /** @param {Scene} scene */
  function show(scene) {
    if (!hasChanged(scene.selection, scene.matches, scene.view.sort)) {
      return;
    }
    const columns = withSortedFirst(scene, columnsFor(scene));
    const ids = sortedIds(scene, columns);
    const hadFocus = head.contains(document.activeElement);
    const isNet = (scene.selection.comparison?.drift ?? 1) !== 1;
    // The table keeps its height during a search. If it shrank, the page would scroll while the reader types.
    element.style.minHeight = scene.matches ? `${element.offsetHeight}px` : '';
    fill(heading, counted(ids.length, scene.index.noun), scene.matches && ` matching “${scene.view.search}”`,
      isNet && html('span', {class: 'caption'}, ' with net changes'));
    fill(sortMenu, ...[...columns, {key: 'name', title: 'name'}].map(({key, title}) =>
      html('option', {value: key, selected: key === orderOf(scene, columns).key}, title)));
    fill(head, headRow(scene, columns, sortBy));
    fill(footer, fillGradually(body, ids, FIRST_SHOWN, (id) => bodyRow(scene, columns, actions, id)));
    if (hadFocus) {
      /** @type {HTMLElement} */ (head.querySelector('[aria-sort] button')).focus();
    }
  }
  return {element, show};
}
