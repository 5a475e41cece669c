// A node's change and colour. src/compare/flames.c has the same rules for the SVG.
import {difference} from '../data.js';
import {GAIN} from './tree.js';

/**
 * @typedef {import('../scene.js').Scene} Scene
 * @typedef {import('./nodes.js').Node} Node
 */

/** Indexes into PD_COLORS in src/output/svg/palette.c. */
export const GREY = 4;
export const MOVED = 9;
const FIRST_NAME_COLOR = 10;
const NAME_COLORS = 6;

/**
 * The node's share of the estimated change on which its verdict is based. The change is raw if there are no verdicts,
 * and always for the root.
 * @param {Scene} scene
 * @param {Node} node
 */
export function changeOf({selection}, node) {
  const [base, head] = node.totals;
  const drift = node.id < 0 ? 1 : selection.tree.drift;
  const change = Number(difference([base, head / drift]));
  if (node.id < 0 || !selection.comparison?.can_confirm) {
    return change;
  }
  const {id, scope} = node.walk.subjectOf(node);
  const [wholeBase, wholeHead] = selection.figures(id, scope).map(Number);
  const rest = Number(difference([difference([wholeBase, wholeHead / drift]), selection.change(id, scope)]));
  const size = Math.abs(base) + Math.abs(head) / drift;
  const share = (rest * size) / (Math.abs(wholeBase) + Math.abs(wholeHead) / drift);
  return Number.isFinite(share) ? change + share : change;
}

/**
 * The test of the cost that the node is a part of. If a total shows no evidence of a change, the function may still be
 * a cause, whose test is then used. Self cost with libraries folded in has no test of its own: it uses the cause's test
 * if there is one, and else that of the self cost.
 * @param {Scene} scene
 * @param {import('../data.js').Comparison} comparison
 * @param {Node} node
 * @returns {{verdict: import('../data.js').Verdict, estimate: number | null, of: 'run' | 'cause' | 'self' | 'total'}}
 */
export function testOf({selection}, {overall, causes}, node) {
  if (node.id < 0) {
    return {verdict: overall.verdict, estimate: overall.delta, of: 'run'};
  }
  const {id, scope, isFoldedSelf} = node.walk.subjectOf(node);
  const of = isFoldedSelf ? 'self' : scope;
  const verdict = selection.verdict(id, of);
  const mayBeCause = isFoldedSelf || (verdict === 'no-evidence' && scope === 'total');
  const cause = mayBeCause && causes.find((each) => each.id === id);
  return cause
    ? {verdict: cause.verdict, estimate: cause.estimate, of: 'cause'}
    : {verdict, estimate: selection.change(id, of), of};
}

/** @param {string} name */
function colorOfName(name) {
  let hash = 0;
  for (let i = 0; i < name.length; i++) {
    hash = (31 * hash + name.charCodeAt(i)) % 65521;
  }
  return FIRST_NAME_COLOR + (hash % NAME_COLORS);
}

/**
 * @param {Scene} scene
 * @param {Node} node
 * @param {number} extent
 */
export function colorOf(scene, node, extent) {
  const {comparison, tree} = scene.selection;
  if (!comparison) {
    return node.id < 0 ? GREY : colorOfName(scene.functions[node.id].name);
  }
  const {verdict, estimate} = testOf(scene, comparison, node);
  if (verdict === 'moved' || (comparison.can_confirm && verdict === 'no-evidence')) {
    return verdict === 'moved' ? MOVED : GREY;
  }
  const change = extent < GAIN ? changeOf(scene, node) : (extent === GAIN ? 1 : -1) * node.widths[extent];
  const shade = comparison.shade_shares.filter((least) => Math.abs(change) >= least * tree.runSize).length - 1;
  if (!comparison.can_confirm) {
    return GREY + Math.sign(change) * shade;
  }
  // A box that moved the opposite way to its function stays grey, since the verdict is no evidence for it.
  return change * Number(estimate) < 0 ? GREY : GREY + Math.sign(change) * (verdict === 'suspect' ? 1 : shade || 1);
}
