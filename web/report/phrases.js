// The small pieces that several sections show.
import {unqualified} from '../shared/labels.js';
import {difference} from './data.js';
import {html} from './dom.js';
import {change} from './quantity.js';

/**
 * @typedef {import('./data.js').Verdict} Verdict
 * @typedef {import('./scene.js').Scene} Scene
 */

export const SIDE_NAMES = ['Base', 'Head'];
const LONGEST_BRIEF_NAME = 36;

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
 * For a name among others on one line.
 * @param {string} name
 */
export function brief(name) {
  return name.length > LONGEST_BRIEF_NAME ? unqualified(name) : name;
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
