// The few functions of the user's own code that explain the change, as src/output/text/causes.c lists them.
import {fillGradually, html} from './dom.js';
import {badge, choosable, intervalTag, nameLine, pathLinks} from './phrases.js';
import {change, share} from './quantity.js';
import {quoteSource} from './quote.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./scene.js').Actions} Actions
 * @typedef {import('./data.js').Cause} Cause
 */

/** The limit is for each verdict, so that many regressions do not hide the improvements. */
const FIRST_SHOWN = 3;

/**
 * @param {Scene} scene
 * @param {Cause} cause
 */
export function causeSize({selection, unit, subset, index}, {verdict, estimate, interval}) {
  const [whole] = selection.totals;
  return html('p', {class: 'size'},
    badge(verdict),
    html('strong', {class: verdict}, change(estimate, unit)),
    !!selection.comparison?.has_intervals && intervalTag(interval, unit),
    !!whole && html('span', {class: 'percent'},
      `${share(Math.abs(estimate), Math.abs(whole))} of ${subset || index.filters ? 'what is shown' : 'the run'}`));
}

/**
 * @param {Scene} scene
 * @param {Actions} actions
 * @param {Cause} cause
 */
function causeItem(scene, actions, cause) {
  const {id, summary, path, source} = cause;
  return html('li', {class: `is-${cause.verdict}`, ...choosable(actions, id)},
    nameLine(scene, actions, id),
    causeSize(scene, cause),
    html('p', {class: 'spent'}, summary),
    source && quoteSource(source),
    path.length > 1 && html('p', {class: 'why path'}, ...pathLinks(scene, actions, path.map((step) => step.id))));
}

/**
 * @param {Scene} scene
 * @param {import('./data.js').Comparison} comparison
 * @param {Actions} actions
 */
export function causeList(scene, comparison, actions) {
  const {causes, caveats, the_rest: rest} = comparison;
  const lists = [...new Set(causes.map(({verdict}) => verdict))].flatMap((verdict) => {
    const list = html('ul', {});
    const alike = causes.filter((cause) => cause.verdict === verdict);
    return [list, fillGradually(list, alike, FIRST_SHOWN, (cause) => causeItem(scene, actions, cause))];
  });
  const intervals = comparison.has_intervals && html('span', {class: 'caption'}, ' with 95% intervals');
  return html('div', {id: 'causes'},
    causes.length ? html('h2', {}, 'Causes', intervals) : html('h2', {}, 'No cause found'),
    ...lists,
    caveats && html('p', {id: 'caveats', class: 'closing'}, caveats),
    rest && html('p', {id: 'rest', class: 'closing'}, rest));
}
