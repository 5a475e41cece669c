// The table of all functions.
import {columnsFor} from './columns.js';
import {changeDetector, fill, fillGradually, html} from './dom.js';
import {functionLink, placeTag, presenceTag} from './phrases.js';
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
 * The places in `costs.rows` that match the search, in order.
 * @param {Scene} scene
 * @param {Column[]} columns
 */
function sortedItems(scene, columns) {
  const {index, matches, metric: {rank}, costs: {rows: {row: rows}}} = scene;
  const {key, sign} = orderOf(scene, columns);
  const items = [...rows.keys()].filter((item) => !matches || matches[rows[item]]);
  items.sort((a, b) => rank[rows[a]] - rank[rows[b]]);
  const column = columns.find((each) => each.key === key);
  if (!column) {
    const {compare} = new Intl.Collator('en');
    return items.sort((a, b) => sign * compare(index.functions[rows[a]].name, index.functions[rows[b]].name));
  }
  const weights = rows.map((_, item) => column.weight(item)).map((w) => (w === null ? -Number.MAX_VALUE : sign * w));
  return items.sort((a, b) => weights[b] - weights[a]);
}

/**
 * @param {Scene} scene
 * @param {Column[]} columns
 * @param {Actions} actions
 */
function headRow(scene, columns, actions) {
  const order = orderOf(scene, columns);
  const all = [{key: 'name', title: scene.index.noun, isMinor: false}, ...columns];
  return html('tr', {}, ...all.map(({key, title, isMinor}) => {
    const isSorted = key === order.key;
    const direction = (key === 'name') === order.sign > 0 ? 'ascending' : 'descending';
    const click = () => actions.change({sort: isSorted && order.sign > 0 ? `-${key}` : key});
    const attributes = {class: isMinor ? `${key} minor` : key, scope: 'col', 'aria-sort': isSorted && direction};
    return html('th', attributes, html('button', {value: key, click}, title));
  }));
}

/**
 * @param {Scene} scene
 * @param {Column[]} columns
 * @param {Actions} actions
 * @param {number} item
 */
function bodyRow(scene, columns, actions, item) {
  const row = scene.costs.rows.row[item];
  const place = placeTag(scene, row);
  const click = (/** @type {Event} */ event) => event.target instanceof HTMLButtonElement || actions.inspect(row);
  return html('tr', {'data-row': row, click},
    html('td', {class: 'name'}, html('div', {}, functionLink(scene, actions, row), presenceTag(scene, row), place)),
    ...columns.map(({key, isMinor, cell}) => html('td', {class: isMinor ? `${key} minor` : key}, cell(item))));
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
  const head = html('thead', {});
  const body = html('tbody', {keydown: moveFocus});
  const heading = html('h2', {});
  const footer = html('div', {});
  const scroller = html('div', {class: 'scroller'}, html('table', {}, head, body));
  const element = html('section', {id: 'functions', class: 'card'}, heading, scroller, footer);
  const hasChanged = changeDetector();
  let selected = -1;

  /** @param {HTMLTableRowElement} line */
  function mark(line) {
    line.classList.toggle('selected', Number(line.dataset.row) === selected);
    return line;
  }

  /** @param {Scene} scene */
  function rebuild(scene) {
    const columns = columnsFor(scene);
    const items = sortedItems(scene, columns);
    const hadFocus = head.contains(document.activeElement);
    fill(heading, counted(items.length, scene.index.noun), scene.matches && ` matching “${scene.view.search}”`);
    fill(head, headRow(scene, columns, actions));
    fill(footer, fillGradually(body, items, FIRST_SHOWN, (item) => mark(bodyRow(scene, columns, actions, item))));
    if (hadFocus) {
      /** @type {HTMLElement} */ (head.querySelector('[aria-sort] button')).focus();
    }
  }

  /** @param {Scene} scene */
  function show(scene) {
    selected = scene.view.selected;
    if (hasChanged(scene.costs, scene.matches, scene.view.sort)) {
      rebuild(scene);
    }
    [...body.rows].forEach(mark);
  }
  return {element, show};
}
