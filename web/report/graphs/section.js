// The graphs, linked: they share their zoom, their scale and the box under the pointer.
import {commonScale} from '../../shared/scale.js';
import {changeDetector, fill, html} from '../dom.js';
import {BASE, GAIN, HEAD, LOSS} from '../tree.js';
import {Band} from './band.js';
import {legend, notes, trail} from './margins.js';
import {LEVEL_HEIGHT} from './paint.js';
import {newTooltip} from './tooltip.js';

/**
 * @typedef {import('../scene.js').Scene} Scene
 * @typedef {import('./layout.js').Box} Box
 */

const DRAWING_DELAY_MS = 60;

export class GraphSection {
  /**
   * @param {Scene} scene
   * @param {import('../scene.js').Actions} actions
   */
  constructor(scene, actions) {
    this.scene = scene;
    this.actions = actions;
    this.bands = scene.index.sides.length === 1
      ? [new Band('profile', [BASE])]
      : [new Band('base', [BASE]), new Band('head', [HEAD]), new Band('delta', [GAIN, LOSS])];
    /** @type {Box | undefined} */
    this.pointed = undefined;
    this.tooltip = newTooltip();
    this.top = html('div', {class: 'top'});
    this.notes = html('div', {id: 'notes'});
    this.laterDrawing = 0;
    this.needsPaint = changeDetector();
    this.element = html('section', {id: 'pictures', class: 'card', 'aria-label': 'Flame graphs'},
      this.top, this.notes, ...this.bands.map((band) => band.element), this.tooltip.element);
    this.bands.forEach((band) => this.listenTo(band));
    new ResizeObserver(() => requestAnimationFrame(() => this.show(this.scene))).observe(this.notes);
  }

  /** @param {Band} band */
  listenTo(band) {
    const {canvas} = band;
    canvas.addEventListener('mousemove', (event) => this.point(band.boxAt(event), event.clientX, event.clientY));
    canvas.addEventListener('mouseleave', () => this.point(undefined, 0, 0));
    canvas.addEventListener('blur', () => this.point(undefined, 0, 0));
    canvas.addEventListener('click', (event) => this.zoomTo(band, band.boxAt(event)));
    canvas.addEventListener('keydown', (event) => this.pressKey(band, event));
    band.foldButton.addEventListener('click', () => {
      band.isUnfolded = !band.isUnfolded;
      this.show(this.scene);
    });
  }

  /**
   * @param {Box | undefined} box
   * @param {number} x
   * @param {number} y
   */
  point(box, x, y) {
    this.pointed = box;
    this.bands.forEach((band) => band.outline(box ? box.node : -1));
    this.tooltip.element.hidden = !box;
    if (box) {
      this.tooltip.show(this.scene, box.node, x, y);
    }
  }

  /**
   * The graphs change their heights, so this scrolls to keep the root of the one in use where it was.
   * @param {Band} band
   * @param {Box | undefined} box
   */
  async zoomTo(band, box) {
    if (box) {
      const rootEdge = () => band.canvas.getBoundingClientRect()[band.isFlame ? 'bottom' : 'top'];
      const before = Math.min(Math.max(rootEdge(), innerHeight / 5), innerHeight);
      await this.actions.change({zoom: box.node, selected: this.scene.tree.block.row[box.node]});
      scrollBy(0, rootEdge() - before);
    }
  }

  /**
   * @param {Band} band
   * @param {KeyboardEvent} event
   */
  pressKey(band, event) {
    const current = band.boxes.find((box) => box === this.pointed);
    if (event.key === 'Enter') {
      this.zoomTo(band, current);
    } else if (event.key.startsWith('Arrow') && !event.altKey && band.boxes.length) {
      event.preventDefault();
      const start = band.boxes.find(({node}) => node === this.scene.view.zoom) || band.boxes[0];
      const box = current ? band.neighbour(current, event.key) || current : start;
      band.outline(box.node);
      band.cursors[band.extents.indexOf(box.extent)].scrollIntoView({block: 'nearest'});
      const {left, top} = band.canvas.getBoundingClientRect();
      this.point(box, left + box.x, top + band.topOf(box) + LEVEL_HEIGHT / 2);
    }
  }

  /** @param {Scene} scene */
  show(scene) {
    this.scene = scene;
    const width = this.notes.clientWidth;
    const {tree, view} = scene;
    const unfolded = this.bands.map((band) => band.isUnfolded);
    if (!this.needsPaint(scene, width, ...unfolded)) {
      return;
    }
    const shown = this.bands.filter(({name}) => view.graphs === 'all' || view.graphs === name || name === 'profile');
    const scale = commonScale(shown.map((band) => band.extents.map((extent) => tree.widths[extent][view.zoom])), width);
    this.point(undefined, 0, 0);
    fill(this.top, trail(scene, this.actions), legend(scene));
    fill(this.notes, ...notes(scene));
    this.bands.forEach((band) => (band.element.hidden = !shown.includes(band)));
    shown.forEach((band) => band.arrange(scene, scale));
    this.draw(shown, width);
  }

  /**
   * Bands out of sight wait until the others are on the screen.
   * @param {Band[]} bands
   * @param {number} width
   */
  draw(bands, width) {
    const waiting = bands.filter((band) => !band.isInSight());
    bands.filter((band) => !waiting.includes(band)).forEach((band) => band.draw(this.scene, width));
    clearTimeout(this.laterDrawing);
    this.laterDrawing = setTimeout(() => waiting.forEach((band) => band.draw(this.scene, width)), DRAWING_DELAY_MS);
  }
}
