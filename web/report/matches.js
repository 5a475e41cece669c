// What a search finds.
import {matcher} from '../shared/matching.js';

/** @typedef {import('./scene.js').Scene} Scene */

/** A query that starts so finds the functions whose file or module has the rest in it. */
export const FILE_PREFIX = 'file:';

/**
 * By id; null without a query.
 * @param {import('./data.js').FunctionText[]} functions
 * @param {string} query
 */
export function findMatches(functions, query) {
  const isForFiles = query.startsWith(FILE_PREFIX);
  const matches = matcher(isForFiles ? query.slice(FILE_PREFIX.length) : query);
  return query === '' ? null : functions.map(({name, file, module}) => matches(isForFiles ? file || module : name));
}

/**
 * The selection's matching functions, the costliest first.
 * @param {Scene} scene
 */
export function matchingIds({selection, matches}) {
  const sized = selection.ids.filter((id) => matches && matches[id]).map((id) => {
    const costs = [...selection.figures(id, 'total'), ...selection.figures(id, 'self')];
    return {id, size: Math.max(...costs.map((cost) => Math.abs(Number(cost))))};
  });
  return sized.sort((a, b) => b.size - a.size).map(({id}) => id);
}

/**
 * The files and modules whose own paths match.
 * @param {Scene} scene
 */
export function matchingFiles({selection, functions, view: {search}}) {
  const files = new Set(selection.ids.map((id) => functions[id].file || functions[id].module));
  files.delete('');
  return search.startsWith(FILE_PREFIX) ? [] : [...files].filter(matcher(search));
}

/**
 * By side: the share of the cost that lies in stacks through any of these functions.
 * @param {Scene} scene
 * @param {number[]} ids
 */
export function sharesThrough({selection, matches}, ids) {
  const {tree} = selection;
  // A lone function's total is exact even where the tree is pruned or estimated.
  const totals = ids.length === 1 ? selection.figures(ids[0], 'total') : [null];
  const outermost = totals.includes(null) && matches ? tree.outermost((id) => matches[id]) : null;
  return selection.totals.map((_, side) => {
    const width = outermost ? outermost.reduce((sum, at) => sum + tree.widths[side][at], 0) : Number(totals[side]);
    return {part: Math.abs(width), whole: tree.widths[side][0]};
  });
}
