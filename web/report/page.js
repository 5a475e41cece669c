// The sections, and the one way in which they change: a new view, then its scene, then each section shows that.
import {detailsSection} from './details.js';
import {html} from './dom.js';
import {GraphSection} from './graphs/section.js';
import {loadScene} from './scene.js';
import {summarySection} from './summary.js';
import {tableSection} from './table.js';
import {menu, toolbarSection} from './toolbar.js';
import {CHOICES, parseView, spellView} from './view.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./view.js').View} View
 */

const DARK_SYSTEM = matchMedia('(prefers-color-scheme: dark)');
const KEYS = 'Keys: / searches, Esc steps back, arrows move in a graph or the table, Enter zooms or selects.';

export class Page {
  /** @param {Scene} scene */
  constructor(scene) {
    const {index} = scene;
    this.scene = scene;
    /** Changes wait for one another, since unpacking takes a while. */
    this.work = Promise.resolve();
    this.graphs = new GraphSection(scene, this);
    this.details = detailsSection(this);
    const theme = menu('theme', 'Theme', CHOICES.theme, this);
    const [summary, toolbar, table] = [summarySection(this), toolbarSection(index, this), tableSection(this)];
    this.sections = [theme, summary, toolbar, table, this.details, this.graphs];
    const formats = [...new Set(index.sides.map(({format}) => format))].join(' and ');
    document.body.append(
      html('header', {}, html('h1', {}, document.title), theme.element),
      html('main', {}, summary.element, toolbar.element, this.graphs.element,
        html('div', {id: 'listing'}, table.element, this.details.element)),
      html('footer', {}, html('p', {}, KEYS), html('p', {}, `Made by profdiff ${index.version} from ${formats}.`)));
    addEventListener('hashchange', () => this.go(() => parseView(index, location.hash), false));
    addEventListener('keydown', (event) => this.pressKey(event));
    DARK_SYSTEM.addEventListener('change', () => this.change({}));
    this.show();
  }

  show() {
    const {theme} = this.scene.view;
    document.documentElement.dataset.theme = theme === 'system' ? (DARK_SYSTEM.matches ? 'dark' : 'light') : theme;
    this.sections.forEach((section) => section.show(this.scene));
  }

  /**
   * @param {() => View} nextView
   * @param {boolean} isNew whether the URL has yet to learn of it
   */
  go(nextView, isNew) {
    const step = async () => {
      const before = this.scene;
      this.scene = await loadScene(before.index, nextView(), before, isNew);
      this.show();
      const fragment = spellView(before.index, this.scene.view);
      if (isNew && fragment !== (location.hash || '#')) {
        // Back undoes a whole search, not one letter of it.
        const isTyping = before.view.search !== '' && before.view.search !== this.scene.view.search;
        history[isTyping ? 'replaceState' : 'pushState'](null, '', fragment);
      }
    };
    this.work = this.work.then(step, step);
    return this.work;
  }

  /** @param {Partial<View>} changes */
  change(changes) {
    return this.go(() => ({...this.scene.view, ...changes}), true);
  }

  /** @param {number} row */
  async inspect(row) {
    await this.change({selected: row});
    const {top} = this.details.element.getBoundingClientRect();
    if (top < 0 || top > innerHeight * 0.7) {
      this.details.element.scrollIntoView();
    }
  }

  /** @param {number} row */
  async locate(row) {
    await this.change({zoom: this.scene.tree.mainBoxOf(row)});
    this.graphs.element.scrollIntoView();
  }

  /** @param {KeyboardEvent} event */
  pressKey(event) {
    const {view} = this.scene;
    if (event.target instanceof HTMLInputElement) {
      return;
    }
    if (event.key === '/') {
      event.preventDefault();
      /** @type {HTMLElement} */ (document.getElementById('search')).focus();
    } else if (event.key === 'Escape') {
      this.change(view.zoom ? {zoom: 0} : view.search ? {search: ''} : {selected: -1});
    }
  }
}
