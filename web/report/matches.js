// What a search finds.
import {matcher} from '../shared/matching.js';

/** @typedef {import('./scene.js').Scene} Scene */

/** A query with this prefix matches the rest against each function's file or module, not its name. */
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
 * By side: the cost of the stacks through any of these functions, and the whole cost. `doubt` is "about " or "at least
 * " if the result is not exact.
 * @param {Scene} scene
 * @param {number[]} ids
 */
export function sharesThrough({selection, matches}, ids) {
  const {tree} = selection;
  // A function's total is exact even where the tree is pruned or estimated.
  const totals = ids.map((id) => selection.figures(id, 'total'));
  const needsTree = ids.length > 1 || totals.flat().includes(null);
  const outermost = needsTree && matches ? tree.outermost((id) => matches[id]) : [];
  const sides = selection.totals.map((_, side) => {
    const inTree = outermost.reduce((sum, at) => sum + tree.widths[side][at], 0);
    const part = totals.reduce((most, total) => Math.max(most, Math.abs(Number(total[side]))), inTree);
    return {part, whole: tree.widths[side][0]};
  });
  const doubt = tree.block.estimated ? 'about ' : tree.block.pruned.length ? 'at least ' : '';
  return {sides, doubt: needsTree ? doubt : ''};
}
