// One canvas of boxes: a graph, or two side by side.
import {html} from '../dom.js';
import {countLevels} from './layout.js';
import {heightOf, LEVEL_HEIGHT, paint, topOf} from './paint.js';

/**
 * @typedef {import('./layout.js').Box} Box
 * @typedef {import('../scene.js').Scene} Scene
 */

/** Until the reader asks for deeper levels, a graph also ends where all its boxes are narrower than this. */
const SLIVER_WIDTH = 24;
const FEWEST_LEVELS = 5;
const FEWEST_FOLDED_LEVELS = 4;

/** Browsers limit a canvas's height. Zooming shows deeper levels. */
const MOST_LEVELS = 400;

/** Graphs that are off screen are painted this much later, so that they do not delay a zoom. */
export const DRAWING_DELAY_MS = 60;

export class Band {
  /**
   * @param {string} name
   * @param {string} label what it shows and what Enter does, for a screen reader
   * @param {number} firstLevels
   * @param {() => void} rearrange
   */
  constructor(name, label, firstLevels, rearrange) {
    this.name = name;
    this.firstLevels = firstLevels;
    this.isUnfolded = false;
    /** @type {import('./paint.js').Picture} */
    this.picture = {boxes: [], cut: [], levels: 0, isFlame: false, width: 0};
    this.canvas = html('canvas', {tabindex: 0, role: 'application', 'aria-label': `${label} Arrow keys move.`});
    this.foldButton = html('button', {class: 'more', click: () => {
      this.isUnfolded = !this.isUnfolded;
      rearrange();
    }});
    this.cursors = html('div', {});
    this.element = html('div', {id: `graph-${name}`, class: 'stage'}, this.canvas, this.cursors);
  }

  /**
   * Lays out the boxes, and sizes the canvas for them.
   * @param {(levels: number) => Box[]} layOut
   * @param {{width: number, isFlame: boolean}} frame
   * @param {boolean[] | null} [wanted] by id: levels are added until one of these functions shows
   */
  arrange(layOut, frame, wanted) {
    const most = this.isUnfolded ? MOST_LEVELS : this.firstLevels;
    let boxes = layOut(most + 1);
    const all = countLevels(boxes, 0);
    const worthShowing = Math.max(countLevels(boxes, SLIVER_WIDTH) + 1, FEWEST_LEVELS);
    let levels = Math.min(most, !this.isUnfolded && all - worthShowing >= FEWEST_FOLDED_LEVELS ? worthShowing : all);
    if (wanted && levels < all && !boxes.some(({node, level}) => level < levels && wanted[node.id])) {
      boxes = layOut(MOST_LEVELS + 1);
      const found = boxes.filter(({node, level}) => level < MOST_LEVELS && wanted[node.id]);
      levels = found.length ? found.reduce((a, b) => (b.width > a.width ? b : a)).level + 1 : levels;
    }
    const cut = boxes.filter((box) => box.level === levels);
    this.picture = {...frame, levels, cut, boxes: boxes.filter((box) => box.level < levels)};
    this.foldButton.hidden = !this.isUnfolded && !cut.length;
    this.foldButton.textContent = this.isUnfolded ? 'Fewer levels' : 'Deeper levels';
    this.canvas.style.height = `${heightOf(this.picture)}px`;
    this.canvas.hidden = !levels;
  }

  isInSight() {
    const {top, bottom} = this.canvas.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  /** @param {Scene} scene */
  draw(scene) {
    paint(this.canvas, scene, this.picture);
  }

  /** @param {MouseEvent} event */
  boxAt(event) {
    const {left, top} = this.canvas.getBoundingClientRect();
    const [x, y] = [event.clientX - left, event.clientY - top];
    return this.picture.boxes.find((box) => {
      const boxTop = topOf(this.picture, box.level);
      return box.x <= x && x < box.x + box.width && boxTop <= y && y < boxTop + LEVEL_HEIGHT;
    });
  }

  /** @param {Box | undefined} pointed all boxes of its node are outlined; for a span, only that box */
  outline(pointed) {
    const boxes = this.picture.boxes.filter((box) => (box.isSpan ? box === pointed : box.node === pointed?.node));
    this.cursors.replaceChildren(...boxes.map(({x, width, level}) => {
      const size = `width: ${Math.max(2, width - 1)}px; height: ${LEVEL_HEIGHT - 1}px`;
      return html('div', {class: 'cursor', style: `left: ${x}px; top: ${topOf(this.picture, level)}px; ${size}`});
    }));
  }

  /**
   * The box that an arrow key leads to, if any.
   * @param {Box} from
   * @param {string} key
   */
  neighbour(from, key) {
    const inLevel = (/** @type {number} */ level) => this.picture.boxes.filter((box) => box.level === level);
    if (key === 'ArrowLeft' || key === 'ArrowRight') {
      const row = inLevel(from.level);
      return row[row.indexOf(from) + (key === 'ArrowLeft' ? -1 : 1)];
    }
    const overlap = (/** @type {Box} */ box) =>
      Math.min(box.x + box.width, from.x + from.width) - Math.max(box.x, from.x);
    const next = inLevel(from.level + ((key === 'ArrowUp') === this.picture.isFlame ? 1 : -1));
    return next.filter((box) => overlap(box) > 0.01).sort((a, b) => overlap(b) - overlap(a))[0];
  }
}
