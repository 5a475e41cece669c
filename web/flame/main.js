// Zoom, search and linked hovering for a flame graph.
import {addControls, boxFinder, markHovered} from '../svg/controls.js';
import {MARGIN} from '../svg/elements.js';
import {readBands} from './graphs.js';
import {search} from './search.js';
import {zoom} from './zoom.js';

const picture = document.documentElement;
const room = Number(picture.getAttribute('width')) - 2 * MARGIN;
const bands = readBands();
const graphs = bands.flatMap((band) => band.graphs);
const boxes = graphs.flatMap((graph) => graph.boxes);
const boxAt = boxFinder(boxes);
let zoomedNode = 0;
const controls = addControls(8, {
  search(query) {
    const result = search(graphs, query);
    // zoom() also draws the marks for matches in hidden levels, so it must run again.
    if (query || document.querySelector('.match-cut[d]')) {
      zoom(bands, zoomedNode, room);
    }
    return result;
  },
  submit: zoomToWidestMatch,
  reset: () => zoomTo(0),
  hint: 'Click a box to zoom. A dotted line marks where a zoom shows deeper levels.',
});

/** @param {number} node */
function zoomTo(node) {
  zoomedNode = node;
  zoom(bands, node, room);
  controls.showZoomed(node !== 0);
}

function zoomToWidestMatch() {
  const matches = boxes.filter((box) => box.group.classList.contains('match'));
  if (matches.length) {
    zoomTo(matches.reduce((a, b) => (b.width > a.width ? b : a)).node);
  }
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
