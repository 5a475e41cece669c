// Figures as people read them, and as src/output/quantity.c prints them.
import {difference} from './data.js';

/**
 * @typedef {import('./data.js').Figure} Figure
 * @typedef {import('./data.js').Unit} Unit
 * @typedef {[size: number, suffix: string]} Scale
 */

/** @type {Record<Unit, Scale[]>} */
const SCALES = {
  count: [[1, '']],
  nanoseconds: [[1, ' ns'], [1e3, ' us'], [1e6, ' ms'], [1e9, ' s']],
  bytes: [[1, ' B'], [2 ** 10, ' KiB'], [2 ** 20, ' MiB'], [2 ** 30, ' GiB'], [2 ** 40, ' TiB']],
};

const UNKNOWN = '–';

/**
 * @param {number} magnitude
 * @param {Unit} unit
 */
function notationFor(magnitude, unit) {
  const isSeconds = unit === 'nanoseconds' && (magnitude === 0 || magnitude >= 0.9995e8);
  const fitting = SCALES[unit].filter(([size], i) => i === 0 || isSeconds || magnitude >= 0.9995 * size);
  const [size, suffix] = fitting[fitting.length - 1];
  const scaled = magnitude / size;
  const isWhole = scaled === 0 || scaled >= 99.95 || (size === 1 && Number.isInteger(scaled));
  return {size, suffix, decimals: isWhole ? 0 : Math.min(9, 2 - Math.floor(Math.log10(scaled * 1.0005)))};
}

/**
 * @param {number} value
 * @param {number} decimals
 * @param {string} plus
 */
function number(value, decimals, plus) {
  // Means of runs often end in an exact half. printf rounds that to even and toFixed away from zero, so this imitates
  // printf.
  const isNearHalf = Math.abs((Math.abs(value) * 10 ** decimals) % 1 - 0.5) < 0.01;
  const exact = isNearHalf ? Math.abs(value).toFixed(decimals + 30) : '';
  const isHalfAboveEven = /[02468]\.?50{29}$/.test(exact);
  const digits = (isHalfAboveEven ? Number(exact.slice(0, -30)) : Math.abs(value)).toFixed(decimals);
  const grouped = digits.replace(/^\d{4,}/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
  return (value < 0 ? '-' : value > 0 ? plus : '') + grouped;
}

/**
 * @param {Figure} value
 * @param {Unit} unit
 * @param {string} [plus]
 */
export function amount(value, unit, plus = '') {
  if (value === null) {
    return UNKNOWN;
  }
  const {size, suffix, decimals} = notationFor(Math.abs(value), unit);
  return number(value / size, decimals, plus) + suffix;
}

/**
 * @param {Figure} value
 * @param {Unit} unit
 */
export function change(value, unit) {
  return amount(value, unit, '+');
}

/**
 * @param {number} low
 * @param {number} high
 * @param {Unit} unit
 */
export function interval(low, high, unit) {
  const {size, suffix, decimals} = notationFor(Math.max(Math.abs(low), Math.abs(high)), unit);
  return `${number(low / size, decimals, '+')} to ${number(high / size, decimals, '+')}${suffix}`;
}

/**
 * @param {Figure} part
 * @param {Figure} whole
 */
export function share(part, whole) {
  return part === null || !whole ? UNKNOWN : `${number((100 * part) / whole, 1, '')}%`;
}

/**
 * Empty from a base of 0.
 * @param {Figure} delta
 * @param {Figure} base
 */
export function percentOf(delta, base) {
  if (delta === null || !base) {
    return '';
  }
  const percent = (100 * delta) / Math.abs(base);
  const size = Math.abs(percent);
  return `${number(percent, size === 0 || size >= 100 ? 0 : size >= 2 ? 1 : 3, '+')}%`;
}

/** @param {Figure[]} sides */
export function percentChange(sides) {
  return percentOf(difference(sides), sides[0]);
}

/**
 * `1.20 s`, or `0.41 s → 1.20 s`.
 * @param {Figure[]} sides
 * @param {Unit} unit
 */
export function amounts(sides, unit) {
  return sides.map((value) => amount(value, unit)).join(' → ');
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${amount(count, 'count')} ${noun}${count === 1 ? '' : 's'}`;
}
