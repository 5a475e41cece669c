// The small pieces that several sections show.
import {unqualified} from '../shared/labels.js';
import {difference} from './data.js';
import {html, joined} from './dom.js';
import {change} from './quantity.js';

/**
 * @typedef {import('./data.js').Verdict} Verdict
 * @typedef {import('./scene.js').Scene} Scene
 */

export const SIDE_NAMES = ['Base', 'Head'];
const LONGEST_BRIEF_NAME = 36;
const LONGEST_NAME = 100;
const LONGEST_PATH = 6;

/** @param {Verdict} verdict */
export function verdictWord(verdict) {
  return verdict.replace('-', ' ');
}

/**
 * @param {Verdict} verdict
 * @param {string} [word]
 */
export function badge(verdict, word = verdictWord(verdict)) {
  return html('span', {class: `badge ${verdict}`}, word);
}

/**
 * File and line, or else the module.
 * @param {import('./data.js').FunctionText} text
 */
export function placeOf({file, module, line}) {
  return (file || module) + (line ? `:${line}` : '');
}

/** @param {string} path */
export function basename(path) {
  return path.replace(/^.*[/\\]/, '');
}

/**
 * Keeps both ends. V8 names a regular expression by its whole source.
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
 * For a name among others on one line.
 * @param {string} name
 */
export function brief(name) {
  return name.length > LONGEST_BRIEF_NAME ? shortened(unqualified(name)) : name;
}

/**
 * @param {Scene} scene
 * @param {import('./scene.js').Actions} actions
 * @param {number} row
 * @param {(name: string) => string} [spell]
 */
export function functionLink(scene, actions, row, spell = String) {
  const text = scene.index.functions[row];
  const title = `${text.name}\n${placeOf(text)}`.trim();
  return html('button', {class: 'name', title, click: () => actions.inspect(row)}, spell(text.name) || '(unnamed)');
}

/**
 * @param {Scene} scene
 * @param {import('./scene.js').Actions} actions
 * @param {number[]} rows outermost first
 */
export function pathLinks(scene, actions, rows) {
  /** @type {import('./dom.js').Child[]} */
  const steps = rows.map((row) => functionLink(scene, actions, row, brief));
  if (steps.length > LONGEST_PATH) {
    steps.splice(1, steps.length - LONGEST_PATH + 1, '…');
  }
  return joined(steps, ' › ');
}

/**
 * The file or module, which tells apart functions of one name.
 * @param {Scene} scene
 * @param {number} row
 */
export function placeTag(scene, row) {
  return html('span', {class: 'place'}, basename(placeOf(scene.index.functions[row])));
}

/**
 * "new" or "gone", for a row that one side lacks.
 * @param {Scene} scene
 * @param {number} row
 */
export function presenceTag(scene, row) {
  const {presence} = scene.index.functions[row];
  return presence !== 'both' && html('span', {class: 'tag'}, presence === 'added' ? 'new' : 'gone');
}

/**
 * The first line of an item in the summary.
 * @param {Scene} scene
 * @param {import('./scene.js').Actions} actions
 * @param {number} row
 */
export function nameLine(scene, actions, row) {
  return html('p', {}, functionLink(scene, actions, row, shortened), presenceTag(scene, row), placeTag(scene, row));
}

/**
 * A raw change. It has a colour only if the verdict bears it out.
 * @param {import('./data.js').Figure[]} sides
 * @param {import('./data.js').Unit} unit
 * @param {Verdict} verdict
 */
export function judgedChange(sides, unit, verdict) {
  const delta = difference(sides);
  const isBorneOut = !!delta && verdict === (delta > 0 ? 'regressed' : 'improved');
  return html('span', {class: isBorneOut && verdict}, change(delta, unit));
}
