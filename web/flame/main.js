// Zoom, search and linked hovering for the SVG. Its controls exist only where scripts run.
import {append, readGraphs} from './graphs.js';
import {search} from './search.js';
import {zoom} from './zoom.js';

const XHTML = 'http://www.w3.org/1999/xhtml';
const MARGIN = 16;

const picture = document.documentElement;
const [width, height] = ['width', 'height'].map((name) => Number(picture.getAttribute(name)));
const graphs = readGraphs();
const boxes = graphs.flatMap((graph) => graph.boxes);
const boxOfGroup = new Map(boxes.map((box) => [box.group, box]));

const footer = append(picture, 'foreignObject', {x: MARGIN, y: height - 36, width: width - 2 * MARGIN, height: 30});
const bar = append(footer, 'div', {class: 'controls'}, XHTML);
const field = /** @type {HTMLInputElement} */ (
  append(bar, 'input', {id: 'search', type: 'search', placeholder: 'Search (/)', 'aria-label': 'Search'}, XHTML)
);
const reset = append(bar, 'button', {id: 'reset', hidden: ''}, XHTML);
const status = append(bar, 'span', {id: 'status'}, XHTML);
let searchResult = '';

/** @param {number} node */
function zoomTo(node) {
  zoom(graphs, node, MARGIN, width - 2 * MARGIN);
  reset.toggleAttribute('hidden', node === 0);
}

/** @param {import('./graphs.js').Box} [hovered] */
function hover(hovered) {
  picture.querySelectorAll('.hovered').forEach((group) => group.classList.remove('hovered'));
  boxes.filter((box) => hovered && box.node === hovered.node).forEach((box) => box.group.classList.add('hovered'));
  status.textContent = hovered ? hovered.tooltip.join('  ·  ') : searchResult || 'Click a box to zoom.';
}

function runSearch() {
  searchResult = search(graphs, field.value);
  hover();
}

/** @param {Event} event */
function boxAt(event) {
  return boxOfGroup.get(/** @type {Element} */ (event.target).closest('g') || picture);
}

reset.textContent = 'Reset zoom';
reset.addEventListener('click', () => zoomTo(0));
field.addEventListener('input', runSearch);
picture.addEventListener('mouseover', (event) => hover(boxAt(event)));
picture.addEventListener('click', (event) => {
  const box = boxAt(event);
  if (box) {
    zoomTo(box.node);
  }
});
window.addEventListener('keydown', (event) => {
  if (event.target !== field && (event.key === '/' || (event.key === 'f' && (event.ctrlKey || event.metaKey)))) {
    event.preventDefault();
    field.focus();
  } else if (event.key === 'Escape' && event.target !== field) {
    zoomTo(0);
  }
});

// Links to flamegraph.pl's pictures carry a search in the same way.
field.value = new URLSearchParams(location.search).get('s') || '';
runSearch();
