// The boxes that src/output/svg/span_boxes.c wrote, and searching among them.
import {matcher} from '../shared/matching.js';
import {amount} from '../report/quantity.js';

/**
 * @typedef {object} Box
 * @property {Element} group
 * @property {Element} rect
 * @property {string} path the same for spans with the same stack, on both sides
 * @property {number} x as first drawn, as is the width
 * @property {number} width
 * @property {string} name
 * @property {string[]} tooltip
 *
 * @typedef {{id: string, lanes: Box[][]}} Side each lane's boxes are in order of time
 */

/**
 * @param {Element} group
 * @returns {Box}
 */
function readBox(group) {
  const [title, rect] = group.children;
  const tooltip = String(title.textContent).split('\n');
  const [x, width] = ['x', 'width'].map((name) => Number(rect.getAttribute(name)));
  return {group, rect, path: String(group.getAttribute('data-path')), x, width, name: tooltip[0], tooltip};
}

/** @returns {Side[]} */
export function readSides() {
  return [...document.querySelectorAll('.side')].map((side) => ({
    id: side.id,
    lanes: [...side.querySelectorAll('.graph')].map((lane) =>
      [...lane.children].map(readBox).sort((a, b) => a.x - b.x)),
  }));
}

/**
 * Marks the boxes that match, and says how much time of each side's threads they cover.
 * @param {Side[]} sides
 * @param {string} query
 * @param {number} scale pixels per nanosecond
 */
export function search(sides, query, scale) {
  const matches = matcher(query);
  const times = [];
  for (const {id, lanes} of sides) {
    let covered = 0;
    for (const boxes of lanes) {
      let coveredUntil = 0;
      for (const box of boxes) {
        if (box.group.classList.toggle('match', query !== '' && matches(box.name))) {
          covered += Math.max(0, box.x + box.width - Math.max(box.x, coveredUntil));
          coveredUntil = Math.max(coveredUntil, box.x + box.width);
        }
      }
    }
    if (covered) {
      times.push(`${amount(covered / scale, 'nanoseconds')} of the ${id}`);
    }
  }
  return query === '' ? '' : `Matching boxes cover ${times.join(', ') || 'nothing'}`;
}
