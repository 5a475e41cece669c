// The list of steps, drifts and reverted changes, each with its causes.
import {fillGradually, html} from '../report/dom.js';
import {change as signed, interval, percentOf, share} from '../report/quantity.js';
import {quoteSource} from '../report/quote.js';

/**
 * @typedef {import('./data.js').History} History
 * @typedef {import('./data.js').Change} Change
 * @typedef {import('./data.js').Step} Step
 * @typedef {import('./data.js').Cause} Cause
 * @typedef {import('../report/dom.js').Child} Child
 * @typedef {{name: Child, verdict: string, estimate: number, interval: number[] | null}} Figures
 */

const FIRST_CAUSES = 3;
const LONGEST_PATH = 6;

/**
 * @param {History} history
 * @param {Figures} figures
 * @param {number} whole
 * @param {...Child} notes
 */
function entry({unit}, {name, verdict, estimate, interval: ends}, whole, ...notes) {
  const sizes = [
    ends && ends[0] !== ends[1] && interval(ends[0], ends[1], unit),
    whole !== 0 && `${share(Math.abs(estimate), Math.abs(whole))} of the run`,
  ];
  return html('li', {},
    html('p', {class: 'what'}, name, html('strong', {class: verdict}, signed(estimate, unit))),
    html('p', {class: 'sizes'}, html('span', {class: `badge ${verdict}`}, verdict),
      html('span', {}, sizes.filter(Boolean).join(', '))),
    ...notes);
}

/**
 * @param {History} history
 * @param {Change} change
 * @param {Cause} cause
 */
function causeEntry(history, {kind, step}, cause) {
  const names = cause.path.map(({name}) => name);
  const path = names.length > LONGEST_PATH ? [names[0], '…', ...names.slice(2 - LONGEST_PATH)] : names;
  const [from, to] = cause.range.indexes.map((i) => history.short_names[i]);
  const undoer = history.versions.findIndex(({name}) => name === cause.reverted_in);
  return entry(history, {...cause, name: html('code', {}, cause.name)}, step?.total ?? 0,
    html('p', {}, cause.summary),
    path.length > 1 && html('p', {class: 'why'}, path.join(' › ')),
    kind === 'step' && from !== to &&
      html('p', {class: 'doubt'}, `It may have come with any version from ${from} to ${to}.`),
    undoer >= 0 && html('p', {class: 'why'}, `Taken back in ${history.short_names[undoer]}.`),
    cause.source && quoteSource(cause.estimate > 0 ? cause.source : {...cause.source, lines: []}));
}

/**
 * @param {History} history
 * @param {Change} change
 * @returns {Child[]}
 */
function contentOf(history, change) {
  const {step, drift} = change;
  if (drift) {
    const places = drift.rows.map(({name}) => name).join(', ');
    const growth = percentOf(drift.estimate, drift.base);
    const where = drift.scope === 'total' ? 'spread over the functions that it calls' : `in ${places}`;
    const note = [growth && `it grew by ${growth.slice(1)}`, where !== `in ${drift.name}` && where].filter(Boolean);
    const figures = {...drift, verdict: 'regressed', name: html('code', {}, drift.name)};
    const {level} = history.versions[drift.indexes[0]];
    return [html('ul', {}, entry(history, figures, level, html('p', {}, note.join(', '))))];
  }
  const {causes, overall, total} = /** @type {Step} */ (step);
  if (!causes.length) {
    const figures = {...overall, estimate: overall.delta, name: html('span', {}, 'The run as a whole')};
    return [html('ul', {}, entry(history, figures, total, html('p', {}, 'No single function explains it.')))];
  }
  const list = html('ul', {});
  return [list, fillGradually(list, causes, FIRST_CAUSES, (cause) => causeEntry(history, change, cause))];
}

/**
 * @param {History} history
 * @param {Change} change
 */
function article(history, change) {
  const {indexes} = /** @type {{indexes: number[]}} */ (change.step ?? change.drift);
  const [first, last] = indexes.map((i) => history.short_names[i]);
  const where = {
    step: [html('span', {class: 'faint'}, `${first} → `), last],
    drift: [`${first} to ${last}`],
    reverted: [first === last ? first : `${first} to ${last}`],
  }[change.kind];
  const {subject, new_commits: commits} = history.versions[indexes[change.kind === 'step' ? 1 : 0]];
  const origin = commits === 1 ? subject : commits ? `One of ${commits} commits; profdiff bisect finds it.` : null;
  return html('article', {id: change.id, tabindex: '-1'},
    html('h3', {}, html('a', {href: `#${change.id}`},
      html('span', {class: `flag ${change.kind} ${change.verdict}`}, change.label), html('span', {}, ...where))),
    !change.drift && origin && html('p', {class: 'subject'}, origin),
    ...contentOf(history, change));
}

/**
 * @param {History} history
 * @param {Change[]} changes
 */
export function changeList(history, changes) {
  const titles = {step: 'Steps', drift: 'Crept up', reverted: 'Did not last'};
  const groups = Object.entries(titles).flatMap(([kind, title]) => {
    const alike = changes.filter((change) => change.kind === kind);
    return alike.length ? [html('h2', {}, title), ...alike.map((change) => article(history, change))] : [];
  });
  return html('section', {id: 'changes', class: 'card'},
    !history.steps.length && !history.drifts.length &&
      html('h2', {}, 'No lasting step was found, and nothing crept up.'),
    ...groups,
    history.left_out > 0 &&
      html('p', {class: 'why'}, `${history.left_out} smaller changes are left out; --limit 0 lists them.`));
}
