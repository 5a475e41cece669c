import {matcher} from '../shared/matching.js';

/**
 * Marks the boxes that match, and says how much of each side they cover.
 * @param {import('./graphs.js').Graph[]} graphs
 * @param {string} query
 */
export function search(graphs, query) {
  const matches = matcher(query);
  const shares = [];
  for (const {id, boxes} of graphs) {
    let covered = 0;
    let coveredUntil = 0;
    for (const box of boxes) {
      const isMatch = query !== '' && box.node > 0 && matches(box.name);
      box.group.classList.toggle('match', isMatch);
      if (isMatch && box.node >= coveredUntil) {
        covered += box.width;
        coveredUntil = box.end;
      }
    }
    if (covered) {
      shares.push(`${((100 * covered) / boxes[0].width).toFixed(1)}% of the ${id}`);
    }
  }
  return query === '' ? '' : `Matching boxes cover ${shares.join(', ') || 'nothing'}`;
}
