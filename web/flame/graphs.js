// The boxes that src/output/svg/boxes.c wrote.

/**
 * @typedef {object} Box
 * @property {Element} group
 * @property {Element} rect
 * @property {number} node its place in the tree's preorder, which is the same in all graphs
 * @property {number} end its descendants are the nodes before this one
 * @property {number} x as first drawn, as is the width
 * @property {number} width
 * @property {string} name
 * @property {string[]} tooltip
 *
 * @typedef {{id: string, boxes: Box[]}} Graph
 */

/**
 * @param {Element} group
 * @returns {Box}
 */
function readBox(group) {
  const [title, rect] = group.children;
  const [node, end] = String(group.getAttribute('data-nodes')).split(' ').map(Number);
  const tooltip = String(title.textContent).split('\n');
  const [x, width] = ['x', 'width'].map((name) => Number(rect.getAttribute(name)));
  return {group, rect, node, end, x, width, name: tooltip[0], tooltip};
}

/** @returns {Graph[]} */
export function readGraphs() {
  return [...document.querySelectorAll('.graph')].map((graph) => ({
    id: graph.id,
    boxes: [...graph.children].map(readBox),
  }));
}
