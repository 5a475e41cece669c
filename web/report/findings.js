// The functions that the summary names, each with its explanation.
import {difference, figureAt} from './data.js';
import {fillGradually, html, joined} from './dom.js';
import {rowDots} from './dots.js';
import {badge, brief, functionLink, placeTag, presenceTag} from './phrases.js';
import {amount, amounts, change, counted, interval, percentChange, share} from './quantity.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./scene.js').Actions} Actions
 * @typedef {import('./data.js').Comparison} Comparison
 * @typedef {import('./data.js').Finding} Finding
 * @typedef {import('./dom.js').Child} Child
 */

const FIRST_SHOWN = 5;
const LONGEST_PATH = 5;
const MOST_NAMED = 3;

/**
 * @param {Scene} scene
 * @param {Actions} actions
 * @param {Finding} finding
 * @returns {Child[]}
 */
function explainCallers(scene, actions, {path, path_share: pathShare, through, is_spread: isSpread}) {
  if (path.length > 1) {
    /** @type {Child[]} */
    const steps = path.slice(0, -1).map(({id}) => functionLink(scene, actions, id, brief));
    if (steps.length > LONGEST_PATH) {
      steps.splice(1, steps.length - LONGEST_PATH + 1, '…');
    }
    return [`${Math.round(100 * Number(pathShare))}% of it through `, ...joined(steps, ' › ')];
  }
  const callers = through.slice(0, MOST_NAMED).map(({id, delta}) =>
    html('span', {}, functionLink(scene, actions, id, brief), ` ${change(delta, scene.unit)}`));
  return isSpread ? ['spread over ', ...joined(callers, ', '), through.length > MOST_NAMED && ', …'] : [];
}

/**
 * The lines under a finding's name.
 * @param {Scene} scene
 * @param {Actions} actions
 * @param {Finding} finding
 */
export function explain(scene, actions, finding) {
  const names = (/** @type {string} */ words, /** @type {{id: number}[]} */ rows) =>
    rows.length ? [words, ...joined(rows.map(({id}) => functionLink(scene, actions, id, brief)), ', ')] : [];
  const lines = [names('the same cost was in ', finding.moved_from), names('the same cost is in ', finding.moved_to)];
  if (!finding.moved_from.length && !finding.moved_to.length) {
    lines.push(finding.former_name ? [`was ${finding.former_name}`] : []);
    lines.push(finding.label === 'moved' ? [] : explainCallers(scene, actions, finding));
  }
  if (finding.scope === 'total' && finding.is_leading) {
    lines.push(['in its callees, none of which stands out alone']);
  }
  if (finding.call_change) {
    lines.push([finding.call_change.replace(/ -> /g, ' → ')]);
  }
  return lines.filter((line) => line.length).map((line) => html('p', {class: 'why'}, ...line));
}

/**
 * A row's change net of the common factor, with its 95% interval; null where the runs give none.
 * @param {import('./data.js').Judgements} judgements
 * @param {number} row
 * @param {import('./data.js').Unit} unit
 */
export function estimateOf(judgements, row, unit) {
  const estimate = figureAt(judgements.estimate, row);
  const margin = figureAt(judgements.margin, row);
  if (estimate === null || !margin) {
    return null;
  }
  return {change: change(estimate, unit), interval: interval(estimate - margin, estimate + margin, unit)};
}

/**
 * @param {Scene} scene
 * @param {Comparison} comparison
 * @param {Actions} actions
 * @param {Finding} finding
 */
function findingItem(scene, comparison, actions, finding) {
  const {id: row, scope} = finding;
  const verdict = comparison[scope].verdict[row];
  const sides = [finding.base[scope], finding.head[scope]];
  const estimate = estimateOf(comparison[scope], row, scene.unit);
  const size = estimate ? estimate.change : change(difference(sides), scene.unit);
  return html('li', {},
    badge(verdict, finding.label || 'unconfirmed'),
    html('div', {class: 'what'},
      html('p', {}, functionLink(scene, actions, row), presenceTag(scene, row), placeTag(scene, row)),
      ...explain(scene, actions, finding)),
    html('div', {class: 'size'},
      html('strong', {class: verdict}, verdict === 'moved' ? amount(sides[1], scene.unit) : size),
      verdict !== 'moved' && html('span', {}, estimate ? estimate.interval : percentChange(sides))),
    rowDots(scene, row, scope).pop() || html('div', {class: 'raw'}, amounts(sides, scene.unit)));
}

/**
 * @param {Scene} scene
 * @param {Comparison} comparison
 * @param {boolean} hasVerdicts
 */
function captionFor({index: {noun}}, comparison, hasVerdicts) {
  if (comparison.findings.every(({scope, is_leading: isLeading}) => scope === 'total' && !isLeading)) {
    return `No ${noun}'s self cost differs.`;
  }
  if (!comparison.can_confirm) {
    return 'The largest changes of self cost.';
  }
  const drift = 100 * (comparison.overall.common_factor - 1);
  const what = hasVerdicts ? 'Changes of self cost' : `No ${noun} stands out. The largest changes of self cost`;
  const net = `, net of ${drift > 0 ? '+' : ''}${drift.toFixed(1)}% by which everything moved together`;
  return `${what}${comparison.is_exact ? '' : ', with 95% intervals'}${Math.abs(drift) >= 0.05 ? net : ''}.`;
}

/**
 * @param {Scene} scene
 * @param {Comparison} comparison
 * @param {Actions} actions
 */
export function findingList(scene, comparison, actions) {
  // A move is told once, where the cost went.
  const told = comparison.findings.filter((finding) =>
    !finding.moved_to.length && (finding.is_leading || finding.scope === 'self'));
  const judged = told.filter((finding) => finding.is_leading);
  const shown = comparison.can_confirm && judged.length ? judged : told;
  const list = html('ul', {id: 'findings'});
  const more = fillGradually(list, shown, FIRST_SHOWN, (finding) => findingItem(scene, comparison, actions, finding));
  const leftOut = comparison.findings_left_out;
  const caption = captionFor(scene, comparison, judged.length > 0) +
    (leftOut ? ` The table has ${counted(leftOut, `more ${scene.index.noun}`)} than this list can hold.` : '');
  return [html('p', {class: 'caption'}, caption), list, more];
}

/**
 * For one profile.
 * @param {Scene} scene
 * @param {Actions} actions
 */
export function costliestList(scene, actions) {
  const {rows: {row: rows, sides: [side]}, totals: [overall]} = scene.costs;
  const scope = side.self ? 'self' : 'total';
  const costs = rows.map((row, i) => ({row, cost: figureAt(side[scope], i) || 0})).filter(({cost}) => cost > 0);
  const items = costs.sort((a, b) => b.cost - a.cost).slice(0, FIRST_SHOWN).map(({row, cost}) =>
    html('li', {},
      html('div', {class: 'what'}, functionLink(scene, actions, row)),
      html('div', {class: 'bar'}, html('div', {style: `width: ${(100 * cost) / costs[0].cost}%`})),
      html('strong', {}, amount(cost, scene.unit)),
      html('span', {class: 'faint'}, share(cost, overall))));
  const caption = `The largest ${scope} costs${scene.view.thread && ` on the thread ${scene.view.thread}`}.`;
  return [html('p', {class: 'caption'}, caption), html('ul', {id: 'costliest'}, ...items)];
}
