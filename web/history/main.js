import {unpack} from '../report/data.js';
import {html} from '../report/dom.js';
import {amounts, change, counted, percentOf} from '../report/quantity.js';
import {changeList} from './changes.js';
import {Charts} from './charts.js';
import {changesOf, growth} from './data.js';

/** @typedef {import('./data.js').History} History */

const SPEED_LEFT_IN =
  'There are too few functions to estimate each machine\'s speed, so a slower machine looks like slower code.';
const DARK_SYSTEM = matchMedia('(prefers-color-scheme: dark)');

/** @param {NonNullable<History['gate']>} gate */
function gateLine({status, reasons}) {
  const [name, words] = {pass: ['improved', 'Check passed'], fail: ['regressed', 'Check failed']}[status] ??
    ['suspect', 'Cannot judge'];
  return html('p', {id: 'gate'}, html('span', {class: `badge ${name}`}, words),
    ` The newest version, against the ones before it${reasons.length ? ': ' : ''}${reasons.join('; ')}.`);
}

/** @param {History} history */
function summary(history) {
  const {versions, unit, short_names: names} = history;
  const [first, last] = [versions[0].level, versions[versions.length - 1].level];
  const hasChanged = history.steps.length + history.drifts.length > 0 && /^[+-]/.test(growth(history, first, last));
  const counts = [counted(history.steps.length, 'step'), `${history.drifts.length || 'nothing'} crept up`];
  const isSpeedLeftIn = !history.at_equal_speed && history.kind !== 'exact' && unit !== 'bytes';
  const cautions = [
    ...history.speed_changes.map(({indexes, factor}) => `Everything moved together by ${percentOf(factor - 1, 1)} at ` +
      `${names[indexes[1]]}. That is the machine, or the whole program, and the figures are net of it.`),
    ...(isSpeedLeftIn ? [SPEED_LEFT_IN] : []),
    ...history.warnings.map(({file, message}) => (file ? `${file}: ${message}` : message)),
  ];
  return html('section', {id: 'summary', class: 'card'},
    html('p', {class: 'figures'},
      html('strong', {class: !hasChanged ? '' : last > first ? 'regressed' : 'improved'},
        growth(history, first, last) || change(last - first, unit)),
      html('span', {}, amounts([first, last], unit)),
      html('span', {class: 'faint'},
        `${history.metric}${history.per_phrase} over ${counted(versions.length, 'version')}` +
        `${history.at_equal_speed ? ', at equal machine speed' : ''}: ${counts.join(', ')}`)),
    history.gate ? gateLine(history.gate) : null,
    ...cautions.slice(0, 5).map((text) => html('p', {class: 'caution'}, text)),
    cautions.length > 5 && html('p', {class: 'why'}, `${cautions.length - 5} more notes are in the JSON.`));
}

function followTheme() {
  document.documentElement.dataset.theme = DARK_SYSTEM.matches ? 'dark' : 'light';
}

async function start() {
  /** @type {History} */
  const history = await unpack('history');
  const changes = changesOf(history);
  const charts = new Charts(history, changes);
  document.body.append(
    html('header', {}, html('h1', {}, document.title)),
    html('main', {}, summary(history), charts.element, changeList(history, changes)),
    html('footer', {}, html('p', {}, 'A numbered flag leads to its step. In the charts, arrows move between versions.'),
      html('p', {}, `Made by profdiff ${history.version}.`)));
  const follow = () => {
    const chosen = changes.find(({id}) => `#${id}` === location.hash) ?? null;
    charts.choose(chosen);
    document.querySelectorAll('article').forEach((each) => each.classList.toggle('chosen', each.id === chosen?.id));
    document.querySelector('article.chosen')?.scrollIntoView({block: 'nearest'});
  };
  addEventListener('hashchange', follow);
  follow();
}

followTheme();
DARK_SYSTEM.addEventListener('change', followTheme);
start().catch((error) => {
  const advice = 'It needs a browser from 2023 or later. Check also that the file is complete.';
  document.body.append(html('p', {class: 'caution'}, `This history cannot be shown (${error}). ${advice}`));
  throw error;
});
