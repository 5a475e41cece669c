// The graphs that are made from the call tree: towards callees or towards callers, from the run or from one function.
import {childMaker, foldedAfter, Node} from './nodes.js';
import {widthOf} from './tree.js';

/**
 * @typedef {import('../selection.js').Selection} Selection
 * @typedef {import('./tree.js').Tree} Tree
 * @typedef {import('./nodes.js').Folds} Folds
 * @typedef {import('./nodes.js').Walk} Walk
 */

/**
 * @param {Node} node
 * @param {Tree} tree
 * @param {number} stack
 */
function addTotal(node, {totals, widths}, stack) {
  for (let side = 0; side < totals.length; side++) {
    node.totals[side] += totals[side][stack];
  }
  for (let extent = 0; extent < widths.length; extent++) {
    node.widths[extent] += widths[extent][stack];
  }
}

/**
 * @param {Node} node
 * @param {Tree} tree
 * @param {number} base
 * @param {number} head
 */
function addCost(node, {widths, drift}, base, head) {
  node.totals[0] += base;
  node.totals[1] += head;
  for (let extent = 0; extent < widths.length; extent++) {
    node.widths[extent] += widthOf(extent, base, head, drift);
  }
}

/**
 * @param {Node} node
 * @param {Tree} tree
 * @param {number} stack
 */
function addSelf(node, tree, stack) {
  addCost(node, tree, tree.selves[0][stack], tree.selves.length === 2 ? tree.selves[1][stack] : 0);
}

/**
 * @param {Node} node
 * @param {Tree} tree
 * @param {number} stack
 */
function merge(node, tree, stack) {
  node.stacks.push(stack);
  addTotal(node, tree, stack);
  for (let side = 0; side < tree.selves.length; side++) {
    node.selves[side] += tree.selves[side][stack];
  }
}

/**
 * @param {(wanted: boolean[]) => ArrayLike<number>} mark by stack, above 0 where a wanted function lies beyond it
 * @returns {Walk['leadsTo']}
 */
function leadsToMarked(mark) {
  /** @type {WeakMap<boolean[], ArrayLike<number>>} */
  const known = new WeakMap();
  return (node, wanted) => {
    const marks = known.get(wanted) || mark(wanted);
    known.set(wanted, marks);
    return !node.parent || node.stacks.some((stack) => marks[stack] > 0);
  };
}

/**
 * @param {Tree} tree
 * @param {Folds} folds
 * @returns {Walk}
 */
function towardsCallees(tree, folds) {
  const {ids, firstChildren, nextSiblings} = tree;
  /** @param {Node} node */
  function expand(node) {
    const {childFor, all} = childMaker(node);
    const isFolded = foldedAfter(node, folds);
    for (const pending = [...node.stacks]; pending.length; ) {
      for (let stack = firstChildren[Number(pending.pop())]; stack; stack = nextSiblings[stack]) {
        if (isFolded(ids[stack])) {
          pending.push(stack);
        } else {
          merge(childFor(ids[stack]), tree, stack);
        }
      }
    }
    return all();
  }
  const leadsTo = leadsToMarked((wanted) => {
    const counts = tree.addUp((stack) => Number(stack > 0 && wanted[ids[stack]]));
    return counts.map((count, stack) => count - Number(stack > 0 && wanted[ids[stack]]));
  });
  return {expand, leadsTo, subjectOf: ({id}) => ({id, scope: 'total'})};
}

/**
 * Returns a function that finds a node's callers. The cost of each of the node's `origins` goes to the first function
 * that is not folded, at or above the matching entry of `starts`.
 * @param {Tree} tree
 * @param {Folds} folds
 * @param {typeof addTotal} add
 */
function callerFinder(tree, folds, add) {
  const {ids, parents} = tree;
  return (/** @type {Node} */ node, /** @type {number[]} */ starts) => {
    const {childFor, all} = childMaker(node);
    const isFolded = foldedAfter(node, folds);
    for (let i = 0; i < starts.length; i++) {
      let stack = starts[i];
      while (stack && isFolded(ids[stack])) {
        stack = parents[stack];
      }
      if (stack) {
        const child = childFor(ids[stack]);
        child.stacks.push(stack);
        child.origins.push(node.origins[i]);
        add(child, tree, node.origins[i]);
      }
    }
    return all();
  };
}

/** @param {Tree} tree */
function leadsToCallers(tree) {
  return leadsToMarked((wanted) => tree.calledFrom((id) => wanted[id]));
}

/**
 * @param {Selection} selection
 * @param {Folds} folds
 */
export function topDown({tree}, folds) {
  const root = new Node(-1, null, towardsCallees(tree, folds));
  merge(root, tree, 0);
  return root;
}

/**
 * A pruned tree lacks some of each function's self cost, so the first level takes its costs from the table.
 * @param {Selection} selection
 * @param {Node} root
 * @param {Node[]} found
 */
function withWholeSelfCosts(selection, root, found) {
  const byId = new Map(found.map((node) => [node.id, node]));
  return selection.ids.map((id) => {
    const node = new Node(id, root, root.walk);
    node.stacks = byId.get(id)?.stacks ?? [];
    node.origins = byId.get(id)?.origins ?? [];
    const [base, head = 0] = selection.figures(id, 'self').map(Number);
    addCost(node, selection.tree, base, head);
    return node;
  });
}

/**
 * @param {Selection} selection
 * @param {Folds} folds
 */
export function bottomUp(selection, folds) {
  const {tree} = selection;
  const findCallers = callerFinder(tree, folds, addSelf);
  /** @param {Node} node */
  function expand(node) {
    const found = findCallers(node, node.parent ? node.stacks.map((stack) => tree.parents[stack]) : node.origins);
    const isPartial = !node.parent && !folds.isLibrary && tree.block.pruned.length > 0;
    return isPartial ? withWholeSelfCosts(selection, node, found) : found;
  }
  /** @type {Walk['subjectOf']} */
  const subjectOf = ({first: {id}}) =>
    (folds.isLibrary ? {id, scope: 'total', isFoldedSelf: true} : {id, scope: 'self'});
  const root = new Node(-1, null, {expand, leadsTo: leadsToCallers(tree), subjectOf});
  root.origins = [...tree.ids.keys()].filter((stack) => tree.selves.some((costs) => costs[stack] !== 0));
  addTotal(root, tree, 0);
  return root;
}

/**
 * The roots of one function's callers and callees. Where it is recursive, both start from its outermost call.
 * @param {Selection} selection
 * @param {Folds} folds
 * @param {number} id
 */
export function aroundInStacks({tree}, folds, id) {
  const findCallers = callerFinder(tree, folds, addTotal);
  const callees = new Node(id, null, towardsCallees(tree, folds));
  const callers = new Node(id, null, {
    expand: (node) => findCallers(node, node.stacks.map((stack) => tree.parents[stack])),
    leadsTo: leadsToCallers(tree),
    subjectOf: () => ({id, scope: 'total'}),
  });
  tree.outermost((each) => each === id).forEach((stack) => merge(callees, tree, stack));
  return {callers: Object.assign(callers, {stacks: callees.stacks, origins: callees.stacks}), callees};
}
