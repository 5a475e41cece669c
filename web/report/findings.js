// The functions whose self cost changed, each with its explanation; for one profile, the costliest.
import {fillGradually, html, joined} from './dom.js';
import {functionDots} from './dots.js';
import {
  badge, brief, choosable, functionLink, intervalTag, nameLine, pathLinks, selectionSection, shortened,
} from './phrases.js';
import {amount, amounts, change, counted, percentChange, share} from './quantity.js';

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
  // The callers' changes are raw. They are left out next to a net change, since they would not add up to it.
  const isRaw = scene.selection.comparison?.drift === 1;
  const callers = through.slice(0, MOST_NAMED).map(({id, delta}) =>
    html('span', {}, functionLink(scene, actions, id, brief), isRaw && ` ${change(delta, scene.unit)}`));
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
  const formerName = scene.selection.formerName(finding.id);
  const lines = [names('the same cost was in ', finding.moved_from), names('the same cost is in ', finding.moved_to)];
  if (!finding.moved_from.length && !finding.moved_to.length) {
    lines.push(formerName ? [`was ${shortened(formerName)}`] : []);
    lines.push(finding.label === 'moved' || finding.is_told_by_cause ? [] : explainCallers(scene, actions, finding));
  }
  if (finding.is_excused) {
    lines.push(['not part of a regressed cause: this rise is offset by savings elsewhere, or is too uncertain']);
  }
  if (finding.call_change) {
    lines.push([finding.call_change.replace(/ -> /g, ' → ').replace(/ each$/, ` of ${finding.scope} cost each`)]);
  }
  return lines.filter((line) => line.length).map((line) => html('p', {class: 'why'}, ...line));
}

/**
 * @param {Scene} scene
 * @param {Actions} actions
 * @param {Finding} finding
 */
function findingItem(scene, actions, finding) {
  const {selection, unit} = scene;
  const {id} = finding;
  const verdict = selection.verdict(id, 'self');
  const tone = finding.is_excused ? 'no-evidence' : verdict;
  const sides = selection.figures(id, 'self');
  const size = verdict === 'moved' ? amount(sides[1], unit) : change(selection.change(id, 'self'), unit);
  const doubt = intervalTag(selection.interval(id, 'self'), unit) ||
    (selection.comparison?.drift === 1 && html('span', {class: 'percent'}, percentChange(sides)));
  return html('li', choosable(actions, id),
    html('div', {class: 'what'},
      nameLine(scene, actions, id),
      html('p', {class: 'size'},
        badge(tone, finding.label || 'unconfirmed'), html('strong', {class: tone}, size), verdict !== 'moved' && doubt),
      ...explain(scene, actions, finding)),
    functionDots(scene, id, 'self') || html('div', {class: 'raw'}, amounts(sides, unit)));
}

/**
 * @param {Scene} scene
 * @param {Comparison} comparison
 * @param {boolean} hasVerdicts
 */
function captionFor({index: {noun}}, comparison, hasVerdicts) {
  if (comparison.findings.every(({scope}) => scope === 'total')) {
    return `No ${noun}'s self cost differs`;
  }
  if (!comparison.can_confirm) {
    return 'The largest changes of self cost';
  }
  return hasVerdicts ? 'Changes of self cost' : `No ${noun}'s self cost stands out. The largest changes`;
}

/**
 * @param {Scene} scene
 * @param {Comparison} comparison
 * @param {Actions} actions
 */
function findingList(scene, comparison, actions) {
  // A move is listed only once, under the function that the cost moved to.
  const told = comparison.findings.filter((finding) => !finding.moved_to.length && finding.scope === 'self');
  const judged = told.filter((finding) => finding.is_leading);
  const shown = comparison.can_confirm && judged.length ? judged : told;
  const list = html('ul', {id: 'findings'});
  const count = comparison.causes.length ? FIRST_SHOWN_BELOW_CAUSES : FIRST_SHOWN;
  const more = fillGradually(list, shown, count, (finding) => findingItem(scene, actions, finding));
  const leftOut = comparison.findings_left_out;
  const caption = (comparison.has_intervals ? ' with 95% intervals' : '') +
    (leftOut ? ` (the table has ${counted(leftOut, `more ${scene.index.noun}`)} than this list can hold)` : '');
  const heading = captionFor(scene, comparison, judged.length > 0);
  return [html('h2', {}, heading, html('span', {class: 'caption'}, caption)), list, more];
}

/**
 * @param {Scene} scene
 * @param {Actions} actions
 */
function costliestList(scene, actions) {
  const {selection, unit} = scene;
  const scope = selection.block.rows.sides[0].self ? 'self' : 'total';
  const costs = selection.ids.map((id) => ({id, cost: Number(selection.figures(id, scope)[0])}));
  const largest = costs.filter(({cost}) => cost > 0).sort((a, b) => b.cost - a.cost).slice(0, FIRST_SHOWN);
  const items = largest.map(({id, cost}) =>
    html('li', choosable(actions, id),
      nameLine(scene, actions, id),
      html('div', {class: 'bar'}, html('div', {style: `width: ${(100 * cost) / largest[0].cost}%`})),
      html('strong', {}, amount(cost, unit)),
      html('span', {class: 'faint'}, share(cost, selection.totals[0]))));
  return [html('h2', {}, `The largest ${scope} costs`), html('ul', {id: 'costliest'}, ...items)];
}

/** @param {Actions} actions */
export function findingsSection(actions) {
  return selectionSection('self-costs', 'Self costs', (scene) => {
    const {comparison} = scene.selection;
    return comparison ? findingList(scene, comparison, actions) : costliestList(scene, actions);
  });
}
