// Zoom, search and linked hovering for a flame graph.
import {addControls, boxFinder, markHovered} from '../svg/controls.js';
import {MARGIN} from '../svg/elements.js';
import {readGraphs} from './graphs.js';
import {search} from './search.js';
import {zoom} from './zoom.js';

const picture = document.documentElement;
const [width, height] = ['width', 'height'].map((name) => Number(picture.getAttribute(name)));
const graphs = readGraphs();
const boxes = graphs.flatMap((graph) => graph.boxes);
const boxAt = boxFinder(boxes);
const controls = addControls(height - 36, {
  search: (query) => search(graphs, query),
  reset: () => zoomTo(0),
  hint: 'Click a box to zoom.',
});

/** @param {number} node */
function zoomTo(node) {
  zoom(graphs, node, MARGIN, width - 2 * MARGIN);
  controls.showZoomed(node !== 0);
}

picture.addEventListener('mouseover', (event) => {
  const hovered = boxAt(event);
  markHovered(boxes.filter((box) => hovered && box.node === hovered.node));
  controls.describe(hovered && hovered.tooltip);
});
picture.addEventListener('click', (event) => {
  const box = boxAt(event);
  if (box) {
    zoomTo(box.node);
  }
});
