// Boxes and their labels, on a canvas.
import {fitLabel, hasRoomForLabel, LABEL_INSET} from '../../shared/labels.js';
import {amount, change} from '../quantity.js';
import {GAIN} from '../tree.js';

/**
 * @typedef {import('./layout.js').Box} Box
 * @typedef {import('../scene.js').Scene} Scene
 * @typedef {{look: number, first: Box, end: number}} Strip
 */

export const LEVEL_HEIGHT = 19;

/** Up to this width, a box has no gap after it. */
const WIDEST_SLIVER = 3;

/** The colour of no change, in src/output/flame/palette.c. */
const GREY = 4;

/**
 * @param {Scene} scene
 * @param {number} node
 */
export function nameOf({index, tree}, node) {
  return node ? index.functions[tree.part.row[node]].name : 'all';
}

/**
 * @param {Scene} scene
 * @param {Box} box
 */
function figureOf({tree, unit}, {node, extent}) {
  if (extent >= GAIN) {
    return change((extent === GAIN ? 1 : -1) * tree.widths[extent][node], unit);
  }
  const {total, drift} = tree.part;
  const hasChanged = total.length === 2 && tree.colors[extent][node] !== GREY;
  const aside = hasChanged ? ` (${change(tree.changeOf(node), unit)}${node && drift !== 1 ? ' net' : ''})` : '';
  return amount(total[extent][node], unit) + aside;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Scene} scene
 * @param {Box} box
 * @param {number} y
 */
function paintLabel(pen, scene, box, y) {
  const label = fitLabel(nameOf(scene, box.node), figureOf(scene, box), box.width);
  pen.fillText(label.name, box.x + LABEL_INSET, y + 13);
  if (label.figure) {
    pen.globalAlpha *= 0.75;
    pen.fillText(label.figure, box.x + LABEL_INSET + pen.measureText(`${label.name} `).width, y + 13);
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
function freshPen(canvas, width, height) {
  const density = Math.min(devicePixelRatio, 2);
  const [columns, rows] = [width, height].map((size) => Math.round(size * density));
  // Setting a size allocates anew, even if it is the same.
  if (canvas.width !== columns || canvas.height !== rows) {
    canvas.width = columns;
    canvas.height = rows;
  }
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.setTransform(density, 0, 0, density, 0, 0);
  pen.clearRect(0, 0, width + 1, height);
  return pen;
}

/**
 * Most boxes are slivers, and painting them takes most of the time. So those that touch and look alike become one
 * strip, and strips of one look are painted together.
 * @param {Box[]} boxes
 * @param {(box: Box) => number} lookOf
 */
function stripsByLook(boxes, lookOf) {
  /** @type {Strip[][]} */
  const strips = [];
  /** @type {(Strip | null)[]} */
  const open = [];
  for (const box of boxes) {
    const look = lookOf(box);
    const isSliver = box.width <= WIDEST_SLIVER;
    const last = open[box.level];
    if (isSliver && last && last.look === look && box.x - last.end < 0.5) {
      last.end = box.x + box.width;
    } else {
      const strip = {look, first: box, end: box.x + box.width - (isSliver ? 0 : 1)};
      (strips[look] = strips[look] || []).push(strip);
      open[box.level] = isSliver ? strip : null;
    }
  }
  return strips;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 * @param {Box[]} boxes
 * @param {{width: number, height: number, topOf: (box: Box) => number}} frame
 */
export function paint(canvas, scene, boxes, {width, height, topOf}) {
  const {tree, matches, view} = scene;
  const rows = tree.part.row;
  const style = getComputedStyle(document.documentElement);
  const isMarked = (/** @type {Box} */ {node}) =>
    node > 0 && (rows[node] === view.selected || (!!matches && matches[rows[node]]));
  const isFaded = (/** @type {Box} */ box) => (matches ? !isMarked(box) : box.node < view.zoom);
  const pen = freshPen(canvas, width, height);

  const lookOf = (/** @type {Box} */ box) => 2 * tree.colors[box.extent][box.node] + Number(isFaded(box));
  stripsByLook(boxes, lookOf).forEach((strips, look) => {
    pen.fillStyle = style.getPropertyValue(`--c${look >> 1}`);
    pen.globalAlpha = look % 2 ? 0.45 : 1;
    strips.forEach(({first, end}) => pen.fillRect(first.x, topOf(first), end - first.x, LEVEL_HEIGHT - 1));
  });

  pen.globalAlpha = 1;
  pen.lineWidth = 2;
  pen.fillStyle = pen.strokeStyle = style.getPropertyValue('--accent');
  for (const box of boxes.filter(isMarked)) {
    if (box.width < 5) {
      pen.fillRect(box.x, topOf(box), Math.max(1, box.width - 1), LEVEL_HEIGHT - 1);
    } else {
      pen.strokeRect(box.x + 1, topOf(box) + 1, box.width - 3, LEVEL_HEIGHT - 3);
    }
  }

  pen.font = `11px ${style.getPropertyValue('--monospace')}`;
  pen.fillStyle = style.getPropertyValue('--ink');
  for (const box of boxes.filter((each) => hasRoomForLabel(each.width))) {
    pen.globalAlpha = isFaded(box) ? 0.6 : 1;
    paintLabel(pen, scene, box, topOf(box));
  }
}
