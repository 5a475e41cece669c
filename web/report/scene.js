// A scene is a view (what the reader chose, see view.js) together with the data that it shows.
import {unpack} from './data.js';
import {follow, spellPath} from './graphs/nodes.js';
import {bottomUp, topDown} from './graphs/walks.js';
import {findMatches} from './matches.js';
import {Selection} from './selection.js';
import {Run} from './timeline/run.js';
import {stretchBlock} from './timeline/stretch.js';
import {parseStretch, spellSubset} from './view.js';

/**
 * @typedef {import('./view.js').View} View
 * @typedef {import('./graphs/nodes.js').Node} Node
 *
 * @typedef {object} Report what all views share
 * @property {import('./data.js').Index} index
 * @property {import('./data.js').FunctionText[]} functions by id
 * @property {(Run | null)[]} timedRuns by side
 *
 * @typedef {object} Shown
 * @property {View} view
 * @property {import('./data.js').Metric} metric
 * @property {import('./data.js').Unit} unit
 * @property {number} subset counted from 1; 0 for all samples
 * @property {import('./view.js').Stretch | null} stretch
 * @property {Selection} selection
 * @property {import('./graphs/nodes.js').Folds} folds
 * @property {Node} root of the flame graphs
 * @property {Node} focus the node that they are zoomed to
 * @property {number} chosen the id of the function whose details show, or -1
 * @property {boolean[] | null} matches by id, during a search
 *
 * @typedef {Report & Shown} Scene
 *
 * @typedef {object} Actions what a section can ask of the page
 * @property {(changes: Partial<View>, anchor?: () => number) => Promise<void>} change `anchor` gives the y of something
 *   that must stay in place on screen
 * @property {(query: string, continues: boolean) => Promise<void>} search `continues` means that the query continues
 *   the one being typed
 * @property {(id: number) => void} inspect chooses a function, and moves the focus to its details
 * @property {() => void} closeDetails
 * @property {(node: Node, anchor?: () => number) => Promise<void>} zoom
 * @property {(wanted: boolean[]) => void} locate zooms to the widest box of these functions, and brings it into sight
 */

/** @returns {Promise<Report>} */
export async function loadReport() {
  /** @type {[import('./data.js').Index, {functions: import('./data.js').FunctionText[]}]} */
  const [index, {functions}] = await Promise.all([unpack('index'), unpack('functions')]);
  const timedRuns = await Promise.all(index.sides.map(async ({timeline}, side) =>
    (timeline === 'kept' ? new Run(await unpack(`timeline-${side}`)) : null)));
  return {index, functions, timedRuns};
}

/**
 * @param {Report} report
 * @param {number} metric
 * @param {number} subset
 * @param {import('./view.js').Stretch | null} stretch
 */
async function loadSelection({index, timedRuns}, metric, subset, stretch) {
  const run = stretch && timedRuns[stretch.side];
  if (stretch && run) {
    return new Selection(stretchBlock(run, index.metrics, metric, subset, stretch), metric, [1]);
  }
  return new Selection(await unpack(`selection-${metric}-${subset}`), metric, index.sides.map(({runs}) => runs));
}

/**
 * @param {Report} report
 * @param {View} view
 */
function stretchOf({timedRuns}, view) {
  const stretch = parseStretch(view.stretch);
  const run = stretch && timedRuns[stretch.side];
  return run && run.costsIn(view.metric) ? stretch : null;
}

/**
 * @param {Report} report
 * @param {Selection} selection
 * @param {string} selected
 */
function chosenIn({functions}, {comparison}, selected) {
  if (/^\d+$/.test(selected) && Number(selected) < functions.length) {
    return Number(selected);
  }
  return selected !== 'none' && comparison && comparison.causes.length ? comparison.causes[0].id : -1;
}

/**
 * Reuses what the previous scene has unpacked and worked out.
 * @param {Report} report
 * @param {View} view
 * @param {Scene | null} previous
 * @returns {Promise<Scene>}
 */
export async function loadScene(report, view, previous) {
  const {index, functions, timedRuns} = report;
  const metricId = index.metrics.findIndex(({name}) => name === view.metric);
  const subset = index.subsets.map(spellSubset).indexOf(view.subset) + 1;
  const stretch = stretchOf(report, view);
  const kept = (/** @type {(keyof View)[]} */ ...keys) =>
    (previous && keys.every((key) => previous.view[key] === view[key]) ? previous : null);
  const selection = kept('metric', 'subset', 'stretch')?.selection ??
    await loadSelection(report, metricId, subset, stretch);
  const folds = kept('libraries', 'recursion')?.folds ?? {
    isLibrary: view.libraries === 'folded' ? functions.map(({is_own: isOwn}) => !isOwn) : null,
    recursion: view.recursion === 'folded',
  };
  const root = kept('metric', 'subset', 'stretch', 'libraries', 'recursion', 'direction')?.root ??
    (view.direction === 'bottom-up' ? bottomUp : topDown)(selection, folds);
  const focus = follow(root, view.zoom ? view.zoom.split('.').map(Number) : []);
  const metric = index.metrics[metricId];
  return {
    index, functions, timedRuns, metric, unit: metric.unit, subset, stretch, selection, folds, root, focus,
    view: {...view, zoom: spellPath(focus), stretch: stretch ? view.stretch : ''},
    chosen: chosenIn(report, selection, view.selected),
    matches: kept('search')?.matches ?? findMatches(functions, view.search),
  };
}
