// The flame graphs of the whole run, linked: they share their zoom, their scale and the box under the pointer.
import {commonScale} from '../../shared/scale.js';
import {changeDetector, fill, html, onResize} from '../dom.js';
import {segments} from '../toolbar.js';
import {Band, DRAWING_DELAY_MS} from './band.js';
import {layOut} from './layout.js';
import {caption, legend, notes, trail} from './margins.js';
import {Pointer} from './pointer.js';
import {BASE, GAIN, HEAD, LOSS} from './tree.js';

/** @typedef {import('../scene.js').Scene} Scene */

const FIRST_LEVELS = 24;

/** A single profile uses the first graph. */
const EXTENTS = {base: [BASE], head: [HEAD], delta: [GAIN, LOSS]};

export class GraphSection {
  /** @param {import('../scene.js').Actions} actions */
  constructor(actions) {
    this.actions = actions;
    /** @type {Scene | null} */
    this.scene = null;
    this.laterDrawing = 0;
    this.needsPaint = changeDetector();
    this.graphs = Object.entries(EXTENTS).map(([name, extents]) => {
      const band = new Band(name, `Flame graph: ${name}. Enter zooms.`, FIRST_LEVELS, () => this.rearrange());
      const heading = html('h3', {});
      const top = html('div', {class: 'top'}, heading, band.foldButton);
      return {band, extents, heading, element: html('div', {id: `band-${name}`, class: 'band'}, top, band.element)};
    });
    this.pointer = new Pointer(this.graphs.map(({band}) => band), 'zoom', (node, band) => this.zoomTo(node, band));
    this.controls = [
      segments('graphs', {base: 'Base', head: 'Head', delta: 'Change', all: 'All'}, (view) => actions.change(view)),
      segments('direction', {'top-down': 'Top-down', 'bottom-up': 'Bottom-up'}, (view) =>
        actions.change({...view, zoom: ''})),
      segments('shape', {icicle: 'Icicle', flame: 'Flame'}, (view) => actions.change(view)),
    ];
    this.path = html('div', {id: 'path'});
    this.notes = html('div', {id: 'notes'});
    this.element = html('section', {id: 'pictures', class: 'card', 'aria-label': 'Flame graphs'},
      html('div', {class: 'top'}, html('h2', {}, 'Flame graph'), ...this.controls.map(({element}) => element)),
      this.path, ...this.graphs.map(({element}) => element), this.notes);
    onResize(this.notes, () => this.rearrange());
  }

  /**
   * Zooming changes the graphs' heights. So the root of the clicked graph is kept in place on screen, or scrolled into
   * view.
   * @param {import('./nodes.js').Node} node
   * @param {Band} band
   */
  async zoomTo(node, band) {
    const rootEdge = () => band.element.getBoundingClientRect()[band.picture.isFlame ? 'bottom' : 'top'];
    await this.actions.zoom(node, rootEdge);
    const hidden = this.path.getBoundingClientRect().bottom - band.element.getBoundingClientRect().top;
    if (!band.picture.isFlame && hidden > 0) {
      band.element.scrollIntoView();
    }
  }

  takeFocus() {
    this.element.scrollIntoView();
    const drawn = this.graphs.find(({element, band}) => !element.hidden && !band.canvas.hidden);
    drawn?.band.canvas.focus({preventScroll: true});
  }

  rearrange() {
    if (this.scene) {
      this.show(this.scene);
    }
  }

  /** @param {Scene} scene */
  show(scene) {
    const {view, focus, selection: {comparison}} = scene;
    const width = this.notes.clientWidth;
    this.scene = scene;
    if (!this.needsPaint(scene, width, ...this.graphs.map(({band}) => band.isUnfolded))) {
      return;
    }
    const shown = this.graphs.filter(({band}, i) => (comparison ? [band.name, 'all'].includes(view.graphs) : i === 0));
    const scale = commonScale(shown.map(({extents}) => extents.map((extent) => focus.widths[extent])), width);
    this.pointer.reset(scene);
    this.controls.forEach((control) => control.show(scene));
    this.controls[0].element.hidden = !comparison;
    const pathHadFocus = this.path.contains(document.activeElement);
    fill(this.path, ...trail(scene, this.actions));
    this.graphs.forEach((graph) => (graph.element.hidden = !shown.includes(graph)));
    for (const {band, extents, heading} of shown) {
      const plan = {extents, scale, focusLevel: focus.parent ? 1 : 0};
      const frame = {width, isFlame: view.shape === 'flame'};
      band.arrange((levels) => layOut(focus, {...plan, levels}), frame, scene.matches);
      fill(heading, ...caption(scene, extents[0], band.picture));
    }
    fill(this.notes, legend(scene), ...notes(scene, shown.some(({band}) => band.picture.cut.length > 0)));
    this.draw(scene, shown.map(({band}) => band));
    if (pathHadFocus) {
      this.takeFocus();
    }
  }

  /**
   * Bands out of sight wait until the others are on the screen.
   * @param {Scene} scene
   * @param {Band[]} bands
   */
  draw(scene, bands) {
    const waiting = bands.filter((band) => !band.isInSight());
    bands.filter((band) => !waiting.includes(band)).forEach((band) => band.draw(scene));
    clearTimeout(this.laterDrawing);
    this.laterDrawing = setTimeout(() => waiting.forEach((band) => band.draw(scene)), DRAWING_DELAY_MS);
  }
}
