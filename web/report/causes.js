// The few functions of the user's own code that explain the change, as src/output/text/causes.c lists them.
import {fillGradually, html} from './dom.js';
import {badge, nameLine, pathLinks} from './phrases.js';
import {amount, change, interval, share} from './quantity.js';
import {quoteSource} from './quote.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./scene.js').Actions} Actions
 * @typedef {import('./data.js').Comparison} Comparison
 * @typedef {import('./data.js').Cause} Cause
 */

/** Of each verdict, so that many regressions do not hide the improvements. */
const FIRST_SHOWN = 3;

/**
 * Where the cost went, and how the program gets there.
 * @param {Scene} scene
 * @param {Actions} actions
 * @param {Cause} cause
 */
function explainCause(scene, actions, {summary, path, source}) {
  return [
    html('p', {class: 'spent'}, summary),
    path.length > 1 && html('p', {class: 'why path'}, ...pathLinks(scene, actions, path.map(({id}) => id))),
    source && quoteSource(source),
  ];
}

/**
 * @param {Scene} scene
 * @param {Comparison} comparison
 * @param {Actions} actions
 * @param {Cause} cause
 */
function causeItem(scene, comparison, actions, cause) {
  const {verdict, estimate, interval: ends} = cause;
  const [{totals: [whole]}] = scene.index.metrics.filter(({name}) => name === scene.view.metric);
  return html('li', {},
    badge(verdict),
    html('div', {class: 'what'}, nameLine(scene, actions, cause.id), ...explainCause(scene, actions, cause)),
    html('div', {class: 'size'},
      html('strong', {class: verdict}, change(estimate, scene.unit)),
      comparison.has_intervals && ends && html('span', {class: 'interval'}, interval(ends[0], ends[1], scene.unit)),
      whole ? html('span', {class: 'percent'}, `${share(Math.abs(estimate), Math.abs(whole))} of the run`) : null));
}

/**
 * For the details of a function, whose own figures may not show what it caused.
 * @param {Scene} scene
 * @param {Actions} actions
 * @param {number} row
 */
export function causesAt(scene, actions, row) {
  const {comparison} = scene.metric;
  return (comparison ? comparison.causes : []).filter(({id}) => id === row).map((cause) =>
    html('div', {class: 'figure cause'},
      html('p', {}, html('b', {}, 'cause'), html('span', {}, change(cause.estimate, scene.unit)), badge(cause.verdict)),
      ...explainCause(scene, actions, cause)));
}

/**
 * @param {Scene} scene
 * @param {Comparison} comparison
 * @param {Actions} actions
 */
export function causeList(scene, comparison, actions) {
  const {causes, call_overhead: overhead, the_rest: rest} = comparison;
  const lists = [...new Set(causes.map(({verdict}) => verdict))].flatMap((verdict) => {
    const list = html('ul', {});
    const alike = causes.filter((cause) => cause.verdict === verdict);
    return [list, fillGradually(list, alike, FIRST_SHOWN, (cause) => causeItem(scene, comparison, actions, cause))];
  });
  const intervals = comparison.has_intervals && html('span', {class: 'caption'}, ' with 95% intervals');
  return html('div', {id: 'causes'},
    causes.length ? html('h2', {}, 'Causes', intervals) : html('h2', {}, 'No cause found'),
    ...lists,
    overhead > 0 && html('p', {class: 'closing'},
      `Calling functions that were split out adds ${amount(overhead, scene.unit)}, which counts as no regression.`),
    rest && html('p', {id: 'rest', class: 'closing'}, rest));
}
