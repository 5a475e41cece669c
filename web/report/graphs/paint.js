// Boxes, their labels and their marks, on a canvas.
import {fitLabel, hasRoomForLabel, LABEL_INSET} from '../../shared/labels.js';
import {amount, change} from '../quantity.js';
import {changeOf, colorOf, GREY, MOVED} from './changes.js';
import {GAIN} from './tree.js';

/**
 * @typedef {import('./layout.js').Box} Box
 * @typedef {import('../scene.js').Scene} Scene
 *
 * @typedef {object} Picture
 * @property {Box[]} boxes
 * @property {Box[]} cut those of the next level, which are only marked
 * @property {number} levels
 * @property {boolean} isFlame whether it grows upwards
 * @property {number} width
 */

export const LEVEL_HEIGHT = 19;

/** The room beyond the last level, for the marks of a cut. */
const CUT_HEIGHT = 7;

/** Up to this width, a box has no gap after it. */
const WIDEST_SLIVER = 3;

const SPARE_ROWS = 500;

/** @param {Picture} picture */
export function heightOf({levels, cut}) {
  return levels * LEVEL_HEIGHT + (cut.length ? CUT_HEIGHT : 0);
}

/**
 * @param {Picture} picture
 * @param {number} level
 */
export function topOf(picture, level) {
  return picture.isFlame ? heightOf(picture) - (level + 1) * LEVEL_HEIGHT : level * LEVEL_HEIGHT;
}

/**
 * @param {Scene} scene
 * @param {import('./nodes.js').Node} node
 */
export function nameOf({functions}, {id}) {
  return id < 0 ? 'all' : functions[id].name;
}

/**
 * As add_figures in src/output/svg/boxes.c.
 * @param {Scene} scene
 * @param {Box} box
 */
function figureOf(scene, {node, extent}) {
  const {selection: {comparison, tree}, unit} = scene;
  const delta = comparison ? changeOf(scene, node) : 0;
  const text = change(delta, unit) + (node.id >= 0 && tree.drift !== 1 ? ' net' : '');
  if (extent >= GAIN) {
    return (node.id >= 0 || tree.drift === 1) && (extent === GAIN ? delta > 0 : delta < 0) ? text : '';
  }
  // The selected function's own change is already shown next to the graph of its callers and callees.
  const isChosen = !node.parent && node.id >= 0;
  const hasChanged = comparison && !isChosen && ![GREY, MOVED].includes(colorOf(scene, node, extent));
  return amount(node.totals[extent], unit) + (hasChanged ? ` (${text})` : '');
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Scene} scene
 * @param {Box} box
 * @param {number} y
 */
