// One function in the middle, with its callers merged above it and its callees merged below. Base and head stand
// side by side on one scale.
import {commonScale} from '../../shared/scale.js';
import {fill, html} from '../dom.js';
import {Band} from '../graphs/band.js';
import {aroundInGraph, costThrough} from '../graphs/edge_walks.js';
import {layOut} from '../graphs/layout.js';
import {Pointer} from '../graphs/pointer.js';
import {aroundInStacks} from '../graphs/walks.js';
import {SIDE_NAMES} from '../phrases.js';
import {amount} from '../quantity.js';

/**
 * @typedef {import('../scene.js').Scene} Scene
 * @typedef {ReturnType<typeof aroundInStacks>} Roots
 */

const CALLER_LEVELS = 4;
const CALLEE_LEVELS = 6;

/**
 * The chosen function's callers and callees.
 * @param {Scene} scene
 * @returns {Roots}
 */
export function rootsAround({selection, folds, chosen}) {
  const {edges} = selection.block;
  const roots = edges ? aroundInGraph(selection, edges, folds, chosen) : aroundInStacks(selection, folds, chosen);
  // The function's costs come from the table, since a pruned tree may lack some of them.
  const selves = selection.figures(chosen, 'self');
  const totals = edges ? costThrough(selection, edges, chosen) : selection.figures(chosen, 'total');
  totals.forEach((total, side) => {
    const cost = Number(total ?? selves[side]);
    const width = Math.max(Math.abs(cost), roots.callees.widths[side]);
    for (const root of [roots.callers, roots.callees]) {
      root.totals[side] = cost;
      root.selves[side] = Number(selves[side]);
      root.widths[side] = width;
    }
  });
  return roots;
}

export class Sandwich {
  /**
   * @param {import('../scene.js').Actions} actions
   * @param {() => void} rearrange
   */
  constructor(actions, rearrange) {
    this.callers = new Band('callers', 'Callers, merged. Enter chooses one.', CALLER_LEVELS, rearrange);
    this.callees = new Band('callees', 'Callees, merged. Enter chooses one.', CALLEE_LEVELS, rearrange);
    this.pointer = new Pointer([this.callers, this.callees], 'choose it', (node) => actions.inspect(node.id));
    this.sides = html('p', {class: 'sides'});
    this.note = html('p', {class: 'why'});

    this.element = html('div', {id: 'sandwich'},
      html('div', {class: 'top'}, html('h3', {}, 'Callers above, callees below'), this.callers.foldButton),
      this.sides, this.callers.element, this.callees.element,
      html('div', {class: 'top'}, this.note, this.callees.foldButton));
  }

  /**
   * @param {Scene} scene
   * @param {Roots} roots
   */
  show(scene, {callers, callees}) {
    const {selection, unit, chosen} = scene;
    const totals = selection.figures(chosen, 'total');
    const width = this.element.clientWidth;
    const extents = [...selection.totals.keys()];
    const scale = commonScale([extents.map((side) => callees.widths[side]).filter((each) => each > 0)], width);
    const plan = {extents, scale};
    this.pointer.reset(scene);
    this.callers.arrange((levels) => layOut(callers, {...plan, levels, focusLevel: -1}), {width, isFlame: true});
    this.callees.arrange((levels) => layOut(callees, {...plan, levels, focusLevel: 0}), {width, isFlame: false});
    // A search would fade all but its matches, and these graphs are about another function.
    [this.callers, this.callees].forEach((band) => band.draw({...scene, matches: null}));
    const headLeft = this.callees.picture.boxes.find(({extent}) => extent === 1)?.x ?? width;
    fill(this.sides, ...(extents.length === 1 ? [] : SIDE_NAMES.map((name, side) =>
      html('span', {style: side === 0 && `flex-basis: ${headLeft}px`},
        html('b', {}, name), ` ${amount(totals[side], unit)}`))));
    fill(this.note,
      !!selection.block.edges && 'The profile has calls, not stacks: levels beyond the first are estimates.',
      totals.includes(null) && " The function's total is unknown, so its own box is an estimate too.");
  }
}
