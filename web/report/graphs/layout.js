// Where the boxes of a zoomed tree go.
import {DELTA_GAP} from '../../shared/scale.js';

/**
 * @typedef {object} Box
 * @property {number} node
 * @property {number} extent
 * @property {number} level 0 for the first one drawn
 * @property {number} x in CSS pixels, as is the width
 * @property {number} width
 */

/** One pixel of the canvas. */
const THINNEST = 1 / Math.min(Math.max(devicePixelRatio, 1), 2);
const ANCESTORS_SHOWN = 1;

/**
 * The boxes that are wide enough to see, in preorder. The work depends on their number, not on the tree's size.
 * @param {import('../tree.js').Tree} tree
 * @param {number} focus
 * @param {number[]} extents drawn side by side
 * @param {number} scale
 * @param {number} mostLevels
 */
export function layOut(tree, focus, extents, scale, mostLevels) {
  const {ends, block: {depth}} = tree;
  const ancestors = tree.pathTo(focus).slice(-1 - ANCESTORS_SHOWN, -1);
  const firstDepth = depth[focus] - ancestors.length;
  const end = ends[focus];
  /** @type {Box[]} */
  const boxes = [];
  let isCut = false;
  let left = 0;
  for (const extent of extents.filter((each) => tree.widths[each][focus] > 0)) {
    const widths = tree.widths[extent];
    const whole = Math.max(1, widths[focus] * scale);
    boxes.push(...ancestors.map((node, level) => ({node, extent, level, x: left, width: whole})));
    const nextX = new Float64Array(mostLevels + 1).fill(left);
    for (let node = focus; node < end; ) {
      const level = depth[node] - firstDepth;
      const width = node === focus ? whole : widths[node] * scale;
      const x = nextX[level];
      nextX[level] += width;
      if (width < THINNEST || level === mostLevels) {
        isCut = isCut || width >= THINNEST;
        node = ends[node];
      } else {
        boxes.push({node, extent, level, x, width});
        nextX[level + 1] = x;
        node++;
      }
    }
    left += whole + DELTA_GAP;
  }
  return {boxes, isCut};
}

/**
 * The number of levels that have a box of at least this width.
 * @param {Box[]} boxes
 * @param {number} width
 */
export function countLevels(boxes, width) {
  return boxes.reduce((count, box) => (box.width >= width ? Math.max(count, box.level + 1) : count), 0);
}
