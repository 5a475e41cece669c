// One canvas with its caption: a side's graph, or gains and losses side by side.
import {fill, html} from '../dom.js';
import {SIDE_NAMES} from '../phrases.js';
import {amount, change} from '../quantity.js';
import {GAIN, LOSS} from '../tree.js';
import {countLevels, layOut} from './layout.js';
import {LEVEL_HEIGHT, paint} from './paint.js';

/**
 * @typedef {import('./layout.js').Box} Box
 * @typedef {import('../scene.js').Scene} Scene
 */

/** Until the reader asks for more, levels end at this number, or where only slivers are left. */
const FIRST_LEVELS = 32;
const SLIVER_WIDTH = 24;
const FEWEST_LEVELS = 5;
const FEWEST_FOLDED_LEVELS = 4;

/** A canvas cannot be much taller. Zooming leads further. */
const MOST_LEVELS = 400;

export class Band {
  /**
   * @param {string} name
   * @param {number[]} extents
   */
  constructor(name, extents) {
    this.name = name;
    this.extents = extents;
    /** @type {Box[]} */
    this.boxes = [];
    this.levels = 0;
    this.isFlame = false;
    this.isUnfolded = false;
    const label = `Flame graph of the ${name}. Arrow keys move, and Enter zooms.`;
    this.canvas = html('canvas', {tabindex: 0, role: 'application', 'aria-label': label});
    this.caption = html('h3', {});
    this.foldButton = html('button', {class: 'more'});
    this.cursors = extents.map(() => html('div', {class: 'cursor', hidden: true}));
    const stage = html('div', {class: 'stage'}, this.canvas, ...this.cursors);
    const top = html('div', {class: 'top'}, this.caption, this.foldButton);
    this.element = html('div', {id: `graph-${name}`, class: 'band'}, top, stage);
  }

  /** @param {Box} box */
  topOf(box) {
    return (this.isFlame ? this.levels - 1 - box.level : box.level) * LEVEL_HEIGHT;
  }

  /** @param {MouseEvent} event */
  boxAt(event) {
    const {left, top} = this.canvas.getBoundingClientRect();
    const x = event.clientX - left;
    const y = Math.floor((event.clientY - top) / LEVEL_HEIGHT) * LEVEL_HEIGHT;
    return this.boxes.find((box) => this.topOf(box) === y && box.x <= x && x < box.x + box.width);
  }

  /** @param {Scene} scene */
  describe({tree, unit, view, index}) {
    const [extent] = this.extents;
    if (extent !== GAIN) {
      const side = index.sides.length === 2 ? SIDE_NAMES[extent] : 'Profile';
      return [side, this.boxes.length ? amount(tree.block.total[extent][view.zoom], unit) : 'no cost here'];
    }
    const gain = `${change(tree.widths[GAIN][view.zoom], unit)} where it grew`;
    const loss = `${change(-tree.widths[LOSS][view.zoom], unit)} where it shrank`;
    const title = tree.block.drift === 1 ? 'Change' : 'Net change';
    return [title, this.boxes.length ? `${gain}, ${loss}` : 'none: every stack costs the same'];
  }

  /**
   * Finds the boxes, and takes the room for them.
   * @param {Scene} scene
   * @param {number} scale
   */
  arrange(scene, scale) {
    const mostLevels = this.isUnfolded ? MOST_LEVELS : FIRST_LEVELS;
    const {boxes, isCut} = layOut(scene.tree, scene.view.zoom, this.extents, scale, mostLevels);
    const all = countLevels(boxes, 0);
    const worthShowing = Math.max(countLevels(boxes, SLIVER_WIDTH) + 1, FEWEST_LEVELS);
    const foldsSlivers = !this.isUnfolded && all - worthShowing >= FEWEST_FOLDED_LEVELS;
    this.levels = foldsSlivers ? worthShowing : all;
    this.isFlame = scene.view.shape === 'flame';
    this.boxes = boxes.filter((box) => box.level < this.levels);
    this.foldButton.hidden = !this.isUnfolded && !foldsSlivers && !isCut;
    this.foldButton.textContent = this.isUnfolded ? 'Fewer levels' : 'Show deeper levels';
    const [title, figures] = this.describe(scene);
    const ending = isCut && this.isUnfolded ? '; zoom in for deeper levels' : '';
    fill(this.caption, title, ' ', html('span', {}, figures + ending));
    this.canvas.style.height = `${this.levels * LEVEL_HEIGHT}px`;
  }

  isInSight() {
    const {top, bottom} = this.canvas.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  }

  /**
   * @param {Scene} scene
   * @param {number} width
   */
  draw(scene, width) {
    const frame = {width, height: this.levels * LEVEL_HEIGHT, topOf: (/** @type {Box} */ box) => this.topOf(box)};
    paint(this.canvas, scene, this.boxes, frame);
  }

  /** @param {number} node or -1 for none */
  outline(node) {
    this.cursors.forEach((cursor, i) => {
      const box = this.boxes.find((each) => each.node === node && each.extent === this.extents[i]);
      cursor.hidden = !box;
      if (box) {
        const place = `left: ${box.x}px; top: ${this.topOf(box)}px`;
        cursor.style.cssText = `${place}; width: ${Math.max(2, box.width - 1)}px; height: ${LEVEL_HEIGHT - 1}px`;
      }
    });
  }

  /**
   * The box that an arrow key leads to, if any.
   * @param {Box} from
   * @param {string} key
   */
  neighbour(from, key) {
    const at = this.boxes.indexOf(from);
    const before = this.boxes.slice(0, at).reverse();
    const after = this.boxes.slice(at + 1);
    if (key === 'ArrowLeft' || key === 'ArrowRight') {
      return (key === 'ArrowLeft' ? before : after).find((box) => box.level === from.level);
    }
    if ((key === 'ArrowUp') !== this.isFlame) {
      return before.find((box) => box.level === from.level - 1);
    }
    const end = after.findIndex((box) => box.level <= from.level);
    const children = after.slice(0, end < 0 ? after.length : end).filter((box) => box.level === from.level + 1);
    return children.sort((a, b) => b.width - a.width)[0];
  }
}
