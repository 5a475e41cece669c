// The box that the reader points at in some linked bands, with the mouse, a finger or the arrow keys.
import {LEVEL_HEIGHT, topOf} from './paint.js';
import {hideTooltip, showTooltip} from './tooltip.js';

/**
 * @typedef {import('./band.js').Band} Band
 * @typedef {import('./layout.js').Box} Box
 */

export class Pointer {
  /**
   * @param {Band[]} bands
   * @param {string} action what choosing a box does, such as "zoom"
   * @param {(node: import('./nodes.js').Node, band: Band) => void} choose
   */
  constructor(bands, action, choose) {
    this.bands = bands;
    this.action = action;
    this.choose = choose;
    /** @type {import('../scene.js').Scene | null} */
    this.scene = null;
    /** @type {Box | undefined} */
    this.box = undefined;
    this.isTouch = false;
    bands.forEach((band) => this.listenTo(band));
    addEventListener('scroll', () => this.isTouch && this.point(undefined), {capture: true, passive: true});
  }

  /** @param {Band} band */
  listenTo(band) {
    const {canvas} = band;
    canvas.addEventListener('pointerdown', (event) => (this.isTouch = event.pointerType === 'touch'));
    canvas.addEventListener('pointermove', (event) => {
      if (event.pointerType !== 'touch') {
        this.isTouch = false;
        this.point(band.boxAt(event), event.clientX, event.clientY);
      }
    });
    canvas.addEventListener('pointerleave', (event) => event.pointerType !== 'touch' && this.point(undefined));
    canvas.addEventListener('blur', () => this.point(undefined));
    canvas.addEventListener('keydown', (event) => this.pressKey(band, event));
    canvas.addEventListener('click', (event) => {
      const box = band.boxAt(event);
      // A finger cannot hover, so its first tap only points.
      if (box && (!this.isTouch || box === this.box)) {
        this.choose(box.node, band);
      } else {
        this.point(box, event.clientX, event.clientY);
      }
    });
  }

  /** @param {import('../scene.js').Scene} scene whose boxes replace the earlier ones */
  reset(scene) {
    this.scene = scene;
    this.point(undefined);
  }

  /**
   * @param {Box | undefined} box
   * @param {number} x in the window, as is y
   * @param {number} y
   */
  point(box, x = 0, y = 0) {
    if (box || this.box) {
      this.box = box;
      this.bands.forEach((band) => band.outline(box));
      hideTooltip();
    }
    if (box && this.scene) {
      showTooltip(this.scene, box, {x, y}, this.isTouch ? `Tap again to ${this.action}.` : '');
    }
  }

  /**
   * @param {Band} band
   * @param {KeyboardEvent} event
   */
  pressKey(band, event) {
    const {boxes} = band.picture;
    const current = boxes.find((box) => box === this.box);
    if (event.key === 'Enter' && current) {
      this.choose(current.node, band);
    } else if (event.key.startsWith('Arrow') && !event.altKey && boxes.length) {
      event.preventDefault();
      const box = current ? band.neighbour(current, event.key) || current : boxes.find((each) => !each.isAncestor);
      this.isTouch = false;
      band.outline(box);
      band.cursors.firstElementChild?.scrollIntoView({block: 'nearest'});
      const {left, top} = band.canvas.getBoundingClientRect();
      this.point(box, left + Number(box?.x), top + topOf(band.picture, Number(box?.level)) + LEVEL_HEIGHT / 2);
    }
  }
}
