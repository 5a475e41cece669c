// What the reader has chosen to look at, and how that is encoded in the URL's fragment.

/**
 * @typedef {object} View
 * @property {string} metric a name
 * @property {string} subset a thread or a label, as `key=value`; empty for all samples
 * @property {string} stretch of one run, as `side_lane_from_to` in nanoseconds; empty for the whole study
 * @property {string} libraries
 * @property {string} recursion
 * @property {string} graphs
 * @property {string} direction
 * @property {string} shape
 * @property {string} zoom the ids on the way to a box, with dots between them
 * @property {string} selected an id, or `none`; empty for the first cause
 * @property {string} search
 * @property {string} sort a column's key, after `-` for the reverse order; empty for the ranking
 * @property {string} theme
 *
 * @typedef {{side: number, lane: number, from: number, to: number}} Stretch
 */

/** The first of each is the default. */
export const CHOICES = {
  libraries: ['shown', 'folded'],
  recursion: ['shown', 'folded'],
  graphs: ['head', 'base', 'delta', 'all'],
  direction: ['top-down', 'bottom-up'],
  shape: ['icicle', 'flame'],
  theme: ['system', 'light', 'dark'],
};

/** @param {{key: string, value: string}} subset */
export function spellSubset({key, value}) {
  return `${key}=${value}`;
}

/** @param {Stretch} stretch */
export function spellStretch({side, lane, from, to}) {
  return [side, lane, from, to].map((number) => Math.max(0, Math.round(number))).join('_');
}

/**
 * @param {string} text
 * @returns {Stretch | null}
 */
export function parseStretch(text) {
  const [side, lane, from, to] = text.split('_').map(Number);
  return /^\d(_\d+){3}$/.test(text) && from < to ? {side, lane, from, to} : null;
}

/**
 * Whatever the fragment lacks, or has wrong, gets its default. Ids and stretches are checked when the scene is loaded.
 * @param {import('./data.js').Index} index
 * @param {string} fragment
 * @returns {View}
 */
export function parseView(index, fragment) {
  const given = new URLSearchParams(fragment.replace(/^#/, ''));
  const text = (/** @type {string} */ key) => given.get(key) || '';
  const choice = (/** @type {string} */ key, /** @type {string[]} */ choices) =>
    choices.find((value) => value === text(key)) || choices[0];
  return {
    metric: choice('metric', [index.metrics[index.chosen], ...index.metrics].map((metric) => metric.name)),
    subset: choice('subset', ['', ...index.subsets.map(spellSubset)]),
    stretch: text('stretch'),
    libraries: choice('libraries', CHOICES.libraries),
    recursion: choice('recursion', CHOICES.recursion),
    graphs: choice('graphs', CHOICES.graphs),
    direction: choice('direction', CHOICES.direction),
    shape: choice('shape', CHOICES.shape),
    zoom: text('zoom'),
    selected: text('selected'),
    search: text('search'),
    sort: text('sort'),
    theme: choice('theme', CHOICES.theme),
  };
}

/**
 * @param {import('./data.js').Index} index
 * @param {View} view
 */
export function spellView(index, view) {
  const defaults = new Map(Object.entries(parseView(index, '')));
  return `#${new URLSearchParams(Object.entries(view).filter(([key, value]) => value !== defaults.get(key)))}`;
}
