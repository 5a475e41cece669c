// The choices that apply to the whole page, and the kinds of control that set a view.
import {html} from './dom.js';
import {SearchField} from './search.js';
import {spellSubset} from './view.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./scene.js').Actions} Actions
 * @typedef {{element: HTMLElement, show: (scene: Scene) => void}} Control
 */

/**
 * @param {'metric' | 'subset' | 'theme'} key
 * @param {string} label
 * @param {(string | HTMLElement)[]} choices values, or elements of a select
 * @param {Actions} actions
 * @returns {Control}
 */
export function menu(key, label, choices, actions) {
  const options = choices.map((value) => (typeof value === 'string' ? html('option', {value}, value) : value));
  const select = html('select', {id: key}, ...options);
  select.addEventListener('change', () => actions.change({[key]: select.value}));
  return {
    element: html('label', {hidden: choices.length < 2}, label, select),
    show: ({view}) => (select.value = view[key]),
  };
}

/**
 * @param {'graphs' | 'direction' | 'shape'} key
 * @param {Record<string, string>} labels by value
 * @param {(changes: Partial<import('./view.js').View>) => void} change
 * @returns {Control}
 */
export function segments(key, labels, change) {
  const buttons = Object.entries(labels).map(([value, label]) =>
    html('button', {value, click: () => change({[key]: value})}, label));
  return {
    element: html('div', {id: key, class: 'segments', role: 'group', 'aria-label': key}, ...buttons),
    show: ({view}) => buttons.forEach((button) => button.setAttribute('aria-pressed', `${button.value === view[key]}`)),
  };
}

/**
 * @param {'libraries' | 'recursion'} key
 * @param {string} title
 * @param {Actions} actions
 * @returns {Control}
 */
function foldSwitch(key, title, actions) {
  const box = html('input', {id: key, type: 'checkbox'});
  box.addEventListener('change', () => actions.change({[key]: box.checked ? 'folded' : 'shown'}));
  const element = html('label', {title}, box, `Fold ${key}`);
  return {element, show: ({view}) => (box.checked = view[key] === 'folded')};
}

/**
 * @param {import('./data.js').Index} index
 * @param {Actions} actions
 */
function subsetMenu({subsets, subsets_left_out: leftOut}, actions) {
  const groups = [...new Set(subsets.map(({key}) => key))].map((label) => html('optgroup', {label},
    ...subsets.filter(({key}) => key === label).map((subset) =>
      html('option', {value: spellSubset(subset)}, `${label} ${subset.value}`))));
  const rest = leftOut ? [html('option', {disabled: true}, `${leftOut} more: use --thread or --label`)] : [];
  return menu('subset', 'Show', [html('option', {value: ''}, 'all samples'), ...groups, ...rest], actions);
}

/**
 * @param {Scene} scene
 * @param {Actions} actions
 * @returns {Control}
 */
export function toolbarSection({index, functions}, actions) {
  const libraries = foldSwitch('libraries', 'In the graphs, count library frames as part of their callers', actions);
  libraries.element.hidden = new Set(functions.map((text) => text.is_own)).size < 2;
  const controls = [
    menu('metric', 'Metric', index.metrics.map(({name}) => name), actions),
    subsetMenu(index, actions),
    libraries,
    foldSwitch('recursion', 'In the graphs, show a function once in each stack', actions),
    new SearchField(actions),
  ];
  const element = html('nav', {id: 'toolbar', 'aria-label': 'View'}, ...controls.map((control) => control.element));
  // Sticky elements below the toolbar need its height, which depends on how it wraps.
  new ResizeObserver(() => document.documentElement.style.setProperty('--toolbar-height', `${element.offsetHeight}px`))
    .observe(element);
  return {element, show: (scene) => controls.forEach((control) => control.show(scene))};
}
