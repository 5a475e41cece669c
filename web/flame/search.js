import {matcher} from '../shared/matching.js';

/** Each function's share of each side. A picture has this list only if it leaves out boxes that are too thin. */
const LIST = document.getElementById('functions');
const FUNCTIONS = String(LIST && LIST.textContent).split('\n').slice(1, -1).map((line) => {
  const [base, head, ...name] = line.split(' ');
  return {name: name.join(' '), shares: [Number(base), Number(head)]};
});

/**
 * Marks the boxes that match and those that lead to them, and gives the share of the graph that the matches cover.
 * @param {import('./graphs.js').Graph} graph
 * @param {(name: string) => boolean} matches
 */
function mark({boxes}, matches) {
  let covered = 0;
  let coveredUntil = 0;
  for (const box of boxes) {
    const isMatch = box.node > 0 && matches(box.name);
    box.group.classList.toggle('match', isMatch);
    if (isMatch && box.node >= coveredUntil) {
      covered += box.width / boxes[0].width;
      coveredUntil = box.end;
    }
  }
  let nextMatch = Infinity;
  for (const box of [...boxes].reverse()) {
    box.group.classList.toggle('to-match', nextMatch < box.end);
    nextMatch = box.group.classList.contains('match') ? box.node : nextMatch;
  }
  return covered;
}

/**
 * Marks the boxes that match, and says how much of each side the matching functions hold.
 * @param {import('./graphs.js').Graph[]} graphs
 * @param {string} query
 */
export function search(graphs, query) {
  const matches = query === '' ? () => false : matcher(query);
  const listed = FUNCTIONS.filter(({name}) => matches(name));
  const drawn = new Set(graphs.flatMap(({boxes}) => boxes.slice(1).map(({name}) => name).filter(matches)));
  // Several functions may be in the same thin stacks, so their shares cannot be added up.
  const isExact = !LIST || (listed.length === 1 && [...drawn].every((name) => name === listed[0].name));
  const covers = graphs.map((graph) => mark(graph, matches));
  const sides = graphs.some(({id}) => id === 'base') && graphs.length > 1 ? graphs.slice(0, 2) : graphs;
  const shares = sides.map(({id}, i) => {
    const totals = id === 'gain' || id === 'loss' ? [] : listed.map((each) => each.shares[Number(id === 'head')]);
    return `${(100 * Math.max(covers[i], ...totals)).toFixed(1)}% of the ${id}`;
  });
  if (!listed.length && !drawn.size) {
    return query && (LIST ? 'No function with 0.05% of the cost or more matches' : 'Nothing matches');
  }
  const next = drawn.size ? 'Enter zooms to the widest box' : 'Its boxes are too thin to draw; see --minwidth';
  return `Matches hold ${isExact ? '' : 'at least '}${shares.join(', ')}. ${next}.`;
}
