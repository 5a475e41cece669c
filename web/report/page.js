// The page and its sections. Every update goes the same way: it makes a new view, loads the scene for that view, and
// has each section show the scene.
import {DetailsSection} from './details/section.js';
import {html} from './dom.js';
import {findingsSection} from './findings.js';
import {spellPath, widestOf} from './graphs/nodes.js';
import {GraphSection} from './graphs/section.js';
import {addTooltip} from './graphs/tooltip.js';
import {loadScene} from './scene.js';
import {summarySection} from './summary.js';
import {tableSection} from './table.js';
import {TimelineSection} from './timeline/section.js';
import {menu, toolbarSection} from './toolbar.js';
import {CHOICES, parseView, spellView} from './view.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./view.js').View} View
 */

const DARK_SYSTEM = matchMedia('(prefers-color-scheme: dark)');
/** @type {(keyof View)[]} */
const GRAPH_CHOICES = ['zoom', 'search', 'graphs', 'direction', 'shape'];
const KEYS = 'Keys: / searches, arrows move in a graph or the table, Enter zooms or chooses, Esc goes back one step.';

export class Page {
  /** @param {Scene} scene */
  constructor(scene) {
    const {index} = scene;
    this.scene = scene;
    /** Updates are queued on this promise, since unpacking data is asynchronous. */
    this.work = Promise.resolve();
    /** @type {string[]} the zooms that led to the present one */
    this.earlierZooms = [];
    /** Whether the browser's present history entry was made by typing a search. */
    this.entryIsSearch = false;
    this.details = new DetailsSection(this);
    this.timeline = new TimelineSection(scene, this);
    this.graphs = new GraphSection(this);
    this.marking = html('style', {});
    const theme = menu('theme', 'Theme', CHOICES.theme, this);
    this.toolbar = toolbarSection(scene, this);
    const parts = [summarySection(this), this.details, findingsSection(this), this.timeline, this.graphs,
      tableSection(this)];
    this.sections = [theme, this.toolbar, ...parts];
    parts.forEach(({element}) => (element.tabIndex = -1));
    const formats = [...new Set(index.sides.map(({format}) => format))].join(' and ');
    document.head.append(this.marking);
    document.body.append(this.toolbar.element, html('main', {}, ...parts.map(({element}) => element)),
      html('footer', {}, html('p', {}, KEYS), html('p', {}, `Made by profdiff ${index.version} from ${formats}.`),
        theme.element));
    addTooltip();
    addEventListener('popstate', () => this.go(() => parseView(index, location.hash), null));
    addEventListener('keydown', (event) => this.pressKey(event));
    DARK_SYSTEM.addEventListener('change', () => this.change({}));
    this.show();
    this.revealLink();
  }

  show() {
    const {view: {theme}, chosen} = this.scene;
    document.documentElement.dataset.theme = theme === 'system' ? (DARK_SYSTEM.matches ? 'dark' : 'light') : theme;
    const marking = `[data-id="${chosen}"] { background: var(--accent-wash); }`;
    if (this.marking.textContent !== marking) {
      this.marking.textContent = marking;
    }
    const focused = /** @type {HTMLElement | null} */ (document.activeElement);
    const around = /** @type {HTMLElement | null} */ (focused && focused.closest('main > *'));
    this.sections.forEach((section) => section.show(this.scene));
    // If what had the focus is gone or hidden, the focus stays in its section.
    if (around && !(/** @type {HTMLElement} */ (document.activeElement).offsetParent)) {
      (around.hidden ? /** @type {HTMLElement} */ (document.getElementById('summary')) : around)
        .focus({preventScroll: true});
    }
  }

  /** A shared link opens at what its sender was looking at. */
  revealLink() {
    const {view, chosen} = this.scene;
    const defaults = parseView(this.scene.index, '');
    const isOfGraphs = GRAPH_CHOICES.some((key) => view[key] !== defaults[key]);
    if (isOfGraphs || view.stretch) {
      (view.zoom || !view.stretch ? this.graphs : this.timeline).element.scrollIntoView();
    } else if (view.selected && chosen >= 0) {
      this.details.reveal();
    }
  }

