// Labels of boxes, in an 11px monospace font. src/output/svg/canvas.c follows the same rules.

export const LABEL_INSET = 4;
const COLUMN_WIDTH = 6.7;
const FEWEST_COLUMNS = 3;
const FEWEST_TAGGED_COLUMNS = 6;

/** East Asian scripts and emoji take two columns. */
const WIDE = /[\u1100-\u115f\u2e80-\ud7a3\uf900-\ufaff\uff00-\uff60\u{1f300}-\u{3ffff}]/u;

/**
 * Without the namespaces, directories or packages that neighbours tend to share. A dotted prefix counts as a package
 * only from three dots on, so that a suffix such as `.isra.0` is not mistaken for the name.
 * @param {string} name
 */
export function unqualified(name) {
  return name.replace(/^[^<( []*(::|\/)(?=.)/, '').replace(/^([^<( [.]*\.){3,}(?=.)/, '');
}

/**
 * The longest prefix that fits, and the columns that are left. `left` is negative if the text was cut.
 * @param {string} text
 * @param {number} columns
 */
function firstColumns(text, columns) {
  let size = 0;
  let left = columns;
  for (const character of text) {
    left -= character > '\u10ff' && WIDE.test(character) ? 2 : 1;
    if (left < 0) {
      break;
    }
    size += character.length;
  }
  return {text: text.slice(0, size), left};
}

/** @param {number} width of a box, in pixels */
export function hasRoomForLabel(width) {
  return width - 2 * LABEL_INSET >= FEWEST_COLUMNS * COLUMN_WIDTH;
}

/**
 * As much of the name as fits beside the tag, and the figure if that fits too.
 * @param {{name: string, tag: string, figure: string}} label
 * @param {number} width of a box that has room for a label
 */
export function fitLabel({name, tag, figure}, width) {
  const room = Math.floor((width - 2 * LABEL_INSET) / COLUMN_WIDTH);
  const isTagged = tag !== '' && room >= tag.length + 1 + FEWEST_TAGGED_COLUMNS;
  const columns = room - (isTagged ? tag.length + 1 : 0);
  const shown = firstColumns(name, columns).left < 0 ? unqualified(name) : name;
  const {left} = firstColumns(shown, columns);
  return {
    name: left < 0 ? `${firstColumns(shown, columns - 1).text}…` : shown,
    tag: isTagged ? tag : '',
    figure: figure.length < left ? figure : '',
  };
}
