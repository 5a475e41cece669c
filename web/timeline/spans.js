// The boxes that src/output/svg/span_boxes.c wrote, and searching among them.
import {matcher} from '../shared/matching.js';
import {amount} from '../report/quantity.js';
import {readDrawnBox} from '../svg/elements.js';

/**
 * @typedef {object} Path
 * @property {string} path the same for spans with the same stack, on both sides
 *
 * @typedef {import('../svg/elements.js').DrawnBox & Path} Box
 * @typedef {{id: string, lanes: Box[][]}} Side each lane's boxes are in order of time
 */

/**
 * @param {Element} group
 * @returns {Box}
 */
function readBox(group) {
  return {...readDrawnBox(group), path: String(group.getAttribute('data-path'))};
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
