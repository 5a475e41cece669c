// What the page's words mean.
import {html} from './dom.js';

/** @type {Record<import('./data.js').Verdict, string>} */
export const VERDICT_MEANINGS = {
  regressed: 'It costs more in the head, by more than the noise between runs can explain.',
  improved: 'It costs less in the head, by more than the noise between runs can explain.',
  suspect: 'It looks changed, but these runs cannot confirm it. More runs would tell.',
  moved: 'The same cost now appears under another name, after a rename, inlining or a split.',
  'no-evidence': 'Any change is within the noise, or too small to count. That does not prove that there is none.',
};

const TERMS = {
  cause: 'A function in your own code that explains a part of the change. The change shown is the sum over the ' +
    'stacks attributed to it. That includes the libraries that it calls and its share of garbage collection, but ' +
    "not other causes that it calls. So it can differ from the change in the function's total cost.",
  unconfirmed: 'Listed for its size, with no evidence that it is more than noise.',
  'self, total': 'The cost in the function itself, and that cost together with all that it calls.',
  'net change': 'The change after correcting for the speed of the machine in each run. Verdicts are based on it, and ' +
    'it can differ from head minus base.',
  '95% interval': 'The range of changes that fit these runs.',
  'new, gone': 'Only the head, or only the base, has the function in its profile.',
};

export function glossary() {
  const entries = [...Object.entries(VERDICT_MEANINGS), ...Object.entries(TERMS)].flatMap(([term, meaning]) =>
    [html('dt', {}, term.replace('no-evidence', 'no evidence')), html('dd', {}, meaning)]);
  return html('details', {id: 'glossary'}, html('summary', {}, 'What the words mean'), html('dl', {}, ...entries));
}
