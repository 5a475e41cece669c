// Reading, adding and moving the elements of a standalone SVG.
import {fitLabel, hasRoomForLabel, LABEL_INSET} from '../shared/labels.js';

const SVG = 'http://www.w3.org/2000/svg';

/** As PD_SVG_MARGIN. */
export const MARGIN = 16;

/**
 * @typedef {object} DrawnBox
 * @property {Element} group
 * @property {Element} rect
 * @property {number} x as first drawn, as is the width
 * @property {number} width
 * @property {string} name
 * @property {string[]} tooltip
 */

/**
 * @param {Element} group
 * @returns {DrawnBox}
 */
export function readDrawnBox(group) {
  const [title, rect] = group.children;
  const tooltip = String(title.textContent).split('\n');
  const [x, width] = ['x', 'width'].map((name) => Number(rect.getAttribute(name)));
  return {group, rect, x, width, name: tooltip[0], tooltip};
}

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} [namespace]
 */
export function append(parent, tag, attributes, namespace = SVG) {
  const element = document.createElementNS(namespace, tag);
  for (const [name, value] of Object.entries(attributes)) {
    element.setAttribute(name, String(value));
  }
  return parent.appendChild(element);
}

/**
 * Moves a box, and labels it anew.
 * @param {{group: Element, rect: Element, name: string}} box
 * @param {number} x
 * @param {number} width
 */
export function place(box, x, width) {
  box.rect.setAttribute('x', String(x));
  box.rect.setAttribute('width', String(width));
  box.group.classList.toggle('thin', width < 3);
  if (box.rect.nextSibling) {
    box.rect.nextSibling.remove();
  }
  if (hasRoomForLabel(width)) {
    const [tag, figure] = ['data-tag', 'data-figure'].map((name) => box.group.getAttribute(name) || '');
    const label = fitLabel({name: box.name, tag, figure}, width);
    const text = append(box.group, 'text', {x: x + LABEL_INSET, y: Number(box.rect.getAttribute('y')) + 12.5});
    text.textContent = label.name;
    if (label.tag) {
      text.append(' ');
      append(text, 'tspan', {class: 'tag'}).textContent = label.tag;
    }
    if (label.figure) {
      text.append(' ');
      append(text, 'tspan', {}).textContent = label.figure;
    }
  }
}
