// One side's run: how busy each thread was over time, and the ways to choose a stretch of it.
import {fill, html} from '../dom.js';
import {freshPen} from '../graphs/paint.js';
import {amount} from '../quantity.js';

/**
 * @typedef {import('../scene.js').Scene} Scene
 * @typedef {import('../view.js').Stretch} Stretch
 */

const LANE_HEIGHT = 20;
const SHORTEST_DRAG = 4;
const NS_PER_MS = 1e6;

export class Track {
  /**
   * @param {import('./run.js').Run} run
   * @param {number} side
   * @param {string} title
   * @param {number} length of the time axis, which the sides share
   * @param {(stretch: Stretch | null) => void} choose
   */
  constructor(run, side, title, length, choose) {
    const {start, end, name} = run.block;
    this.run = run;
    this.side = side;
    this.axis = {from: start, to: start + length};
    this.choose = choose;
    /** @type {import('./run.js').Lane[]} */
    this.lanes = [];
    this.lane = 0;
    /** @type {number | null} */
    this.dragStart = null;
    this.names = html('div', {class: 'names'});
    this.canvas = html('canvas', {role: 'img', 'aria-label': `${title}: each thread's cost over time`});
    this.marker = html('div', {class: 'stretch', hidden: true});
    this.fields = ['from', 'to'].map((word) =>
      html('input', {type: 'number', min: 0, step: 'any', required: true, name: word}));
    const form = html('form', {'aria-label': `A stretch of ${title}`, submit: (event) => this.submit(event)},
      ...this.fields.map((field) => html('label', {}, field.name, field)), 'ms', html('button', {}, 'Show'));
    const heading = html('h3', {}, title, ' ', html('span', {}, `${name}, ${amount(end - start, 'nanoseconds')}`));
    this.stage = html('div', {class: 'stage'}, this.canvas, this.marker);
    this.element = html('div', {id: `track-${side}`, class: 'track band'},
      html('div', {class: 'top'}, heading, form), html('div', {class: 'lanes'}, this.names, this.stage));
    this.listenToDrags();
  }

  /** @param {SubmitEvent} event */
  submit(event) {
    event.preventDefault();
    const [from, to] = this.fields.map((field) => field.valueAsNumber * NS_PER_MS).sort((a, b) => a - b);
    this.choose({side: this.side, lane: this.lane, from, to});
  }

  listenToDrags() {
    const {canvas} = this;
    const timeAt = (/** @type {number} */ x) => {
      const {left, width} = canvas.getBoundingClientRect();
      return this.axis.from + Math.min(Math.max((x - left) / width, 0), 1) * (this.axis.to - this.axis.from);
    };
    const dragged = (/** @type {PointerEvent} */ {clientX}) => {
      const [from, to] = [Number(this.dragStart), clientX].map(timeAt).sort((a, b) => a - b);
      const isDrag = this.dragStart !== null && Math.abs(clientX - this.dragStart) >= SHORTEST_DRAG;
      return !isDrag ? null : {side: this.side, lane: this.lane, from, to};
    };
    canvas.addEventListener('pointerdown', (event) => {
      this.dragStart = event.clientX;
      this.lane = Math.floor(event.offsetY / LANE_HEIGHT);
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener('pointermove', (event) => this.dragStart !== null && this.mark(dragged(event)));
    canvas.addEventListener('pointercancel', () => (this.dragStart = null));
    canvas.addEventListener('pointerup', (event) => {
      this.choose(dragged(event));
      this.dragStart = null;
    });
  }

  /** @param {{from: number, to: number} | null} stretch */
  mark(stretch) {
    const {start, end} = this.run.block;
    const {from, to} = stretch || {from: start, to: end};
    const percent = (/** @type {number} */ time) => (100 * (time - this.axis.from)) / (this.axis.to - this.axis.from);
    this.marker.hidden = !stretch;
    this.marker.style.cssText = `left: ${Math.max(0, percent(from))}%; right: ${Math.max(0, 100 - percent(to))}%`;
    // The end of a whole run is rounded up, so that submitting the form unchanged cuts nothing off.
    const microseconds = [Math.floor(from / 1000), Math.floor(to / 1000) + Number(!stretch)];
    this.fields.forEach((field, i) => (field.value = String(microseconds[i] / 1000)));
  }

  /**
   * By lane: the cost in each column of pixels, and the part of it in stacks through the chosen function.
   * @param {Scene} scene
   * @param {number} width
   */
  measure({view, chosen}, width) {
    const {stacks: {id: ids, parent: parents}, stack: stackOf} = this.run.block;
    const costs = this.run.costsIn(view.metric) || [];
    const hasChosen = new Uint8Array(ids.length);
    for (let stack = 1; stack < ids.length; stack++) {
      hasChosen[stack] = hasChosen[parents[stack]] || Number(ids[stack] === chosen);
    }
    return this.lanes.map((lane) => {
      const [all, inChosen] = [new Float64Array(width), new Float64Array(width)];
      this.run.sweep(lane, this.axis, width, (occurrence, left, right) => {
        for (let x = Math.max(0, Math.floor(left)); x < right && x < width; x++) {
          const cost = (Math.abs(costs[occurrence]) * (Math.min(right, x + 1) - Math.max(left, x))) / (right - left);
          all[x] += cost;
          inChosen[x] += cost * hasChosen[stackOf[occurrence]];
        }
      });
      return [all, inChosen];
    });
  }

  /** @param {Scene} scene */
  findLanes({view, subset}) {
    this.lanes = this.run.lanes(this.run.costsIn(view.metric) || [], subset);
    fill(this.names, ...this.lanes.map(({name}) => html('span', {title: name}, name)));
    this.canvas.style.height = `${this.lanes.length * LANE_HEIGHT}px`;
  }

  /** @param {Scene} scene */
  draw(scene) {
    const width = this.stage.clientWidth;
    const measured = this.measure(scene, width);
    // Full height is the 95th percentile, since a few very busy columns would flatten all others.
    const busy = Float64Array.from(measured.flatMap(([all]) => [...all].filter(Boolean))).sort();
    const full = busy[Math.floor(0.95 * busy.length)];
    const pen = freshPen(this.canvas, width, this.lanes.length * LANE_HEIGHT);
    const style = getComputedStyle(this.canvas);
    ['--busy', '--ink'].forEach((color, layer) => {
      pen.fillStyle = style.getPropertyValue(color);
      pen.beginPath();
      measured.forEach((columns, lane) => columns[layer].forEach((cost, x) => {
        if (cost > 0) {
          pen.rect(x, (lane + 1) * LANE_HEIGHT - 1, 1, (-(LANE_HEIGHT - 3) * cost) / Math.max(full, columns[0][x]));
        }
      }));
      pen.fill();
    });
  }
}
