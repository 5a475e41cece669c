// Boxes and their labels, on a canvas.
import {fitLabel, hasRoomForLabel, LABEL_INSET} from '../../shared/labels.js';
import {amount, change} from '../quantity.js';
import {GAIN} from '../tree.js';

/**
 * @typedef {import('./layout.js').Box} Box
 * @typedef {import('../scene.js').Scene} Scene
 */

export const LEVEL_HEIGHT = 19;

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
  canvas.width = Math.round(width * density);
  canvas.height = Math.round(height * density);
  canvas.style.height = `${height}px`;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  pen.scale(density, density);
  return pen;
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Scene} scene
 * @param {Box[]} boxes
 * @param {{width: number, height: number, topOf: (box: Box) => number}} frame
 */
export function paint(canvas, scene, boxes, {width, height, topOf}) {
  const {tree, matches, view} = scene;
  const style = getComputedStyle(document.documentElement);
  const [ink, accent, font] = ['--ink', '--accent', '--monospace'].map((name) => style.getPropertyValue(name));
  /** @type {string[]} */
  const colors = [];
  const pen = freshPen(canvas, width, height);
  pen.font = `11px ${font}`;
  pen.lineWidth = 2;
  for (const box of boxes) {
    const row = tree.part.row[box.node];
    const color = tree.colors[box.extent][box.node];
    const isSelected = row >= 0 && row === view.selected;
    const isMatch = !!matches && matches[row];
    const isFaded = matches ? !isMatch && !isSelected : box.node < view.zoom;
    const isMarked = isSelected || isMatch;
    const y = topOf(box);
    colors[color] = colors[color] || style.getPropertyValue(`--c${color}`);
    pen.globalAlpha = isFaded ? 0.45 : 1;
    pen.fillStyle = isMarked && box.width < 5 ? accent : colors[color];
    pen.fillRect(box.x, y, box.width > 3 ? box.width - 1 : box.width, LEVEL_HEIGHT - 1);
    if (isMarked && box.width >= 5) {
      pen.strokeStyle = accent;
      pen.strokeRect(box.x + 1, y + 1, box.width - 3, LEVEL_HEIGHT - 3);
    }
    if (hasRoomForLabel(box.width)) {
      pen.globalAlpha = isFaded ? 0.6 : 1;
      pen.fillStyle = ink;
      paintLabel(pen, scene, box, y);
    }
  }
}
