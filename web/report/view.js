// What the reader has chosen to look at, and its spelling in the URL's fragment.

/**
 * @typedef {object} View
 * @property {string} metric a name
 * @property {string} thread a label, or empty for all
 * @property {string} graphs
 * @property {string} direction
 * @property {string} shape
 * @property {number} zoom a node of the tree that metric, thread and direction give
 * @property {number} selected a row, or -1
 * @property {string} search
 * @property {string} sort a column's key, after `-` for the reverse order; empty for the ranking
 * @property {string} theme
 */

/** The first of each is the default. */
export const CHOICES = {
  graphs: ['all', 'base', 'head', 'delta'],
  direction: ['top-down', 'bottom-up'],
  shape: ['icicle', 'flame'],
  theme: ['system', 'light', 'dark'],
};

/**
 * Whatever the fragment lacks, or has wrong, gets its default.
 * @param {import('./data.js').Index} index
 * @param {string} fragment
 * @returns {View}
 */
export function parseView(index, fragment) {
  const given = new URLSearchParams(fragment.replace(/^#/, ''));
  const choice = (/** @type {string} */ key, /** @type {string[]} */ choices) =>
    choices.find((value) => value === given.get(key)) || choices[0];
  const id = (/** @type {string} */ key) => (/^\d+$/.test(given.get(key) || '') ? Number(given.get(key)) : -1);
  return {
    metric: choice('metric', [index.metrics[index.chosen], ...index.metrics].map((metric) => metric.name)),
    thread: choice('thread', ['', ...index.threads]),
    graphs: choice('graphs', CHOICES.graphs),
    direction: choice('direction', CHOICES.direction),
    shape: choice('shape', CHOICES.shape),
    zoom: Math.max(0, id('zoom')),
    selected: id('selected') < index.functions.length ? id('selected') : -1,
    search: given.get('search') || '',
    sort: given.get('sort') || '',
    theme: choice('theme', CHOICES.theme),
  };
}

/**
 * @param {import('./data.js').Index} index
 * @param {View} view
 */
export function spellView(index, view) {
  const defaults = new Map(Object.entries(parseView(index, '')));
  const chosen = Object.entries(view).filter(([key, value]) => value !== defaults.get(key));
  return `#${new URLSearchParams(chosen.map(([key, value]) => [key, String(value)]))}`;
}
