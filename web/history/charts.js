// The charts, one above the other on one axis of versions, with a flag for each step and a cursor that reads them all.
import {fill, html} from '../report/dom.js';
import {amount} from '../report/quantity.js';
import {Chart, along} from './chart.js';
import {growth} from './data.js';

/**
 * @typedef {import('./data.js').History} History
 * @typedef {import('./data.js').Change} Change
 * @typedef {import('./chart.js').Plan} Plan
 */

const FLAG_WIDTH = 24;
const FLAG_ROWS = 3;
const TICK_GAP = 24;

/**
 * @param {History} history
 * @param {number[]} costs
 * @param {number[]} levels
 */
function costPlan(history, costs, levels) {
  const spell = (/** @type {number} */ value) => amount(value, history.unit);
  const [first, last] = [levels[0], levels[levels.length - 1]];
  const percent = last === first ? '' : growth(history, first, last);
  const whole = last === first ? spell(first) : `${spell(first)} → ${spell(last)}${percent && ` (${percent})`}`;
  return {costs, levels, spell, reading: (/** @type {number | null} */ i) => (i === null ? whole : spell(costs[i]))};
}

/**
 * @param {History} history
 * @param {Change[]} changes
 * @returns {Plan[]}
 */
function planCharts(history, changes) {
  const {versions} = history;
  /** @type {Plan[]} */
  const plans = [{
    title: ['The whole run'],
    height: 150,
    marks: changes.flatMap((change) => (change.kind === 'drift' ? [] : [[change, change.verdict]])),
    ...costPlan(history, versions.map(({total, scale}) => total / scale), versions.map(({level}) => level)),
  }];
  history.series.forEach((series, id) => plans.push({
    title: [
      html('code', {}, series.name),
      series.scope === 'total' && html('span', {class: 'tag'}, 'with callees'),
      series.former_name !== null && html('span', {class: 'tag'}, `was ${series.former_name}`),
    ],
    height: 56,
    marks: changes.flatMap((change) => {
      const verdict = change.series.get(id);
      return verdict ? [[change, verdict]] : [];
    }),
    ...costPlan(history, series.costs, series.levels),
  }));
  if (history.at_equal_speed) {
    const spell = (/** @type {number} */ scale) => `×${scale.toFixed(2)}`;
    plans.push({
      title: [html('span', {class: 'faint'}, 'Machine\'s slowness')],
      height: 44,
      marks: [],
      costs: versions.map(({scale}) => scale),
      levels: null,
      spell,
      reading: (i) => (i === null ? 'all figures are adjusted for it' : spell(versions[i].scale)),
    });
  }
  return plans;
}

export class Charts {
  /**
   * @param {History} history
   * @param {Change[]} changes
   */
  constructor(history, changes) {
    this.history = history;
    this.changes = changes;
    /** @type {Change | null} */
    this.chosen = null;
    /** @type {number | null} */
    this.version = null;
    this.charts = planCharts(history, changes).map((plan) => new Chart(plan, history.kind === 'exact'));
    this.flags = html('nav', {class: 'flags', 'aria-label': 'Steps'});
    this.axis = html('div', {class: 'axis'});
    this.cursor = html('div', {class: 'cursor', hidden: true});
    this.place = html('output', {id: 'place'});
    const [whole, ...others] = this.charts.map(({element}) => element);
    this.plots = html('div', {
      class: 'plots',
      tabindex: '0',
      role: 'group',
      'aria-label': 'Charts. The arrow keys move from version to version.',
      pointermove: (event) => this.point(this.versionAt(event)),
      pointerdown: (event) => this.point(this.versionAt(event)),
      pointerleave: (event) => event.pointerType === 'mouse' && this.point(null),
      keydown: (event) => this.pressKey(event),
      click: (event) => this.chooseNear(event),
    }, whole, this.axis, ...others, this.cursor);
    whole.insertBefore(this.flags, whole.children[1]);
    this.element = html('section', {id: 'charts', class: 'card'}, this.place, this.plots);
    this.point(null);
    new ResizeObserver(() => requestAnimationFrame(() => this.draw())).observe(this.axis);
  }

  /** @param {MouseEvent} event */
  positionAt(event) {
    const {left, width} = this.axis.getBoundingClientRect();
    return ((event.clientX - left) / width) * this.history.versions.length - 0.5;
  }

