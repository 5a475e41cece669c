// A function's source, with its edited lines and the cost of each line, as `annotate` lists it.
import {html} from '../dom.js';
import {SIDE_NAMES} from '../phrases.js';
import {amount} from '../quantity.js';

/**
 * @typedef {import('../scene.js').Scene} Scene
 * @typedef {import('../data.js').ListedLine} ListedLine
 * @typedef {{numbers: (number | null)[], costs: import('../data.js').Figure[], text: string | null, mark: string}} Line
 */

/**
 * Converts a line to one shape, whether the report has one side or two.
 * @param {ListedLine} line
 * @param {import('../data.js').Scope} scope
 * @returns {Line}
 */
function bySide(line, scope) {
  const {base, head, text} = line;
  if (!base || !head) {
    return {numbers: [line.line ?? null], costs: [line[scope] ?? null], text, mark: ''};
  }
  const mark = !line.edited ? '' : line.head_line ? '+' : '-';
  return {numbers: [line.base_line ?? null, line.head_line ?? null], costs: [base[scope], head[scope]], text, mark};
}

/**
 * The line that a cause names, or else the one that changed most, or costs most.
 * @param {Scene} scene
 * @param {string} file
 * @param {Line[]} lines
 */
function mainLine({selection, chosen}, file, lines) {
  const source = selection.comparison?.causes.find((cause) => cause.id === chosen)?.source;
  if (source) {
    return lines.find(({numbers}) => source.file === file && numbers[Number(source.side === 'head')] === source.line);
  }
  // Without source, a line that only moved may be listed once for each side, and would look like the largest change.
  if (lines.some(({numbers, text}) => text === null && numbers.includes(null))) {
    return undefined;
  }
  const size = (/** @type {Line} */ {costs: [base, head = 0]}) => Math.abs(Number(head) - Number(base));
  return lines.filter(size).sort((a, b) => size(b) - size(a))[0];
}

/**
 * @param {Scene} scene
 * @param {{file: string, lines: ListedLine[]}} listing
 */
function table(scene, {file, lines: listed}) {
  const hasTotals = listed.some((line) => [line, line.base, line.head].some((cost) => cost?.total));
  const scope = hasTotals ? 'total' : 'self';
  const lines = listed.map((line) => bySide(line, scope));
  const texts = lines.flatMap(({text}) => (text && text.trim() ? [text] : []));
  const indent = Math.min(...texts.map((text) => text.length - text.trimStart().length));
  const main = mainLine(scene, file, lines);
  const sideNames = scene.selection.comparison ? SIDE_NAMES.map((name) => `${name.toLowerCase()} `) : [''];
  const rows = lines.map((line, i) => {
    const {numbers, costs, text, mark} = line;
    const isAfterGap = i > 0 &&
      numbers.every((number, side) => Number(number) - Number(lines[i - 1].numbers[side]) > 1);
    const styles = [{'+': 'added', '-': 'removed'}[mark], line === main && 'main', isAfterGap && 'after-gap'];
    const place = texts.length ? String(numbers[1] ?? numbers[0]) : numbers.map((each) => each ?? '–').join(' → ');
    return html('tr', {class: styles.filter(Boolean).join(' ')},
      ...costs.map((cost) => html('td', {}, cost ? amount(cost, scene.unit) : '')),
      html('th', {scope: 'row'}, place),
      html('td', {class: 'text'}, `${mark || ' '} ${(text || '').slice(indent)}`));
  });
  const titles = [...sideNames.map((name) => name + scope), 'line'].map((title) => html('th', {scope: 'col'}, title));
  return html('div', {class: 'listing', tabindex: 0, role: 'group', 'aria-label': `Lines of ${file}`},
    html('table', {},
      html('thead', {}, html('tr', {}, ...titles, html('th', {scope: 'col', class: 'text'}, `  ${file}`))),
      html('tbody', {}, ...rows)));
}

/**
 * A note on why the source text is missing, or false if there is nothing to explain.
 * @param {Scene} scene
 * @param {{lines: ListedLine[]}[]} listings
 */
function absence({index, selection}, listings) {
  if (!listings.length) {
    const isLeftOut = selection.block.listings_left_out > 0;
    return isLeftOut && "This page has lines for the top functions only; 'profdiff annotate' shows the others.";
  }
  const hasText = listings.some(({lines}) => lines.some(({text}) => text !== null));
  return !hasText && (index.omits_source
    ? 'The source was left out of this page.'
    : 'For the text of these lines, make the report with --git, or with --source.');
}

/** @param {Scene} scene */
export function sourceListings(scene) {
  const own = scene.selection.block.listings.filter(({id, lines}) => id === scene.chosen && lines.length);
  const note = absence(scene, own);
  return [...own.map((listing) => table(scene, listing)), note && html('p', {id: 'no-source', class: 'why'}, note)];
}

/**
 * A long listing scrolls by itself, and opens at its main line.
 * @param {Element} element
 */
export function showMainLines(element) {
  for (const listing of element.querySelectorAll('.listing')) {
    const main = /** @type {HTMLElement | null} */ (listing.querySelector('.main'));
    listing.scrollTop = main ? main.offsetTop - listing.clientHeight / 2 : 0;
  }
}
