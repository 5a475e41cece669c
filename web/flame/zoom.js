import {commonScale, DELTA_GAP} from '../shared/scale.js';
import {MARGIN, place} from '../svg/elements.js';

/**
 * @typedef {import('./graphs.js').Box} Box
 * @typedef {import('./graphs.js').Graph} Graph
 */

/**
 * @param {Graph} graph
 * @param {Box | undefined} focus missing where this graph lacks the node
 * @param {number} left
 * @param {number} scale
 */
function zoomGraph({boxes, rows, rootY, step, cut, matchCut, cutY}, focus, left, scale) {
  const related = new Set(boxes.filter((box) => focus && box.node < focus.end && focus.node < box.end));
  // Outer callers are hidden to make room for callees that would not fit. One stays, so that the reader can zoom out.
  const deepest = [...related].reduce((depth, box) => Math.max(depth, box.depth), 0);
  const first = focus ? Math.max(0, Math.min(deepest + 1 - rows, focus.depth - (rows > 2 ? 1 : 0))) : 0;
  let marks = '';
  let matchMarks = '';
  for (const box of boxes) {
    const row = box.depth - first;
    box.group.classList.toggle('hidden', !related.has(box) || row < 0 || row >= rows);
    if (!focus || !related.has(box) || row < 0 || row > rows) {
      continue;
    }
    const isAncestor = box.node < focus.node;
    const x = isAncestor ? left : left + (box.x - focus.x) * scale;
    const width = (isAncestor ? focus : box).width * scale;
    if (row === rows) {
      marks += `M${x} ${cutY}h${width}`;
      matchMarks += box.group.matches('.match, .to-match') ? `M${x} ${cutY}h${Math.max(2, width)}` : '';
    } else {
      box.group.classList.toggle('ancestor', isAncestor);
      box.rect.setAttribute('y', String(rootY + row * step));
      place(box, x, width);
    }
  }
  cut.setAttribute('d', marks);
  matchCut.setAttribute('d', matchMarks);
}

/** @param {(Box | undefined)[]} focuses in one band's graphs */
function captionFor(focuses) {
  const found = focuses.flatMap((focus) => focus || []);
  const figure = found.map((focus) => focus.group.getAttribute('data-figure')).join('');
  return found.length ? `${found[0].name} ${figure}` : focuses.length === 1 ? 'no cost here' : 'none here';
}

/**
 * Zooms all graphs to one node, and keeps them on one scale.
 * @param {import('./graphs.js').Band[]} bands
 * @param {number} node
 * @param {number} room
 */
export function zoom(bands, node, room) {
  const focuses = bands.map(({graphs}) => graphs.map(({boxes}) => boxes.find((box) => box.node === node)));
  const widths = focuses.map((ofBand) => ofBand.map((focus) => (focus ? focus.width : 0)));
  const scale = commonScale(widths, room);
  bands.forEach(({graphs, caption, wholeCaption}, band) => {
    let left = MARGIN;
    graphs.forEach((graph, i) => {
      zoomGraph(graph, focuses[band][i], left, scale);
      left += widths[band][i] && widths[band][i] * scale + DELTA_GAP;
    });
    if (caption) {
      caption.textContent = node ? captionFor(focuses[band]) : wholeCaption;
    }
  });
}
