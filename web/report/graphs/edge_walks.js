// A function's callers and callees in a call graph. The first level is as measured. Further ones are estimates, which
// assume that a function behaves the same for every caller.
import {figuresAt} from '../data.js';
import {childMaker, foldedAfter, Node} from './nodes.js';

/**
 * @typedef {import('../selection.js').Selection} Selection
 * @typedef {NonNullable<import('../data.js').SelectionBlock['edges']>} Edges
 * @typedef {'caller' | 'callee'} Relation
 */

/**
 * With libraries folded, a library call below this share of the selected function is not followed to the user's code
 * beyond it.
 */
const LEAST_FOLLOWED_SHARE = 0.001;

/**
 * @type {WeakMap<number[], Map<number, number[]>>} each function's edges, cached for `edges.caller` and `edges.callee`
 */
const EDGE_LISTS = new WeakMap();

/**
 * The edges to a function's callers, or to its callees.
 * @param {Edges} edges
 * @param {number} id
 * @param {Relation} relation
 */
export function edgesOf(edges, id, relation) {
  const ownEnds = relation === 'caller' ? edges.callee : edges.caller;
  const lists = EDGE_LISTS.get(ownEnds) || new Map();
  if (!EDGE_LISTS.has(ownEnds)) {
    ownEnds.forEach((end, edge) => (lists.has(end) ? lists.get(end).push(edge) : lists.set(end, [edge])));
    EDGE_LISTS.set(ownEnds, lists);
  }
  return /** @type {number[]} */ (lists.get(id) || []);
}

/**
 * By side: a function's total cost. If a cycle makes that unknown, it is estimated from the function's edges.
 * @param {Selection} selection
 * @param {Edges} edges
 * @param {number} id
 */
export function costThrough(selection, edges, id) {
  const selves = selection.figures(id, 'self');
  const sum = (/** @type {Relation} */ relation, /** @type {number} */ side) =>
    edgesOf(edges, id, relation).reduce((cost, edge) => cost + Number(figuresAt(edges.sides, 'total', edge)[side]), 0);
  return selection.figures(id, 'total').map((total, side) =>
    total ?? Math.max(sum('caller', side), Number(selves[side]) + sum('callee', side)));
}

/**
 * @param {Selection} selection
 * @param {Edges} edges
 * @param {Relation} relation
 * @param {Node} node
 */
function neighbours(selection, edges, relation, node) {
  const isEarlier = foldedAfter(node, {isLibrary: null, recursion: true});
  const shares = costThrough(selection, edges, node.id).map((whole, side) => (whole ? node.totals[side] / whole : 0));
  const found = edgesOf(edges, node.id, relation).filter((edge) => !isEarlier(edges[relation][edge])).map((edge) => {
    const next = new Node(edges[relation][edge], node, node.walk);
    figuresAt(edges.sides, 'total', edge).forEach((total, side) => (next.totals[side] = Number(total) * shares[side]));
    return next;
  });
  // In a cycle, edges can add up to more than the function's total.
  shares.forEach((_, side) => {
    const sum = found.reduce((size, next) => size + Math.abs(next.totals[side]), 0);
    const fit = sum > node.widths[side] ? node.widths[side] / sum : 1;
    found.forEach((next) => (next.widths[side] = Math.abs(next.totals[side]) * fit));
  });
  return found;
}

/**
 * @param {Selection} selection
 * @param {Edges} edges
 * @param {import('./nodes.js').Folds} folds
 * @param {number} id
 */
export function aroundInGraph(selection, edges, {isLibrary}, id) {
  /** @param {Relation} relation */
  function rootTowards(relation) {
    /** @type {Node} */
    const root = new Node(id, null, {
      expand(node) {
        const {childFor, all} = childMaker(node);
        for (const pending = [node]; pending.length; ) {
          for (const next of neighbours(selection, edges, relation, /** @type {Node} */ (pending.pop()))) {
            if (!isLibrary || !isLibrary[next.id]) {
              const child = childFor(next.id);
              child.totals = child.totals.map((total, side) => total + next.totals[side]);
              child.widths = child.widths.map((width, extent) => width + next.widths[extent]);
            } else if (next.size >= LEAST_FOLLOWED_SHARE * root.size) {
              pending.push(next);
            }
          }
        }
        return all();
      },
      leadsTo: () => false,
      subjectOf: (node) => ({id: relation === 'caller' ? id : node.id, scope: 'total'}),
    });
    return root;
  }
  return {callers: rootTowards('caller'), callees: rootTowards('callee')};
}
