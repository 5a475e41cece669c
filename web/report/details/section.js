// The chosen function. On a wide screen it stays in sight beside everything else.
import {causeSize} from '../causes.js';
import {changeDetector, fill, html, onResize} from '../dom.js';
import {explain} from '../findings.js';
import {changeTag, placeOf} from '../phrases.js';
import {amounts, change} from '../quantity.js';
import {figureBlock, neighbourTable} from './figures.js';
import {sourceListings, showMainLines} from './listing.js';
import {rootsAround, Sandwich} from './sandwich.js';

/**
 * @typedef {import('../scene.js').Scene} Scene
 * @typedef {import('../scene.js').Actions} Actions
 */

/**
 * A cause's change can differ from that of the function's total cost. Where it does, this says what the cause covers.
 * @param {Scene} scene
 * @param {import('../data.js').Cause} cause
 */
function causeBox(scene, cause) {
  const {selection, unit} = scene;
  const isTotal = change(cause.estimate, unit) === change(selection.change(cause.id, 'total'), unit) &&
    cause.verdict === selection.verdict(cause.id, 'total');
  const costs = amounts([cause.cost.base, cause.cost.head], unit);
  return html('div', {class: `cause is-${cause.verdict}`},
    causeSize(scene, cause),
    html('p', {class: 'spent'}, `As a cause: ${cause.summary}`),
    !isTotal && html('p', {class: 'why'}, `That covers the stacks attributed to it (${costs}), not its total cost.`));
}

/**
 * @param {Scene} scene
 * @param {Actions} actions
 */
function heading(scene, actions) {
  const {functions, chosen, selection} = scene;
  const causes = selection.comparison?.causes ?? [];
  const locate = () => actions.locate(functions.map((_, id) => id === chosen));
  return [
    html('div', {class: 'top'},
      html('h2', {}, html('code', {}, functions[chosen].name || '(unnamed)'), changeTag(scene, chosen)),
      html('p', {class: 'buttons'},
        selection.has(chosen) && html('button', {id: 'locate', click: locate}, 'Find in graph'),
        html('button', {id: 'unselect', click: () => actions.closeDetails()}, 'Close'))),
    html('p', {class: 'place'}, placeOf(functions[chosen])),
    ...causes.filter(({id}) => id === chosen).map((cause) => causeBox(scene, cause)),
    !selection.has(chosen) && html('p', {id: 'absent', class: 'caution'}, 'It costs nothing in what is shown.'),
  ];
}

/**
 * @param {Scene} scene
 * @param {Actions} actions
 * @param {ReturnType<typeof rootsAround>} roots
 */
function figures(scene, actions, {callers, callees}) {
  const {selection, chosen} = scene;
  const lacksRuns = selection.runCounts.some((count) => count > 1) &&
    selection.rowOf(chosen) >= selection.block.runs.self.length;
  const finding = selection.comparison?.findings.find(({id}) => id === chosen);
  const explained = (/** @type {import('../data.js').Scope} */ scope) =>
    [figureBlock(scene, scope), ...(finding?.scope === scope ? explain(scene, actions, finding) : [])];
  return [
    ...sourceListings(scene),
    ...explained('total'),
    ...explained('self'),
    figureBlock(scene, 'calls'),
    lacksRuns && html('p', {class: 'why'}, "With so many runs, only the top functions keep each run's value."),
    neighbourTable(scene, actions, callers, 'caller'),
    neighbourTable(scene, actions, callees, 'callee'),
  ];
}

export class DetailsSection {
  /** @param {Actions} actions */
  constructor(actions) {
    this.actions = actions;
    /** @type {{scene: Scene, roots: ReturnType<typeof rootsAround>} | null} */
    this.shown = null;
    /** @type {Element | null} where the focus was before it came here */
    this.origin = null;
    this.isNewFunction = changeDetector();
    this.hasChanged = changeDetector();
    this.needsPaint = changeDetector();
    this.sandwich = new Sandwich(actions, () => this.draw());
    this.above = html('div', {});
    this.below = html('div', {});
    this.element = html('section', {id: 'details', class: 'card', 'aria-label': 'The chosen function'},
      this.above, this.sandwich.element, this.below);
    onResize(this.above, () => this.draw());
  }

  draw() {
    const {element, callers, callees} = this.sandwich;
    const looks = [element.clientWidth, callers.isUnfolded, callees.isUnfolded, document.documentElement.dataset.theme];
    if (this.shown && this.needsPaint(this.shown, ...looks)) {
      this.sandwich.show(this.shown.scene, this.shown.roots);
    }
  }

  /** @param {Scene} scene */
  show(scene) {
    const {chosen, selection, folds} = scene;
    if (this.hasChanged(chosen, selection, folds)) {
      this.element.hidden = chosen < 0;
      this.sandwich.element.hidden = !selection.has(chosen);
      this.shown = selection.has(chosen) ? {scene, roots: rootsAround(scene)} : null;
      fill(this.above, ...(chosen < 0 ? [] : heading(scene, this.actions)));
      fill(this.below, ...(this.shown ? figures(scene, this.actions, this.shown.roots) : []));
      showMainLines(this.below);
    }
    if (this.isNewFunction(chosen)) {
      this.element.scrollTop = 0;
    }
    this.draw();
  }

  /** Scrolls to the details. Only a narrow layout needs that, since a wide one keeps them in sight. */
  reveal() {
    if (getComputedStyle(this.element).position !== 'sticky') {
      this.element.scrollIntoView();
    }
  }

  noteOrigin() {
    if (!this.element.contains(document.activeElement)) {
      this.origin = document.activeElement;
    }
  }

  takeFocus() {
    this.element.focus({preventScroll: true});
    this.reveal();
  }

  /** Returns the focus to the element that selected the function, or else to the first cause. */
  returnFocus() {
    const isThere = this.origin instanceof HTMLElement && this.origin !== document.body && this.origin.isConnected;
    const summary = document.getElementById('summary');
    const target = isThere ? this.origin : document.querySelector('#causes .name') || summary;
    /** @type {HTMLElement} */ (target).focus();
  }
}
