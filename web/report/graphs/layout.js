// Where the boxes of a graph go.
import {DELTA_GAP} from '../../shared/scale.js';

/**
 * @typedef {import('./nodes.js').Node} Node
 *
 * @typedef {object} Box
 * @property {Node} node
 * @property {number} extent
 * @property {number} level 0 for the first one drawn
 * @property {number} x in CSS pixels, as is the width
 * @property {number} width
 * @property {boolean} [isAncestor] the parent of the zoomed box, shown for zooming out
 * @property {boolean} [isSpan] one interval in a timeline, not the node's whole cost
 * @property {Node[]} [tooThin] those of its children that are left out
 */

/** One pixel of the canvas. */
const THINNEST = 1 / Math.min(Math.max(devicePixelRatio, 1), 2);

/**
 * The boxes that are wide enough to see, in preorder. The work depends on their number, not on the graph's size.
 * @param {Node} focus
 * @param {object} plan
 * @param {number[]} plan.extents drawn side by side
 * @param {number} plan.scale
 * @param {number} plan.focusLevel the level of `focus`: 1 also draws its parent, and -1 hides `focus` itself
 * @param {number} plan.levels
 */
export function layOut(focus, {extents, scale, focusLevel, levels}) {
  /** @type {Box[]} */
  const boxes = [];
  let left = 0;
  for (const extent of extents.filter((each) => focus.widths[each] > 0)) {
    const whole = Math.max(1, focus.widths[extent] * scale);
    if (focusLevel > 0 && focus.parent) {
      boxes.push({node: focus.parent, extent, level: 0, x: left, width: whole, isAncestor: true});
    }
    /** @type {Box[]} */
    const pending = [{node: focus, extent, level: focusLevel, x: left, width: whole}];
    for (let box = pending.pop(); box; box = pending.pop()) {
      const inside = [];
      let {x} = box;
      for (const node of box.level + 1 < levels ? box.node.children : []) {
        const width = node.widths[extent] * scale;
        if (width >= THINNEST) {
          inside.push({node, extent, level: box.level + 1, x, width});
        } else if (width > 0) {
          (box.tooThin = box.tooThin || []).push(node);
        }
        x += width;
      }
      pending.push(...inside.reverse());
      if (box.level >= 0) {
        boxes.push(box);
      }
    }
    left += whole + DELTA_GAP;
  }
  return boxes;
}

/**
 * The number of levels that have a box of at least this width.
 * @param {Box[]} boxes
 * @param {number} width
 */
export function countLevels(boxes, width) {
  return boxes.reduce((count, box) => (box.width >= width ? Math.max(count, box.level + 1) : count), 0);
}
