import {html} from './dom.js';

/**
 * The line that holds most of the change, and the edits around it.
 * @param {import('./data.js').CauseSource} source
 */
export function quoteSource({file, line, side, edited, note, lines}) {
  const state = edited === null ? '' : edited ? ', edited' : ', not edited';
  const digits = Math.max(...lines.map((each) => String(each.line).length));
  const indent = Math.min(...lines.map(({text}) => text.length - text.trimStart().length));
  return html('div', {class: 'quote'},
    html('p', {}, `${file}:${line}${side === 'base' ? ' in the base' : ''}${state}`, note && `; ${note}`),
    lines.length > 0 && html('pre', {tabindex: '0'}, ...lines.map((each) => {
      const mark = !each.edited ? ' ' : each.side === 'head' ? '+' : '-';
      return html('span', {class: each.line === line && each.side === side ? 'named' : ''},
        `${mark} ${String(each.line).padStart(digits)}  ${each.text.slice(indent)}\n`);
    })));
}
