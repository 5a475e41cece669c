// The switches that apply to graphs and table alike, and the search field.
import {html} from './dom.js';
import {share} from './quantity.js';
import {CHOICES} from './view.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./scene.js').Actions} Actions
 * @typedef {{element: HTMLElement, show: (scene: Scene) => void}} Control
 */

/**
 * @param {'metric' | 'thread' | 'theme'} key
 * @param {string} label
 * @param {string[]} values
 * @param {Actions} actions
 * @returns {Control}
 */
export function menu(key, label, values, actions) {
  const options = values.map((value) => html('option', {value}, value || 'all'));
  const select = html('select', {id: key}, ...options);
  select.addEventListener('change', () => actions.change({[key]: select.value}));
  return {
    element: html('label', {hidden: values.length < 2}, label, select),
    show: ({view}) => (select.value = view[key]),
  };
}

/**
 * @param {'graphs' | 'direction' | 'shape'} key
 * @param {string[]} labels by choice
 * @param {Actions} actions
 * @returns {Control}
 */
function segments(key, labels, actions) {
  const buttons = CHOICES[key].map((value, i) =>
    html('button', {value, click: () => actions.change({[key]: value})}, labels[i]));
  return {
    element: html('div', {id: key, class: 'segments', role: 'group', 'aria-label': key}, ...buttons),
    show: ({view}) => buttons.forEach((button) => button.setAttribute('aria-pressed', `${button.value === view[key]}`)),
  };
}

/** @param {Scene} scene */
function describeMatches({matches, tree}) {
  if (!matches) {
    return '';
  }
  const shares = tree.block.total.map((_, side) => share(tree.widthThrough(matches, side), tree.widths[side][0]));
  return matches.includes(true) ? shares.join(' → ') : 'no match';
}

/**
 * @param {Actions} actions
 * @returns {Control}
 */
function searchField(actions) {
  const field = html('input', {id: 'search', type: 'search', placeholder: 'Search  ( / )', 'aria-label': 'Search'});
  const result = html('output', {id: 'matched', title: 'The share of stacks through a matching name'});
  field.addEventListener('input', () => actions.change({search: field.value}));
  return {
    element: html('div', {class: 'search'}, field, result),
    show(scene) {
      // While the reader types, the field is ahead of the scene.
      if (document.activeElement !== field) {
        field.value = scene.view.search;
      }
      result.value = describeMatches(scene);
    },
  };
}

/**
 * @param {import('./data.js').Index} index
 * @param {Actions} actions
 * @returns {Control}
 */
export function toolbarSection(index, actions) {
  const controls = [
    menu('metric', 'Metric', index.metrics.map(({name}) => name), actions),
    menu('thread', 'Thread', ['', ...index.threads], actions),
    ...(index.sides.length === 2 ? [segments('graphs', ['All', 'Base', 'Head', 'Change'], actions)] : []),
    segments('direction', ['Top-down', 'Bottom-up'], actions),
    segments('shape', ['Icicle', 'Flame'], actions),
    searchField(actions),
  ];
  return {
    element: html('nav', {id: 'toolbar', 'aria-label': 'View'}, ...controls.map(({element}) => element)),
    show: (scene) => controls.forEach((control) => control.show(scene)),
  };
}
