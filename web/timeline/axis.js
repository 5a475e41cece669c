// Draws an axis anew after a zoom, as src/output/svg/timeline.c first drew it.
import {append, MARGIN} from '../svg/elements.js';

const LEAST_TICK_GAP = 90;
const UNITS = ['ns', 'us', 'ms', 's'];

/** @param {number} scale pixels per nanosecond */
function tickStep(scale) {
  const least = Math.max(1, LEAST_TICK_GAP / scale);
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => least <= factor * power) || 10);
}

/**
 * @param {Element} axis
 * @param {number} left of what is now shown, in the first drawing's pixels
 * @param {number} factor of the zoom
 * @param {number} room
 */
export function drawAxis(axis, left, factor, room) {
  const [origin, firstScale] = ['data-start', 'data-scale'].map((name) => Number(axis.getAttribute(name)));
  const [top, bottom] = String(axis.getAttribute('data-rows')).split(' ').map(Number);
  const scale = firstScale * factor;
  const start = origin + (left - MARGIN) / firstScale;
  const end = start + room / scale;
  const step = tickStep(scale);
  const unit = Math.min(3, Math.floor(Math.log10(Math.max(1, end)) / 3));
  const decimals = Math.max(0, 3 * unit - Math.floor(Math.log10(step)));
  axis.replaceChildren();
  for (let tick = 0; tick <= room / LEAST_TICK_GAP; tick++) {
    const time = (Math.ceil(start / step) + tick) * step;
    const x = MARGIN + (time - start) * scale;
    if (time <= end) {
      append(axis, 'path', {d: `M${x} ${top}V${bottom}`, stroke: '#8b94a3'});
    }
    if (x + LEAST_TICK_GAP / 2 < room + 2 * MARGIN) {
      const label = append(axis, 'text', {x: x + 4, y: top + 11});
      label.textContent = `${(time / 1000 ** unit).toFixed(decimals)} ${UNITS[unit]}`;
    }
  }
}
