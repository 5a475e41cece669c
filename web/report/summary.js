// The answer, at the top of the page: totals, the overall verdict, the causes and the changes of self cost.
import {causeList} from './causes.js';
import {changeDetector, fill, html} from './dom.js';
import {dotPlot} from './dots.js';
import {costliestList, findingList} from './findings.js';
import {badge} from './phrases.js';
import {amounts, change, counted, interval, percentChange} from './quantity.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./data.js').Comparison} Comparison
 */

/** @param {import('./data.js').Index} index */
function describeRuns({sides: [base, head], per_run: isMean}) {
  const isSingle = base.runs === 1 && (!head || head.runs === 1);
  const runs = `${isSingle ? '' : isMean ? 'mean of ' : 'sum of '}${counted(base.runs, 'run')}`;
  return head ? `${runs} against ${head.runs}` : runs;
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
  const {index, unit, view, metric: {comparison, run_totals: runTotals}} = scene;
  const [{totals}] = index.metrics.filter(({name}) => name === view.metric);
  const figures = html('p', {class: 'figures'}, html('strong', {id: 'totals'}, amounts(totals, unit)));
  figures.append(html('span', {class: 'faint'}, view.metric + index.per_phrase));
  const facts = [describeRuns(index), ...(index.threads.length ? ['all threads'] : [])];
  if (comparison) {
    const {delta, interval: ends, verdict} = comparison.overall;
    const percent = delta ? percentChange(totals) : '';
    const text = change(delta, unit) + (percent && ` (${percent})`);
    figures.append(html('span', {id: 'overall', class: verdict}, text), overallBadge(comparison) || '');
    if (ends && ends[0] !== ends[1]) {
      facts.push(`95% interval ${interval(ends[0], ends[1], unit)}`);
    }
  }
  const words = html('div', {}, figures, html('p', {class: 'faint'}, facts.join(' · ')));
  return html('div', {class: 'headline'}, words, dotPlot(scene, runTotals, 'whole runs'));
}

/**
 * @param {Scene} scene
 * @param {import('./scene.js').Actions} actions
 */
function otherMetrics({index, view}, actions) {
  const buttons = index.metrics.filter(({name}) => name !== view.metric).map(({name, unit, totals}) => {
    const figure = totals.length === 2 && percentChange(totals);
    const attributes = {title: amounts(totals, unit), click: () => actions.change({metric: name})};
    return html('button', attributes, html('b', {}, name), ` ${figure || amounts(totals, unit)}`);
  });
  return buttons.length > 0 && html('p', {class: 'metrics'}, 'Other metrics', ...buttons);
}

/** @param {Scene} scene */
function notes({index, metric: {comparison}}) {
  const texts = index.warnings.map(({message, file}) => `Warning: ${file ? `${file}: ` : ''}${message}`);
  if (index.figures_are_estimated) {
    texts.push('All figures are estimates: the filters were applied to stacks made up from a call graph.');
  }
  if (comparison && !comparison.can_confirm) {
    texts.push('One run on a side cannot tell change from noise, so causes are only suspects, and colours and ' +
      "self costs are raw. For verdicts, give several runs a side, or use 'profdiff run'.");
  }
  return texts.map((text) => html('p', {class: 'caution'}, text));
}

/**
 * @param {Scene} scene
 * @param {Comparison} comparison
 * @param {import('./scene.js').Actions} actions
 */
function changes(scene, comparison, actions) {
  const drift = 100 * (comparison.overall.common_factor - 1);
  const net = `Everything moved together by ${drift > 0 ? '+' : ''}${drift.toFixed(1)}% (the machine, or the whole ` +
    'program); changes below are net of that.';
  return [
    comparison.has_intervals && Math.abs(drift) >= 0.05 && html('p', {id: 'drift', class: 'caption'}, net),
    causeList(scene, comparison, actions),
    ...findingList(scene, comparison, actions),
  ];
}

/** @param {import('./scene.js').Actions} actions */
export function summarySection(actions) {
  const element = html('section', {id: 'summary', class: 'card', 'aria-label': 'Summary'});
  const hasChanged = changeDetector();
  /** @param {Scene} scene */
  function show(scene) {
    const {comparison} = scene.metric;
    if (hasChanged(scene.metric, comparison || scene.costs)) {
      const list = comparison ? changes(scene, comparison, actions) : costliestList(scene, actions);
      fill(element, headline(scene), otherMetrics(scene, actions), ...notes(scene), ...list);
    }
  }
  return {element, show};
}
