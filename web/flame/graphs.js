// The graphs and boxes that src/output/svg/boxes.c wrote.
import {append, readDrawnBox} from '../svg/elements.js';

/**
 * @typedef {object} Nodes
 * @property {number} node its place in the tree's preorder, which is the same in all graphs
 * @property {number} end its descendants are the nodes before this one
 * @property {number} depth
 *
 * @typedef {import('../svg/elements.js').DrawnBox & Nodes} Box
 *
 * @typedef {object} Graph
 * @property {string} id
 * @property {Box[]} boxes
 * @property {number} rows
 * @property {number} rootY
 * @property {number} step from one row's y to the next
 * @property {Element} cut marks the boxes whose callees are hidden
 * @property {Element} matchCut marks the boxes whose hidden callees match the search
 * @property {number} cutY
 *
 * @typedef {{graphs: Graph[], caption: Element | null, wholeCaption: string}} Band
 */

/**
 * @param {Element} element
 * @param {string} name
 */
function numbersOf(element, name) {
  return String(element.getAttribute(name)).split(' ').map(Number);
}

/**
 * @param {Element} graph
 * @returns {Graph}
 */
function readGraph(graph) {
  const [rows, rootY, step, cutY] = numbersOf(graph, 'data-rows');
  const boxes = [...graph.children].map((group) => {
    const [node, end, depth] = numbersOf(group, 'data-nodes');
    return {...readDrawnBox(group), node, end, depth};
  });
  const cut = /** @type {Element} */ (graph.nextElementSibling);
  const matchCut = append(/** @type {Element} */ (graph.parentElement), 'path', {class: 'match-cut'});
  return {id: graph.id, boxes, rows, rootY, step, cut, matchCut, cutY};
}

/** @returns {Band[]} */
export function readBands() {
  return [...document.querySelectorAll('.band')].map((band) => {
    const caption = band.querySelector('.caption tspan');
    const graphs = [...band.querySelectorAll('.graph')].map(readGraph);
    return {graphs, caption, wholeCaption: caption ? String(caption.textContent) : ''};
  });
}
