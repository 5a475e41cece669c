// Zoom, search and linked hovering for a timeline. Both sides always show the same stretch.
import {addControls, boxFinder, markHovered} from '../svg/controls.js';
import {append, MARGIN, place} from '../svg/elements.js';
import {drawAxis} from './axis.js';
import {readSides, search} from './spans.js';

/** A shorter drag is a click. */
const LEAST_DRAG = 4;
/** The SVG's coordinates have four decimals, which limits how far a zoom can go. */
const NARROWEST_VIEW = 0.01;

const picture = document.documentElement;
const room = Number(picture.getAttribute('width')) - 2 * MARGIN;
const body = /** @type {SVGGraphicsElement} */ (document.querySelector('#sides'));
const axes = [...body.querySelectorAll('.axis')];
const sides = readSides();
const boxes = sides.flatMap(({lanes}) => lanes.flat());
const boxAt = boxFinder(boxes);
const controls = addControls(body.transform.baseVal[0].matrix.f - (sides.length > 1 ? 30 : 38), {
  search: (query) => search(sides, query, Number(axes[0].getAttribute('data-scale'))),
  reset: () => zoomTo(MARGIN, room),
  hint: 'Click a span or drag across a time range to zoom.',
});

/** In the first drawing's pixels. */
let view = {left: MARGIN, width: room};
/** @type {{x: number, selection: Element} | undefined} */
let drag;

/**
 * @param {number} left
 * @param {number} wanted the width
 */
function zoomTo(left, wanted) {
  const width = Math.max(wanted, NARROWEST_VIEW);
  const factor = room / width;
  view = {left, width};
  for (const box of boxes) {
    const [from, to] = [Math.max(box.x, left), Math.min(box.x + box.width, left + width)];
    if (!box.group.classList.toggle('hidden', (to - from) * factor < 1e-5)) {
      place(box, MARGIN + (from - left) * factor, (to - from) * factor);
    }
  }
  for (const chart of body.querySelectorAll('.usage')) {
    chart.setAttribute('transform', `translate(${MARGIN - left * factor} 0) scale(${factor} 1)`);
  }
  axes.forEach((axis) => drawAxis(axis, left, factor, room));
  controls.showZoomed(width < room);
}

/** @param {MouseEvent} event */
function pointOf(event) {
  const toBody = /** @type {DOMMatrix} */ (body.getScreenCTM()).inverse();
  const {x, y} = new DOMPoint(event.clientX, event.clientY).matrixTransform(toBody);
  return {x: Math.min(Math.max(x, MARGIN), MARGIN + room), y};
}

picture.addEventListener('mouseover', (event) => {
  const hovered = boxAt(event);
  markHovered(boxes.filter((box) => hovered && box.path === hovered.path));
  controls.describe(hovered && hovered.tooltip);
});
picture.addEventListener('mousedown', (event) => {
  const {x, y} = pointOf(event);
  if (event.button === 0 && y >= 0 && !drag) {
    drag = {x, selection: append(body, 'rect', {class: 'selection', height: body.getBBox().height})};
  }
});
window.addEventListener('mousemove', (event) => {
  if (drag) {
    const {x} = pointOf(event);
    drag.selection.setAttribute('x', String(Math.min(x, drag.x)));
    drag.selection.setAttribute('width', String(Math.abs(x - drag.x)));
  }
});
window.addEventListener('mouseup', (event) => {
  if (!drag) {
    return;
  }
  const [from, to] = [drag.x, pointOf(event).x].sort((a, b) => a - b);
  const box = boxAt(event);
  drag.selection.remove();
  drag = undefined;
  if (to - from >= LEAST_DRAG) {
    zoomTo(view.left + ((from - MARGIN) * view.width) / room, ((to - from) * view.width) / room);
  } else if (box) {
    zoomTo(box.x, box.width);
  }
});
