// The search field, with the list of names and files under it.
import {changeDetector, fill, html} from './dom.js';
import {FILE_PREFIX, matchingFiles, matchingIds, sharesThrough} from './matches.js';
import {placeTag, shortened} from './phrases.js';
import {counted, share} from './quantity.js';

/**
 * @typedef {import('./scene.js').Scene} Scene
 * @typedef {import('./scene.js').Actions} Actions
 * @typedef {{content: import('./dom.js').Child[], take: () => void}} Suggestion
 */

const MOST_NAMES = 8;
const MOST_FILES = 4;

/**
 * @param {Scene} scene
 * @param {Actions} actions
 * @param {number[]} ids
 * @returns {Suggestion[]}
 */
function suggest(scene, actions, ids) {
  const names = ids.slice(0, MOST_NAMES).map((id) => ({
    content: [html('code', {}, shortened(scene.functions[id].name)), placeTag(scene, id)],
    take: () => actions.inspect(id),
  }));
  const files = matchingFiles(scene).slice(0, MOST_FILES).map((file) => ({
    content: [html('span', {class: 'faint'}, 'file '), html('code', {}, shortened(file))],
    take: () => actions.change({search: FILE_PREFIX + file}),
  }));
  return [...names, ...files];
}

/**
 * @param {Scene} scene
 * @param {number[]} ids
 */
function describeMatches(scene, ids) {
  const {sides, doubt} = sharesThrough(scene, ids);
  const shares = sides.map(({part, whole}) => share(part, whole));
  return ids.length ? `${counted(ids.length, scene.index.noun)}, ${doubt}${shares.join(' → ')}` : 'no name matches';
}

export class SearchField {
  /** @param {Actions} actions */
  constructor(actions) {
    this.actions = actions;
    /** @type {boolean[] | null} */
    this.matches = null;
    /** @type {Suggestion[]} */
    this.suggestions = [];
    this.active = -1;
    /** The query of the search that is being typed; empty once that is over. */
    this.typed = '';
    /** The number of typed changes that the scene has not caught up with yet. */
    this.pending = 0;
    this.hasChanged = changeDetector();
    this.field = html('input', {
      id: 'search', type: 'text', placeholder: 'Search names and files  ( / )', autocomplete: 'off',
      spellcheck: 'false', role: 'combobox', 'aria-label': 'Search', 'aria-controls': 'suggestions',
      input: () => this.type(), keydown: (event) => this.pressKey(event), blur: () => this.finish(),
    });
    this.result = html('output', {id: 'matched', title: 'The share of the cost in stacks through a match'});
    // A press in the list must not take the focus from the field, which would close the list before the click.
    this.list = html('ul', {id: 'suggestions', role: 'listbox', 'aria-label': 'Matches',
      mousedown: (event) => event.preventDefault()});
    this.element = html('div', {class: 'search'}, this.field, this.result, this.list);
    this.activate(-1);
  }

  async type() {
    const query = this.field.value;
    const continues = this.typed !== '' && (query.startsWith(this.typed) || this.typed.startsWith(query));
    this.typed = query;
    this.pending++;
    await this.actions.search(query, continues);
    this.pending--;
    this.activate(-1);
  }

  finish() {
    this.typed = '';
    this.activate(-1);
  }

  /** @param {number} active a suggestion, or -1 */
  activate(active) {
    this.active = active;
    this.list.hidden = this.typed === '' || !this.suggestions.length;
    this.field.setAttribute('aria-expanded', String(!this.list.hidden));
    this.field.setAttribute('aria-activedescendant', active < 0 ? '' : `suggestion-${active}`);
    [...this.list.children].forEach((item, i) => item.setAttribute('aria-selected', String(i === active)));
  }

  /** @param {Suggestion | undefined} suggestion without one, the graphs zoom to the widest match */
  take(suggestion) {
    this.finish();
    if (suggestion) {
      suggestion.take();
    } else if (this.matches) {
      this.actions.locate(this.matches);
    }
  }

  /** @param {KeyboardEvent} event */
  pressKey(event) {
    const count = this.suggestions.length + 1;
    if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
      event.preventDefault();
      this.typed = this.field.value;
      this.activate((this.active + 1 + (event.key === 'ArrowDown' ? 1 : count - 1)) % count - 1);
    } else if (event.key === 'Enter') {
      this.take(this.suggestions[this.active]);
    } else if (event.key === 'Escape' && !this.list.hidden) {
      this.finish();
    } else if (event.key === 'Escape' && this.field.value) {
      this.finish();
      this.actions.change({search: ''});
    } else if (event.key === 'Escape') {
      this.field.blur();
    }
  }

  /** @param {Scene} scene */
  show(scene) {
    if (!this.pending && this.field.value !== scene.view.search) {
      this.field.value = scene.view.search;
      this.finish();
    }
    if (this.hasChanged(scene.matches, scene.selection)) {
      const ids = matchingIds(scene);
      this.matches = scene.matches;
      this.suggestions = scene.matches ? suggest(scene, this.actions, ids) : [];
      this.result.value = scene.matches ? describeMatches(scene, ids) : '';
      fill(this.list, ...this.suggestions.map((each, i) =>
        html('li', {id: `suggestion-${i}`, role: 'option', click: () => this.take(each)}, ...each.content)));
      this.activate(-1);
    }
  }
}
