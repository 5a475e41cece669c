// The answer, at the top of the page: totals, the overall verdict and the causes.
import {causeList} from './causes.js';
import {html} from './dom.js';
import {dotPlot} from './dots.js';
import {glossary} from './glossary.js';
import {badge, selectionSection} from './phrases.js';
import {amounts, change, counted, interval, percentChange} from './quantity.js';
import {describeStretch} from './timeline/stretch.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./scene.js').Actions} Actions
 * @typedef {import('./data.js').Comparison} Comparison
 */

/** @param {Scene} scene */
function describeRuns({selection: {runCounts: [base, head]}, metric}) {
  const isSingle = base === 1 && (!head || head === 1);
  const runs = `${isSingle ? '' : metric.is_mean ? 'mean of ' : 'sum of '}${counted(base, 'run')}`;
  return head ? `${runs} against ${head}` : runs;
}

/** @param {Comparison} comparison */
function overallBadge({overall: {verdict}, overall_is_tested: isTested}) {
  if (verdict === 'no-evidence') {
    return isTested && badge(verdict, 'no evidence of a change overall');
  }
  return badge(verdict, verdict === 'suspect' ? 'unconfirmed' : verdict);
}

/** @param {Scene} scene */
function headline(scene) {
  const {unit, metric, stretch, selection: {comparison, totals, block}} = scene;
  const figures = html('p', {class: 'figures'}, html('strong', {id: 'totals'}, amounts(totals, unit)));
  const facts = [metric.name + (stretch ? '' : metric.per_phrase), describeRuns(scene)];
  if (comparison) {
    const {delta, interval: ends, verdict} = comparison.overall;
    const percent = delta ? percentChange(totals) : '';
    const text = change(delta, unit) + (percent && ` (${percent})`);
    figures.append(html('span', {id: 'overall', class: verdict}, text), overallBadge(comparison) || '');
    if (ends && ends[0] !== ends[1]) {
      facts.push(`95% interval ${interval(ends[0], ends[1], unit)}`);
    }
  }
  const words = html('div', {}, figures, html('p', {id: 'facts', class: 'faint'}, facts.join(' · ')));
  return html('div', {class: 'headline'}, words, dotPlot(scene, block.runs.overall));
}

/**
 * @param {Scene} scene
 * @param {Actions} actions
 */
function narrowing(scene, actions) {
  const subset = scene.index.subsets[scene.subset - 1];
  const parts = [subset && `the ${subset.key} ${subset.value}`, describeStretch(scene)].filter(Boolean);
  return parts.length > 0 && html('p', {id: 'narrowing'}, `Every figure is for ${parts.join(', in ')}. `,
    html('button', {class: 'more', click: () => actions.change({subset: '', stretch: ''})}, 'Show everything'));
}

/** @param {Scene} scene */
function filterNote({index: {filters}, subset, selection: {comparison}}) {
  const wholeRun = !subset && comparison?.whole_run;
  return filters !== '' && html('p', {id: 'filters', class: 'caution'},
    `Figures are filtered by ${filters}.`, !!wholeRun && ` ${wholeRun.replace(' -> ', ' → ')}.`);
}

/**
 * @param {Scene} scene
 * @param {Actions} actions
 */
function otherMetrics({index, metric, selection}, actions) {
  const buttons = index.metrics.flatMap(({name, unit}, i) => {
    const totals = selection.block.totals[i];
    const figure = totals.length === 2 && percentChange(totals);
    const attributes = {title: amounts(totals, unit), click: () => actions.change({metric: name})};
    const isOther = name !== metric.name && !totals.includes(null);
    return isOther ? [html('button', attributes, html('b', {}, name), ` ${figure || amounts(totals, unit)}`)] : [];
  });
  return buttons.length > 0 && html('p', {class: 'metrics'}, 'Other metrics', ...buttons);
}

/** @param {Scene} scene */
function cautions({index, subset, selection: {comparison, totals}}) {
  const texts = index.warnings.map(({message, file}) => `Warning: ${file ? `${file}: ` : ''}${message}`);
  if (index.figures_are_estimated) {
    texts.push('All figures are estimates: the filters were applied to stacks estimated from a call graph.');
  }
  if (comparison && subset && totals.filter(Boolean).length === 1) {
    texts.push(`Only the ${totals[0] ? 'base' : 'head'} has this ${index.subsets[subset - 1].key}. If the other side ` +
      'does its work under another name, the changes below are not real.');
  }
  if (comparison && !comparison.can_confirm) {
    texts.push('One run on a side cannot tell change from noise, so causes are only suspects, and colours and ' +
      "self costs are raw. For verdicts, give several runs a side, or use 'profdiff run'.");
  }
  return texts.map((text) => html('p', {class: 'caution'}, text));
}

/** @param {Comparison} comparison */
function driftNote({overall, has_intervals: hasIntervals}) {
  const drift = 100 * (overall.common_factor - 1);
  return hasIntervals && Math.abs(drift) >= 0.05 && html('p', {id: 'drift', class: 'caption'},
    `Everything moved together by ${drift > 0 ? '+' : ''}${drift.toFixed(1)}% (the machine, or the whole program); ` +
    'changes below are net of that.');
}

/** @param {Actions} actions */
export function summarySection(actions) {
  return selectionSection('summary', 'Summary', (scene) => {
    const {comparison} = scene.selection;
    return [html('h1', {}, document.title), narrowing(scene, actions), headline(scene), filterNote(scene),
      otherMetrics(scene, actions), ...cautions(scene),
      ...(comparison ? [driftNote(comparison), causeList(scene, comparison, actions), glossary()] : [])];
  });
}
