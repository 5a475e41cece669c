// A view, together with the data that it shows.
import {matcher} from '../shared/matching.js';
import {unpack} from './data.js';
import {Tree} from './tree.js';

/**
 * @typedef {import('./view.js').View} View
 *
 * @typedef {object} Scene
 * @property {View} view
 * @property {import('./data.js').Index} index
 * @property {import('./data.js').Unit} unit
 * @property {import('./data.js').MetricBlock} metric
 * @property {import('./data.js').CostsBlock} costs
 * @property {Tree} tree
 * @property {boolean[] | null} matches by row, during a search
 *
 * @typedef {object} Actions what a section can ask of the page
 * @property {(changes: Partial<View>) => Promise<void>} change
 * @property {(row: number) => void} inspect selects a row, and brings its details into sight
 * @property {(row: number) => void} locate zooms to a row's main box, and brings the graphs into sight
 */

/**
 * Reuses what the previous scene has unpacked.
 * @param {import('./data.js').Index} index
 * @param {View} view
 * @param {Scene | null} previous
 * @param {boolean} carriesZoom whether the zoom is a node of the previous tree, to be found in the new one
 * @returns {Promise<Scene>}
 */
export async function loadScene(index, view, previous, carriesZoom) {
  const metricId = index.metrics.findIndex(({name}) => name === view.metric);
  const selection = `${metricId}-${index.threads.indexOf(view.thread) + 1}`;
  const same = (/** @type {(keyof View)[]} */ ...keys) =>
    !!previous && keys.every((key) => previous.view[key] === view[key]);
  const [metric, costs, tree] = await Promise.all([
    previous && same('metric') ? previous.metric : unpack(`metric-${metricId}`),
    previous && same('metric', 'thread') ? previous.costs : unpack(`costs-${selection}`),
    previous && same('metric', 'thread', 'direction')
      ? previous.tree
      : unpack(`${view.direction}-${selection}`).then((block) => new Tree(block)),
  ]);
  let zoom = view.zoom < tree.size ? view.zoom : 0;
  if (previous && carriesZoom && tree !== previous.tree) {
    zoom = same('direction') ? tree.counterpartOf(previous.tree, previous.view.zoom) : 0;
  }
  const matches = previous && same('search') ? previous.matches : findMatches(index, view.search);
  return {view: {...view, zoom}, index, unit: index.metrics[metricId].unit, metric, costs, tree, matches};
}

/**
 * @param {import('./data.js').Index} index
 * @param {string} query
 */
function findMatches(index, query) {
  const matches = matcher(query);
  return query === '' ? null : index.functions.map(({name}) => matches(name));
}
