// The search field, the button and the status line of a standalone SVG. They exist only where scripts run.
import {append, MARGIN} from './elements.js';

const XHTML = 'http://www.w3.org/1999/xhtml';

/**
 * @param {number} y
 * @param {object} actions
 * @param {(query: string) => string} actions.search says what it found
 * @param {() => void} [actions.submit] for Enter in the field
 * @param {() => void} actions.reset
 * @param {string} actions.hint
 */
export function addControls(y, actions) {
  const picture = document.documentElement;
  const width = Number(picture.getAttribute('width')) - 2 * MARGIN;
  const frame = append(picture, 'foreignObject', {x: MARGIN, y, width, height: 30});
  const bar = append(frame, 'div', {class: 'controls'}, XHTML);
  const field = /** @type {HTMLInputElement} */ (
    append(bar, 'input', {id: 'search', type: 'search', placeholder: 'Search (/)', 'aria-label': 'Search'}, XHTML)
  );
  const reset = append(bar, 'button', {id: 'reset', hidden: ''}, XHTML);
  const status = append(bar, 'span', {id: 'status'}, XHTML);
  let searchResult = '';

  /** @param {string[]} [tooltip] of the box under the pointer */
  function describe(tooltip) {
    status.textContent = tooltip ? tooltip.join('  ·  ') : searchResult || actions.hint;
  }

  function runSearch() {
    picture.classList.toggle('searching', field.value !== '');
    searchResult = actions.search(field.value);
    describe();
  }

  reset.textContent = 'Reset zoom';
  reset.addEventListener('click', actions.reset);
  field.addEventListener('input', runSearch);
  window.addEventListener('keydown', (event) => {
    if (event.target !== field && (event.key === '/' || (event.key === 'f' && (event.ctrlKey || event.metaKey)))) {
      event.preventDefault();
      field.focus();
    } else if (event.key === 'Escape' && event.target !== field) {
      actions.reset();
    } else if (event.key === 'Enter' && event.target === field && actions.submit) {
      actions.submit();
    }
  });
  // flamegraph.pl's SVGs take a search from `?s=` too.
  field.value = new URLSearchParams(location.search).get('s') || '';
  runSearch();
  return {describe, showZoomed: (/** @type {boolean} */ isZoomed) => reset.toggleAttribute('hidden', !isZoomed)};
}

/**
 * Returns a function that finds the box in which an event happened.
 * @template {{group: Element}} B
 * @param {B[]} boxes
 * @returns {(event: Event) => B | undefined}
 */
export function boxFinder(boxes) {
  const boxOfGroup = new Map(boxes.map((box) => [box.group, box]));
  return (event) => boxOfGroup.get(/** @type {Element} */ (event.target).closest('g') || document.documentElement);
}

/** @param {{group: Element}[]} boxes */
export function markHovered(boxes) {
  document.querySelectorAll('.hovered').forEach((group) => group.classList.remove('hovered'));
  boxes.forEach((box) => box.group.classList.add('hovered'));
}
