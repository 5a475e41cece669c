// The small pieces that several sections show.
import {unqualified} from '../shared/labels.js';
import {changeDetector, fill, html, joined} from './dom.js';
import {VERDICT_MEANINGS} from './glossary.js';
import {change, interval} from './quantity.js';

/**
 * @typedef {import('./data.js').Verdict} Verdict
 * @typedef {import('./scene.js').Scene} Scene
 */

export const SIDE_NAMES = ['Base', 'Head'];
const LONGEST_BRIEF_NAME = 36;
const LONGEST_NAME = 100;

/**
 * @param {Verdict} verdict
 * @param {string} [word]
 */
export function badge(verdict, word = verdict.replace('-', ' ')) {
  return html('span', {class: `badge ${verdict}`, title: VERDICT_MEANINGS[verdict]}, word);
}

/**
 * File and line, or else the module.
 * @param {import('./data.js').FunctionText} text
 */
export function placeOf({file, module, line}) {
  return (file || module) + (line ? `:${line}` : '');
}

/** @param {string} path */
function basename(path) {
  return path.replace(/^.*[/\\]/, '');
}

/**
 * Cuts the middle out of a long name. V8, for one, names a regular expression by its whole source.
 * @param {string} name
 */
export function shortened(name) {
  const characters = [...name];
  if (characters.length > LONGEST_NAME) {
    characters.splice(LONGEST_NAME / 2, characters.length - LONGEST_NAME + 1, '…');
  }
  return characters.join('');
}

/**
 * A shorter form, for a name that shares a line with others.
 * @param {string} name
 */
export function brief(name) {
  return name.length > LONGEST_BRIEF_NAME ? shortened(unqualified(name)) : name;
}

/**
 * @param {Scene} scene
 * @param {import('./scene.js').Actions} actions
 * @param {number} id
 * @param {(name: string) => string} [spell]
 */
export function functionLink(scene, actions, id, spell = shortened) {
  const text = scene.functions[id];
  const title = `${text.name}\n${placeOf(text)}`.trim();
  return html('button', {class: 'name', title, click: () => actions.inspect(id)}, spell(text.name) || '(unnamed)');
}

/**
 * @param {Scene} scene
 * @param {import('./scene.js').Actions} actions
 * @param {number[]} ids outermost first
 */
export function pathLinks(scene, actions, ids) {
  return joined(ids.map((id) => functionLink(scene, actions, id, brief)), ' › ');
}

/**
 * The file or module, which tells apart functions of one name.
 * @param {Scene} scene
 * @param {number} id
 */
export function placeTag(scene, id) {
  return html('span', {class: 'place'}, basename(placeOf(scene.functions[id])));
}

/**
 * "new", "gone", "renamed" or "moved". CSS draws the word, so that it is not copied along with a name.
 * @param {Scene} scene
 * @param {number} id
 */
export function changeTag(scene, id) {
  const word = scene.selection.tag(id);
  return word !== '' && html('span', {class: 'tag', 'data-word': word});
}

/**
 * A function in a list.
 * @param {Scene} scene
 * @param {import('./scene.js').Actions} actions
 * @param {number} id
 */
export function nameLine(scene, actions, id) {
  return html('p', {class: 'named'},
    functionLink(scene, actions, id), changeTag(scene, id), ' ', placeTag(scene, id));
}

/**
 * Attributes that let a click anywhere in a list item select its function. Clicks on a control in the item, or that
 * select text, are ignored.
 * @param {import('./scene.js').Actions} actions
 * @param {number} id
 */
export function choosable(actions, id) {
  /** @param {MouseEvent} event */
  function click({target, currentTarget}) {
    if (!(/** @type {Element} */ (target).closest('button, details')) && !String(getSelection())) {
      /** @type {Element} */ (currentTarget).querySelector('button')?.focus({preventScroll: true});
      actions.inspect(id);
    }
  }
  return {'data-id': id, click};
}

/**
 * A function's change, in the colour of its verdict.
 * @param {Scene} scene
 * @param {number} id
 * @param {import('./data.js').Scope} scope
 */
export function judgedChange({selection, unit}, id, scope) {
  return html('span', {class: `change ${selection.verdict(id, scope)}`}, change(selection.change(id, scope), unit));
}

/**
 * @param {number[] | null} ends
 * @param {import('./data.js').Unit} unit
 */
export function intervalTag(ends, unit) {
  return !!ends && ends[0] !== ends[1] &&
    html('span', {class: 'interval', title: '95% interval'}, interval(ends[0], ends[1], unit));
}

/**
 * A section whose contents depend on the selection alone.
 * @param {string} id
 * @param {string} label
 * @param {(scene: Scene) => import('./dom.js').Child[]} contentsOf
 */
export function selectionSection(id, label, contentsOf) {
  const element = html('section', {id, class: 'card', 'aria-label': label});
  const hasChanged = changeDetector();
  /** @param {Scene} scene */
  function show(scene) {
    if (hasChanged(scene.selection)) {
      fill(element, ...contentsOf(scene));
    }
  }
  return {element, show};
}
