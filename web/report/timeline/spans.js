// A lane's stretch as nested spans, in order of time.
import {follow} from '../graphs/nodes.js';

/**
 * @typedef {import('../graphs/layout.js').Box} Box
 * @typedef {import('../graphs/nodes.js').Node} Node
 */

/**
 * Each column of pixels shows the stack that ran in its middle.
 * @param {import('./run.js').Run} run
 * @param {import('./run.js').Lane} lane
 * @param {import('../view.js').Stretch} stretch
 * @param {Node} root of the stretch's top-down graph, whose folds the spans follow
 * @param {{width: number, levels: number}} room
 */
export function layOutSpans(run, lane, stretch, root, {width, levels}) {
  const {stacks: {id: ids, parent: parents}, stack: stackOf} = run.block;
  const shown = new Int32Array(width);
  run.sweep(lane, stretch, width, (occurrence, left, right) => {
    if (run.shareIn(occurrence, stretch) > 0) {
      shown.fill(stackOf[occurrence], Math.max(0, Math.round(left)), Math.max(0, Math.round(right)));
    }
  });
  /** @type {Box[]} */
  const boxes = [];
  /** @type {Box[]} */
  let open = [];
  shown.forEach((stack, x) => {
    if (x === 0 || stack !== shown[x - 1]) {
      const path = [];
      for (let at = stack; at; at = parents[at]) {
        path.push(ids[at]);
      }
      open = follow(root, path.reverse()).path.slice(1, levels + 1).map((node, level) => {
        if (open[level]?.node === node) {
          return open[level];
        }
        boxes.push({node, extent: 0, level, x, width: 0, isSpan: true});
        return boxes[boxes.length - 1];
      });
    }
    open.forEach((box) => box.width++);
  });
  return boxes;
}