  /**
   * @param {() => View} nextView
   * @param {(() => 'pushState' | 'replaceState') | null} entry how to record it in the browser's history; null for not
   *   at all
   * @param {() => number} [anchor]
   */
  go(nextView, entry, anchor) {
    const step = async () => {
      const scene = await loadScene(this.scene, nextView(), this.scene);
      const before = anchor && anchor();
      this.scene = scene;
      this.show();
      if (anchor) {
        scrollBy(0, anchor() - Number(before));
      }
      const fragment = spellView(scene.index, scene.view);
      if (!entry) {
        this.entryIsSearch = false;
      } else if (fragment !== (location.hash || '#')) {
        history[entry()](null, '', fragment);
      }
    };
    this.work = this.work.then(step, step);
    return this.work;
  }

  /**
   * @param {Partial<View>} changes
   * @param {() => number} [anchor]
   */
  change(changes, anchor) {
    return this.go(() => ({...this.scene.view, ...changes}), () => {
      this.entryIsSearch = false;
      return 'pushState';
    }, anchor);
  }

  /**
   * Back undoes a whole search, not one letter of it.
   * @param {string} search
   * @param {boolean} continues
   */
  search(search, continues) {
    // The graphs grow to show deep matches, which must not push away what the reader is looking at.
    const {bottom} = this.toolbar.element.getBoundingClientRect();
    const firstInSight = [...document.querySelectorAll('main > :not(#details), footer')]
      .find((section) => section.getBoundingClientRect().bottom > Math.max(0, bottom));
    return this.go(() => ({...this.scene.view, search}), () => {
      const replaces = continues && this.entryIsSearch;
      this.entryIsSearch = true;
      return replaces ? 'replaceState' : 'pushState';
    }, () => firstInSight?.getBoundingClientRect().top ?? 0);
  }

  /** @param {number} id */
  async inspect(id) {
    this.details.noteOrigin();
    await this.change({selected: String(id)});
    this.details.takeFocus();
  }

  async closeDetails() {
    await this.change({selected: 'none'});
    this.details.returnFocus();
  }

  /**
   * @param {import('./graphs/nodes.js').Node} node
   * @param {() => number} [anchor]
   */
  zoom(node, anchor) {
    this.earlierZooms.push(this.scene.view.zoom);
    return this.change({zoom: spellPath(node), ...(node.parent ? {selected: String(node.id)} : {})}, anchor);
  }

  /** @param {boolean[]} wanted */
  async locate(wanted) {
    if (this.scene.folds.isLibrary && !widestOf(this.scene.root, wanted)) {
      await this.change({libraries: 'shown'});
    }
    const node = widestOf(this.scene.root, wanted);
    if (node) {
      const isOnlyInBase = this.scene.view.graphs === 'head' && this.scene.selection.comparison && !node.widths[1];
      await this.zoom(node);
      if (isOnlyInBase) {
        await this.change({graphs: 'base'});
      }
    }
    this.graphs.takeFocus();
  }

  /** Returns to the previous zoom, or else zooms out by one level. */
  zoomBack() {
    const {view: {zoom}, focus} = this.scene;
    this.earlierZooms = this.earlierZooms.filter((earlier) => earlier === '' || zoom.startsWith(`${earlier}.`));
    this.change({zoom: this.earlierZooms.pop() ?? spellPath(focus.parent || focus)});
  }

  /** @param {KeyboardEvent} event */
  pressKey(event) {
    const {view, chosen} = this.scene;
    if (event.target instanceof HTMLInputElement && event.target.type !== 'checkbox') {
      return;
    }
    if (event.key === '/') {
      event.preventDefault();
      /** @type {HTMLElement} */ (document.getElementById('search')).focus();
    } else if (event.key !== 'Escape') {
      return;
    } else if (this.details.element.contains(document.activeElement)) {
      this.closeDetails();
    } else if (view.zoom) {
      this.zoomBack();
    } else if (view.search || view.stretch || chosen >= 0) {
      this.change(view.search ? {search: ''} : view.stretch ? {stretch: ''} : {selected: 'none'});
    }
  }
}
