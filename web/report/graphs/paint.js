// Boxes and their labels, on a canvas.
import {fitLabel, hasRoomForLabel, LABEL_INSET} from '../../shared/labels.js';
import {amount, change} from '../quantity.js';
import {GAIN} from '../tree.js';

/**
 * @typedef {import('./layout.js').Box} Box
 * @typedef {import('../scene.js').Scene} Scene
 * @typedef {{width: number, height: number, topOf: (box: Box) => number}} Frame
 */

export const LEVEL_HEIGHT = 19;

/** Up to this width, a box has no gap after it. */
const WIDEST_SLIVER = 3;

const SPARE_ROWS = 500;

/** The colour of no change, in src/output/svg/palette.c. */
const GREY = 4;

/**
 * @param {Scene} scene
 * @param {number} node
 */
export function nameOf({index, tree}, node) {
  return node ? index.functions[tree.block.row[node]].name : 'all';
}

/**
 * @param {Scene} scene
 * @param {Box} box
 */
function figureOf({tree, unit}, {node, extent}) {
  if (extent >= GAIN) {
    return change((extent === GAIN ? 1 : -1) * tree.widths[extent][node], unit);
  }
  const {total, drift} = tree.block;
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
  // Setting a size allocates anew, so a canvas that is a little too tall stays, and its style crops it.
  if (canvas.width !== columns || canvas.height < rows || canvas.height > 2 * rows + SPARE_ROWS) {
    canvas.width = columns;
    canvas.height = rows;
  }
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.setTransform(density, 0, 0, density, 0, 0);
  pen.clearRect(0, 0, width + 1, height);
  return pen;
}

/**
 * A `#rrggbb` colour as one pixel of an ImageData.
 * @param {string} color
 * @param {number} alpha
 */
function pixelOf(color, alpha) {
  const value = parseInt(color.trim().slice(1), 16);
  return new Uint32Array(Uint8Array.of(value >> 16, value >> 8, value, 255 * alpha).buffer)[0];
}

/**
 * Most boxes are slivers, and thousands of rectangles are slow to paint. So each level is set as one row of pixels,
 * which is then stretched to its height.
 * @param {CanvasRenderingContext2D} pen
 * @param {Box[]} boxes
 * @param {Frame} frame
 * @param {(box: Box) => number} pixelFor
 */
function paintBoxes(pen, boxes, {width, height, topOf}, pixelFor) {
  const columns = pen.canvas.width;
  const levels = height / LEVEL_HEIGHT;
  if (!columns || !levels) {
    return;
  }
  const image = new ImageData(columns, levels);
  const pixels = new Uint32Array(image.data.buffer);
  const columnAt = (/** @type {number} */ x) => Math.min(columns, Math.round(x * columns / width));
  for (const box of boxes) {
    const start = topOf(box) / LEVEL_HEIGHT * columns;
    const end = box.x + box.width - (box.width > WIDEST_SLIVER ? 1 : 0);
    pixels.fill(pixelFor(box), start + columnAt(box.x), start + columnAt(end));
  }
  const rows = Object.assign(document.createElement('canvas'), {width: columns, height: levels});
  /** @type {CanvasRenderingContext2D} */ (rows.getContext('2d')).putImageData(image, 0, 0);
  pen.globalAlpha = 1;
  pen.imageSmoothingEnabled = false;
  pen.drawImage(rows, 0, 0, width, height);
  for (let level = 1; level <= levels; level++) {
    pen.clearRect(0, level * LEVEL_HEIGHT - 1, width, 1);
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 * @param {Box[]} boxes
 * @param {Frame} frame
 */
export function paint(canvas, scene, boxes, frame) {
  const {width, height, topOf} = frame;
  const {tree, matches, view} = scene;
  const rows = tree.block.row;
  const style = getComputedStyle(document.documentElement);
  const isMarked = (/** @type {Box} */ {node}) =>
    node > 0 && (rows[node] === view.selected || (!!matches && matches[rows[node]]));
  const isFaded = (/** @type {Box} */ box) => (matches ? !isMarked(box) : box.node < view.zoom);
  const pen = freshPen(canvas, width, height);

  /** @type {number[]} */
  const pixels = [];
  paintBoxes(pen, boxes, frame, (box) => {
    const color = tree.colors[box.extent][box.node];
    const look = 2 * color + Number(isFaded(box));
    return (pixels[look] = pixels[look] || pixelOf(style.getPropertyValue(`--c${color}`), look % 2 ? 0.45 : 1));
  });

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
