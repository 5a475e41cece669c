// Each run's value as a dot, one line to a side, so that the reader sees the noise. Opening a plot lists the values.
import {html, svg} from './dom.js';
import {SIDE_NAMES} from './phrases.js';
import {amount} from './quantity.js';

/** @typedef {import('./scene.js').Scene} Scene */

const LINE_HEIGHT = 14;

/**
 * @param {Scene} scene
 * @param {number[]} runs base first
 */
function bySide({selection: {runCounts}}, runs) {
  return runCounts.map((count, side) => {
    const first = side ? runCounts[0] : 0;
    return {name: runCounts.length === 1 ? 'Runs' : SIDE_NAMES[side], values: runs.slice(first, first + count)};
  });
}

/**
 * @param {Scene} scene
 * @param {number[]} runs
 * @param {string} caption
 * @param {boolean} fromZero
 */
function plot(scene, runs, caption, fromZero) {
  const low = runs.reduce((a, b) => Math.min(a, b), fromZero ? 0 : Infinity);
  const high = runs.reduce((a, b) => Math.max(a, b));
  const sides = bySide(scene, runs);
  const lines = sides.flatMap(({name, values}, side) => {
    const y = (side + 0.5) * LINE_HEIGHT;
    const dots = values.map((value) => svg('circle',
      {class: name.toLowerCase(), cx: `${high > low ? (100 * (value - low)) / (high - low) : 50}%`, cy: y, r: 4}));
    return [svg('line', {x1: 0, x2: '100%', y1: y, y2: y}), ...dots];
  });
  const column = (/** @type {string} */ style, /** @type {string[]} */ texts) =>
    html('span', {class: style}, ...texts.map((text) => html('span', {}, text)));
  return html('summary', {title: "List each run's value"},
    column('sides', sides.map(({name}) => name)),
    svg('svg', {height: sides.length * LINE_HEIGHT, 'aria-hidden': true}, ...lines),
    column('axis', [amount(low, scene.unit), caption, amount(high, scene.unit)]));
}

/**
 * Returns null if no side has a second run, if exact counts are the same in every run, or if values are unknown.
 * @param {Scene} scene
 * @param {import('./data.js').Column} runs as measured
 * @param {{subject?: string, factors?: import('./data.js').Column, fromZero?: boolean}} options `factors` correct each
 *   run for the machine's speed, and the plot then shows the corrected values
 */
export function dotPlot(scene, runs, {subject = '', factors = null, fromZero = false} = {}) {
  if (!runs || runs.length === scene.selection.runCounts.length || runs.includes(null)) {
    return null;
  }
  const measured = runs.map(Number);
  const {comparison} = scene.selection;
  const isNoiseless = bySide(scene, measured).every(({values}) => new Set(values).size === 1);
  if (isNoiseless && comparison && !comparison.has_intervals) {
    return null;
  }
  const versions = [{how: 'as measured', values: measured}];
  if (factors) {
    versions.push({how: 'at equal speed', values: measured.map((cost, run) => cost * Number(factors[run]))});
  }
  const lists = versions.flatMap(({how, values: all}) => bySide(scene, all).map(({name, values}) =>
    html('p', {}, html('b', {}, `${name} ${how}: `), values.map((value) => amount(value, scene.unit)).join('; '))));
  const {how, values} = versions[versions.length - 1];
  return html('details', {class: 'dots'}, plot(scene, values, `${subject} ${how}`.trim(), fromZero), ...lists);
}

/**
 * If cost only moved between functions, the plot shows their sum, on an axis from zero. One function alone, or a zoomed
 * axis, would look like a change.
 * @param {Scene} scene
 * @param {number} id
 * @param {import('./data.js').Scope} scope
 */
export function functionDots(scene, id, scope) {
  const {selection} = scene;
  const ids = selection.movedTogether(id);
  const hasMoved = selection.verdict(id, scope) === 'moved';
  if (ids.length > 1 && scope === 'total' && hasMoved) {
    return null;
  }
  const isJoint = ids.length > 1 && scope === 'self';
  const runs = selection.runs(isJoint ? ids : [id], scope);
  const subject = isJoint ? `all ${ids.length}` : '';
  return dotPlot(scene, runs, {subject, factors: selection.comparison?.equal_speed_factors, fromZero: hasMoved});
}
