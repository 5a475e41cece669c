import {commonScale, DELTA_GAP} from '../shared/scale.js';
import {place} from '../svg/elements.js';

/** @typedef {import('./graphs.js').Box} Box */

/**
 * @param {Box[]} boxes
 * @param {Box | undefined} focus missing where this graph lacks the node
 * @param {number} left
 * @param {number} scale
 */
function zoomGraph(boxes, focus, left, scale) {
  for (const box of boxes) {
    const isAncestor = !!focus && box.node < focus.node && focus.node < box.end;
    const isInside = !!focus && focus.node <= box.node && box.node < focus.end;
    box.group.classList.toggle('hidden', !isAncestor && !isInside);
    box.group.classList.toggle('ancestor', isAncestor);
    if (focus && isAncestor) {
      place(box, left, focus.width * scale);
    } else if (focus && isInside) {
      place(box, left + (box.x - focus.x) * scale, box.width * scale);
    }
  }
}

/**
 * Zooms all graphs to one node, and keeps them on one scale.
 * @param {import('./graphs.js').Graph[]} graphs
 * @param {number} node
 * @param {number} margin
 * @param {number} room
 */
export function zoom(graphs, node, margin, room) {
  const focuses = graphs.map((graph) => graph.boxes.find((box) => box.node === node));
  const widths = focuses.map((focus) => (focus ? focus.width : 0));
  const bands = graphs.map((graph, i) => (graph.id === 'loss' ? [widths[i - 1], widths[i]] : [widths[i]]));
  const scale = commonScale(bands, room);
  graphs.forEach((graph, i) => {
    const offset = graph.id === 'loss' && widths[i - 1] ? widths[i - 1] * scale + DELTA_GAP : 0;
    zoomGraph(graph.boxes, focuses[i], margin + offset, scale);
  });
}
