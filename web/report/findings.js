// The functions whose self cost the summary lists, each with its explanation.
import {difference, figureAt} from './data.js';
import {fillGradually, html, joined} from './dom.js';
import {rowDots} from './dots.js';
import {badge, brief, functionLink, nameLine, pathLinks, shortened} from './phrases.js';
import {amount, amounts, change, counted, interval, percentChange, share} from './quantity.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./scene.js').Actions} Actions
 * @typedef {import('./data.js').Comparison} Comparison
 * @typedef {import('./data.js').Finding} Finding
 * @typedef {import('./dom.js').Child} Child
 */

const FIRST_SHOWN = 5;
const FIRST_SHOWN_BELOW_CAUSES = 3;
const MOST_NAMED = 3;

/**
 * @param {Scene} scene
 * @param {Actions} actions
 * @param {Finding} finding
 * @returns {Child[]}
 */
function explainCallers(scene, actions, finding) {
  const {path, path_share: pathShare, own_callers: own, through, is_spread: isSpread} = finding;
  if (path.length > 1) {
    const words = `${Math.round(100 * Number(pathShare))}% of it through `;
    return own.length ? [words, ...pathLinks(scene, actions, own)] : [];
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
    lines.push(finding.former_name ? [`was ${shortened(finding.former_name)}`] : []);
    lines.push(finding.label === 'moved' || finding.is_told_by_cause ? [] : explainCallers(scene, actions, finding));
  }
  if (finding.is_excused) {
    lines.push(['no regressed cause holds this rise in self cost: it was paid for by a fall, or is too uncertain']);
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
  const row = finding.id;
  const verdict = comparison.self.verdict[row];
  const tone = finding.is_excused ? 'no-evidence' : verdict;
  const sides = [finding.base.self, finding.head.self];
  const estimate = estimateOf(comparison.self, row, scene.unit);
  const size = estimate ? estimate.change : change(difference(sides), scene.unit);
  return html('li', {},
    badge(tone, finding.label || 'unconfirmed'),
    html('div', {class: 'what'}, nameLine(scene, actions, row), ...explain(scene, actions, finding)),
    html('div', {class: 'size'},
      html('strong', {class: tone}, verdict === 'moved' ? amount(sides[1], scene.unit) : size),
      verdict !== 'moved' && html('span', {}, estimate ? estimate.interval : percentChange(sides))),
    rowDots(scene, row, 'self').pop() || html('div', {class: 'raw'}, amounts(sides, scene.unit)));
}

/**
 * @param {Scene} scene
 * @param {Comparison} comparison
 * @param {boolean} hasVerdicts
 */
function captionFor({index: {noun}}, comparison, hasVerdicts) {
  if (comparison.findings.every(({scope}) => scope === 'total')) {
    return `No ${noun}'s self cost differs.`;
  }
  if (!comparison.can_confirm) {
    return 'The largest changes of self cost.';
  }
  const what = hasVerdicts ? 'Changes of self cost' : `No ${noun}'s self cost stands out. The largest changes`;
  return `${what}${comparison.has_intervals ? ', with 95% intervals' : ''}.`;
}

/**
 * @param {Scene} scene
 * @param {Comparison} comparison
 * @param {Actions} actions
 */
export function findingList(scene, comparison, actions) {
  // A move is told once, where the cost went.
  const told = comparison.findings.filter((finding) => !finding.moved_to.length && finding.scope === 'self');
  const judged = told.filter((finding) => finding.is_leading);
  const shown = comparison.can_confirm && judged.length ? judged : told;
  const list = html('ul', {id: 'findings'});
  const count = comparison.causes.length ? FIRST_SHOWN_BELOW_CAUSES : FIRST_SHOWN;
  const more = fillGradually(list, shown, count, (finding) => findingItem(scene, comparison, actions, finding));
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
      html('div', {class: 'what'}, functionLink(scene, actions, row, shortened)),
      html('div', {class: 'bar'}, html('div', {style: `width: ${(100 * cost) / costs[0].cost}%`})),
      html('strong', {}, amount(cost, scene.unit)),
      html('span', {class: 'faint'}, share(cost, overall))));
  const caption = `The largest ${scope} costs${scene.view.thread && ` on the thread ${scene.view.thread}`}.`;
  return [html('p', {class: 'caption'}, caption), html('ul', {id: 'costliest'}, ...items)];
}