  /** @param {MouseEvent} event */
  versionAt(event) {
    const version = Math.round(this.positionAt(event));
    return version in this.history.versions ? version : null;
  }

  /** @param {MouseEvent} event */
  chooseNear(event) {
    const chart = this.charts.find(({picture}) => picture.contains(/** @type {Node} */ (event.target)));
    const position = this.positionAt(event);
    const reach = (FLAG_WIDTH / 2 / this.axis.clientWidth) * this.history.versions.length;
    const distance = (/** @type {Change} */ {span}) => Math.max(span[0] - position, position - span[1], 0);
    const near = (chart?.plan.marks ?? []).map(([change]) => change).filter((change) => distance(change) <= reach);
    const rank = (/** @type {Change} */ change) => (change.kind === 'drift' ? reach : distance(change));
    const [best] = near.sort((a, b) => rank(a) - rank(b));
    if (best) {
      location.hash = best.id;
    }
  }

  /** @param {KeyboardEvent} event */
  pressKey(event) {
    const last = this.history.versions.length - 1;
    const now = this.version ?? last + 1;
    const next = {ArrowLeft: now - 1, ArrowRight: now + 1, Home: 0, End: last}[event.key];
    if (next !== undefined) {
      event.preventDefault();
      this.point(Math.max(0, Math.min(last, next)));
    } else if (event.key === 'Escape') {
      this.point(null);
    }
  }

  /** @param {number | null} version */
  point(version) {
    const {versions, short_names: names, unit, at_equal_speed: isScaled} = this.history;
    this.version = version;
    this.charts.forEach((chart) => chart.read(version));
    this.cursor.hidden = version === null;
    if (version === null) {
      fill(this.place, 'Each dot is a version, and the line is the level fitted to them.');
      return;
    }
    const {runs, total, subject} = versions[version];
    this.cursor.style.left = `${this.axis.offsetLeft + along(version, versions.length) * this.axis.clientWidth}px`;
    fill(this.place, html('b', {}, names[version]), `, ${runs} run${runs === 1 ? '' : 's'}`,
      isScaled && `, measured ${amount(total, unit)}`, subject && `: ${subject}`);
  }

  /** A flag that does not fit in any row is drawn small, without its number. */
  drawFlags() {
    const ends = Array(FLAG_ROWS).fill(-Infinity);
    const steps = this.changes.filter(({kind}) => kind === 'step');
    fill(this.flags, ...steps.map((change) => {
      const left = along(change.span[0], this.history.versions.length) * this.axis.clientWidth;
      const row = ends.findIndex((end) => left - end >= FLAG_WIDTH);
      ends[row] = left;
      const isShown = row >= 0 || change === this.chosen;
      return html('a', {
        href: `#${change.id}`,
        class: `flag ${change.verdict}${isShown ? '' : ' small'}`,
        style: `left: ${left}px; bottom: ${Math.max(0, row) * FLAG_WIDTH}px`,
        'aria-label': `Step ${change.label}, in ${this.history.short_names[Math.ceil(change.span[0])]}`,
        'aria-current': change === this.chosen && 'true',
      }, isShown && change.label);
    }));
    this.flags.style.height = `${ends.filter(Number.isFinite).length * FLAG_WIDTH}px`;
  }

  drawAxis() {
    const names = this.history.short_names;
    const width = this.axis.clientWidth;
    const room = Math.min(180, 7 * names.reduce((most, name) => Math.max(most, name.length), 0)) + TICK_GAP;
    const stride = Math.ceil(names.length / Math.max(2, Math.floor(width / room)));
    fill(this.axis, ...names.flatMap((name, i) => {
      const centre = along(i, names.length) * width;
      const fits = i % stride === 0 && (i === 0 || centre + (room - TICK_GAP) / 2 <= width + 12);
      const style = `left: ${centre}px; max-width: ${room - TICK_GAP / 2}px`;
      return fits ? [html('span', {style}, html('bdi', {}, name))] : [];
    }));
  }

  draw() {
    const hadFocus = this.flags.contains(document.activeElement);
    this.drawFlags();
    this.drawAxis();
    this.charts.forEach((chart) => chart.draw(this.chosen));
    if (hadFocus) {
      /** @type {HTMLElement | null} */ (this.flags.querySelector('[aria-current]'))?.focus({preventScroll: true});
    }
  }

  /** @param {Change | null} change */
  choose(change) {
    this.chosen = change;
    this.draw();
  }
}
