// The timeline of one run of each side. Selecting a stretch (a time range) narrows the whole page to that part of that
// run.
import {changeDetector, fill, html, onResize} from '../dom.js';
import {Band, DRAWING_DELAY_MS} from '../graphs/band.js';
import {Pointer} from '../graphs/pointer.js';
import {topDown} from '../graphs/walks.js';
import {brief, SIDE_NAMES} from '../phrases.js';
import {spellStretch} from '../view.js';
import {layOutSpans} from './spans.js';
import {describeStretch} from './stretch.js';
import {Track} from './track.js';

/** @typedef {import('../scene.js').Scene} Scene */

const FIRST_LEVELS = 12;

/** @param {Scene} scene */
function hintFor(scene) {
  const {index, timedRuns, chosen, functions, view} = scene;
  if (scene.stretch) {
    return `Every figure is for ${describeStretch(scene)}.`;
  }
  const hasTimes = timedRuns.some((run) => run?.costsIn(view.metric));
  const isTooLong = index.sides.some(({timeline}) => timeline === 'too-long');
  return [
    hasTimes && 'Drag over a thread to see only that time range of that run.',
    hasTimes && chosen >= 0 && `The strong bars are ${brief(functions[chosen].name)}.`,
    !hasTimes && !isTooLong && `The metric ${view.metric} has no timestamps.`,
    isTooLong && "A run has too many samples for this page; 'profdiff timeline' draws it.",
  ].filter(Boolean).join(' ');
}

export class TimelineSection {
  /**
   * @param {Scene} scene
   * @param {import('../scene.js').Actions} actions
   */
  constructor(scene, actions) {
    const {timedRuns, index} = scene;
    const length = Math.max(1, ...timedRuns.map((run) => (run ? run.block.end - run.block.start : 0)));
    /** @param {import('../view.js').Stretch | null} stretch */
    const choose = (stretch) => {
      // The first cause is selected by default, but a stretch has no causes. So name the function in the view, to keep
      // it selected.
      const selected = stretch && this.scene.chosen >= 0 ? {selected: String(this.scene.chosen)} : {};
      const anchor = () => this.hint.getBoundingClientRect().bottom;
      return actions.change({stretch: stretch ? spellStretch(stretch) : '', ...selected}, anchor);
    };
    this.scene = scene;
    this.laterDrawing = 0;
    this.hasNewLanes = changeDetector();
    this.hasNewStretch = changeDetector();
    this.needsTracks = changeDetector();
    this.needsSpans = changeDetector();
    this.tracks = timedRuns.flatMap((run, side) =>
      (run ? [new Track(run, side, timedRuns.length === 2 ? SIDE_NAMES[side] : 'Run', length, choose)] : []));
    this.band = new Band('spans', 'Spans in order of time. Enter chooses one.', FIRST_LEVELS,
      () => this.show(this.scene));
    this.pointer = new Pointer([this.band], 'choose it', (node) => actions.inspect(node.id));
    this.hint = html('p', {class: 'caption'});
    this.clear = html('button', {id: 'whole', click: () => choose(null)}, 'Clear the time range');
    this.spansHeading = html('h3', {});
    this.spans = html('div', {class: 'band'},
      html('div', {class: 'top'}, this.spansHeading, this.band.foldButton), this.band.element);
    const hidden = index.sides.every(({timeline}) => timeline === 'none');
    /** @type {HTMLElement} */
    this.element = html('section', {id: 'timeline', class: 'card', 'aria-label': 'Timeline', hidden},
      html('div', {class: 'top buttons'}, html('h2', {}, 'Timeline'), this.clear),
      this.hint, ...this.tracks.map(({element}) => element), this.spans);
    onResize(this.hint, () => this.show(this.scene));
  }

  /**
   * @param {Scene} scene
   * @param {import('../view.js').Stretch} stretch
   * @param {number} width
   */
  showSpans(scene, stretch, width) {
    const [{run, lanes}] = this.tracks.filter(({side}) => side === stretch.side);
    const lane = lanes[stretch.lane] || lanes[0] || {name: '', occurrences: [], cost: 0};
    const root = topDown(scene.selection, scene.folds);
    this.pointer.reset(scene);
    this.band.arrange((levels) => layOutSpans(run, lane, stretch, root, {width, levels}), {width, isFlame: false});
    this.band.draw(scene);
    fill(this.spansHeading, 'In order of time ', html('span', {}, lane.name));
  }

  /** @param {Scene} scene */
  show(scene) {
    const {view, stretch, chosen} = scene;
    const width = this.hint.clientWidth;
    const {theme} = document.documentElement.dataset;
    this.scene = scene;
    this.clear.hidden = this.spans.hidden = !stretch;
    this.hint.textContent = hintFor(scene);
    if (this.hasNewLanes(view.metric, view.subset)) {
      this.tracks.forEach((track) => track.findLanes(scene));
    }
    if (this.hasNewStretch(view.stretch)) {
      this.tracks.forEach((track) => track.mark(stretch?.side === track.side ? stretch : null));
    }
    // The tracks highlight the selected function. They are drawn later, so as not to delay the zoom that selected it.
    if (this.needsTracks(view.metric, view.subset, chosen, width, theme)) {
      clearTimeout(this.laterDrawing);
      this.laterDrawing = setTimeout(() => this.tracks.forEach((track) => track.draw(scene)), DRAWING_DELAY_MS);
    }
    if (stretch && this.needsSpans(scene, width, this.band.isUnfolded)) {
      this.showSpans(scene, stretch, width);
    }
  }
}