function paintLabel(pen, scene, box, y) {
  const figure = box.isSpan ? '' : figureOf(scene, box);
  const label = fitLabel({name: nameOf(scene, box.node), tag: scene.selection.tag(box.node.id), figure}, box.width);
  const text = [label.name, label.tag, label.figure].filter(Boolean).join(' ');
  pen.fillText(text, box.x + LABEL_INSET, y + 13);
  if (label.tag) {
    const [left, width] = [`${label.name} `, label.tag].map((part) => pen.measureText(part).width);
    pen.lineWidth = 0.6;
    pen.strokeRect(box.x + LABEL_INSET + left - 2.5, y + 2.5, width + 5, LEVEL_HEIGHT - 6);
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function freshPen(canvas, width, height) {
  const density = Math.min(devicePixelRatio, 2);
  const [columns, rows] = [width, height].map((size) => Math.round(size * density));
  // Resizing a canvas reallocates it. So one that is a little too tall is kept, and CSS crops it.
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
 * @param {Picture} picture
 * @param {(box: Box) => number} pixelFor
 */
function paintBoxes(pen, picture, pixelFor) {
  const {boxes, width, levels, isFlame} = picture;
  const columns = pen.canvas.width;
  if (!columns || !levels) {
    return;
  }
  const image = new ImageData(columns, levels);
  const pixels = new Uint32Array(image.data.buffer);
  const columnAt = (/** @type {number} */ x) => Math.min(columns, Math.round(x * columns / width));
  for (const box of boxes) {
    const start = (isFlame ? levels - 1 - box.level : box.level) * columns;
    const end = box.x + box.width - (box.width > WIDEST_SLIVER ? 1 : 0);
    pixels.fill(pixelFor(box), start + columnAt(box.x), start + columnAt(end));
  }
  const rows = Object.assign(document.createElement('canvas'), {width: columns, height: levels});
  /** @type {CanvasRenderingContext2D} */ (rows.getContext('2d')).putImageData(image, 0, 0);
  pen.globalAlpha = 1;
  pen.imageSmoothingEnabled = false;
  pen.drawImage(rows, 0, topOf(picture, isFlame ? levels - 1 : 0), width, levels * LEVEL_HEIGHT);
  for (let level = 0; level < levels; level++) {
    pen.clearRect(0, topOf(picture, level) + LEVEL_HEIGHT - 1, width, 1);
  }
}

/**
 * @param {boolean[] | null} matches
 * @param {import('./nodes.js').Node} node
 */
function holdsMatch(matches, node) {
  return !!matches && (matches[node.id] || node.walk.leadsTo(node, matches));
}

/**
 * Dots where levels are cut off, and a bar in the colour of matches wherever one is too deep or too thin to be drawn.
 * @param {CanvasRenderingContext2D} pen
 * @param {Scene} scene
 * @param {Picture} picture
 * @param {(name: string) => string} color
 */
function paintHidden(pen, {matches}, picture, color) {
  const y = picture.isFlame ? 1 : picture.levels * LEVEL_HEIGHT + 1;
  pen.strokeStyle = color('faint');
  pen.lineWidth = 3;
  pen.setLineDash([2, 2]);
  pen.beginPath();
  for (const {x, width} of picture.cut) {
    pen.moveTo(x, y + 2);
    pen.lineTo(x + width, y + 2);
  }
  pen.stroke();
  pen.setLineDash([]);
  pen.fillStyle = color('accent');
  for (const {x, width} of picture.cut.filter(({node}) => holdsMatch(matches, node))) {
    pen.fillRect(x, y, Math.max(2, width), 5);
  }
  const overThinMatches = picture.boxes.filter(({tooThin}) => tooThin?.some((node) => holdsMatch(matches, node)));
  for (const {x, width, level} of overThinMatches) {
    pen.fillRect(x, topOf(picture, level) + (picture.isFlame ? 0 : LEVEL_HEIGHT - 4), Math.max(1, width - 1), 3);
  }
}

/**
 * A match is filled with the accent colour, and boxes that do not lead to one fade. The chosen function keeps its own
 * colour, in a dark frame.
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 * @param {Picture} picture
 */
export function paint(canvas, scene, picture) {
  const {matches, chosen} = scene;
  const style = getComputedStyle(document.documentElement);
  const color = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
  const isMatch = (/** @type {Box} */ {node}) => !!matches && !!matches[node.id];
  const isFaded = (/** @type {Box} */ box) => (matches ? !holdsMatch(matches, box.node) : !!box.isAncestor);
  const pen = freshPen(canvas, picture.width, heightOf(picture));

  /** @type {number[]} */
  const pixels = [];
  const matchPixel = pixelOf(color('accent'), 1);
  paintBoxes(pen, picture, (box) => {
    const look = 2 * colorOf(scene, box.node, box.extent) + Number(isFaded(box));
    pixels[look] = pixels[look] || pixelOf(color(`c${look >> 1}`), look % 2 ? 0.45 : 1);
    return isMatch(box) ? matchPixel : pixels[look];
  });
  paintHidden(pen, scene, picture, color);

  const [ink, inkOnMatch] = [color('ink'), color('card')];
  pen.lineWidth = 2;
  pen.fillStyle = pen.strokeStyle = ink;
  for (const {x, width, level} of picture.boxes.filter(({node}) => node.id === chosen && chosen >= 0)) {
    if (width < 5) {
      pen.fillRect(x, topOf(picture, level), Math.max(1, width - 1), LEVEL_HEIGHT - 1);
    } else {
      pen.strokeRect(x + 1, topOf(picture, level) + 1, width - 3, LEVEL_HEIGHT - 3);
    }
  }

  pen.font = `11px ${style.getPropertyValue('--monospace')}`;
  for (const box of picture.boxes.filter((each) => hasRoomForLabel(each.width))) {
    pen.fillStyle = pen.strokeStyle = isMatch(box) ? inkOnMatch : ink;
    pen.globalAlpha = isFaded(box) ? 0.65 : 1;
    paintLabel(pen, scene, box, topOf(picture, box.level));
  }
  pen.globalAlpha = 1;
}
