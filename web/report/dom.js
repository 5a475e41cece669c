// Elements are built, never parsed, so that names from a profile stay text.

/**
 * @typedef {Node | string | false | null} Child false and null stand for nothing
 * @typedef {Record<string, string | number | boolean | ((event: any) => void)>} Attributes
 *   a function listens for the event of that name, and false leaves an attribute out
 */

/**
 * @param {Element} element
 * @param {...Child} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
}

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name, value);
    } else if (value !== false) {
      element.setAttribute(name, String(value));
    }
  }
  fill(element, ...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function html(tag, attributes, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

/**
 * @param {keyof SVGElementTagNameMap} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function svg(tag, attributes, ...children) {
  return furnish(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

/**
 * @param {Child[]} children
 * @param {string} separator
 */
export function joined(children, separator) {
  return children.flatMap((child, i) => (i ? [separator, child] : [child]));
}

/** Returns a function that tells whether any of its arguments differs from those of its previous call. */
export function changeDetector() {
  /** @type {unknown[]} */
  let last = [];
  return (/** @type {unknown[]} */ ...values) => {
    const differs = values.some((value, i) => value !== last[i]);
    last = values;
    return differs;
  };
}

/**
 * @param {Element} element
 * @param {() => void} redraw
 */
export function onResize(element, redraw) {
  new ResizeObserver(() => requestAnimationFrame(redraw)).observe(element);
}

/**
 * Fills the list with the first `count` items, and returns a button that adds more.
 * @template T
 * @param {HTMLElement} list
 * @param {T[]} items
 * @param {number} count
 * @param {(item: T) => HTMLElement} build
 */
export function fillGradually(list, items, count, build) {
  const button = html('button', {class: 'more'});
  const addUpTo = (/** @type {number} */ end) => {
    list.append(...items.slice(list.children.length, end).map(build));
    const left = items.length - list.children.length;
    button.textContent = `Show more (${left.toLocaleString('en')} left)`;
    button.hidden = left === 0;
  };
  button.addEventListener('click', () => {
    const first = list.children.length;
    addUpTo(first + 200);
    list.children[first].querySelector('button')?.focus({preventScroll: true});
  });
  fill(list);
  addUpTo(count);
  return button;
}
