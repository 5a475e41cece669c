// The boxes that src/output/svg/boxes.c wrote.
import {readDrawnBox} from '../svg/elements.js';

/**
 * @typedef {object} Nodes
 * @property {number} node its place in the tree's preorder, which is the same in all graphs
 * @property {number} end its descendants are the nodes before this one
 *
 * @typedef {import('../svg/elements.js').DrawnBox & Nodes} Box
 * @typedef {{id: string, boxes: Box[]}} Graph
 */

/**
 * @param {Element} group
 * @returns {Box}
 */
function readBox(group) {
  const [node, end] = String(group.getAttribute('data-nodes')).split(' ').map(Number);
  return {...readDrawnBox(group), node, end};
}

/** @returns {Graph[]} */
export function readGraphs() {
  return [...document.querySelectorAll('.graph')].map((graph) => ({
    id: graph.id,
    boxes: [...graph.children].map(readBox),
  }));
}
