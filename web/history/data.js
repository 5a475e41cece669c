// What src/output/page/history.c packs into the page: `history --json`, and the last four fields of History.
// Lists by version are in order, and `indexes` point into them.
import {percentOf, share} from '../report/quantity.js';

/**
 * @typedef {import('../report/data.js').Unit} Unit
 * @typedef {import('../report/data.js').Verdict} Verdict
 * @typedef {[first: number, last: number]} Indexes
 *
 * @typedef {object} Cause
 * @property {string} name
 * @property {Verdict} verdict
 * @property {number} estimate
 * @property {number[] | null} interval
 * @property {string} summary
 * @property {{name: string}[]} path
 * @property {import('../report/data.js').CauseSource | null} source
 * @property {{indexes: Indexes}} range the versions that may have introduced it
 * @property {string | null} reverted_in
 * @property {number | null} series
 *
 * @typedef {object} Step
 * @property {Indexes} indexes the versions around it; or for a reverted change, those that had it
 * @property {number} total the whole run's cost before the step
 * @property {{delta: number, interval: number[] | null, verdict: Verdict}} overall
 * @property {Cause[]} causes
 *
 * @typedef {object} Drift
 * @property {string} name
 * @property {Indexes} indexes
 * @property {number} estimate
 * @property {number[] | null} interval
 * @property {number} base
 * @property {string} scope
 * @property {{name: string}[]} rows
 * @property {number | null} series
 *
 * @typedef {object} Series
 * @property {string} name
 * @property {string | null} former_name
 * @property {string} scope
 * @property {number[]} costs at equal speed
 * @property {number[]} levels
 *
 * @typedef {object} Version
 * @property {string} name
 * @property {string | null} subject
 * @property {number | null} new_commits
 * @property {number} runs
 * @property {number} total
 * @property {number} scale
 * @property {number} level
 *
 * @typedef {object} History
 * @property {string} metric
 * @property {Unit} unit
 * @property {string} kind
 * @property {boolean} at_equal_speed
 * @property {{message: string, file: string | null}[]} warnings
 * @property {{status: string, reasons: string[]} | undefined} gate
 * @property {Step[]} steps
 * @property {Drift[]} drifts
 * @property {Step[]} reverted
 * @property {{indexes: Indexes, factor: number}[]} speed_changes
 * @property {Version[]} versions
 * @property {Series[]} series
 * @property {string} version of profdiff
 * @property {string} per_phrase
 * @property {number} left_out
 * @property {string[]} short_names by version
 *
 * @typedef {object} Change a step, a drift or a reverted change, as the charts and the list share it
 * @property {string} id its fragment in the URL
 * @property {'step' | 'drift' | 'reverted'} kind
 * @property {string} label
 * @property {Verdict} verdict
 * @property {[from: number, to: number]} span on the axis, where version i stands at i
 * @property {Map<number, Verdict>} series the charts that mark it, by index
 * @property {Step | null} step
 * @property {Drift | null} drift
 */

/**
 * The change as a percentage; empty from a base of 0. Noisy costs get one decimal, and exact counts may get more.
 * @param {History} history
 * @param {number} first
 * @param {number} last
 */
export function growth({kind}, first, last) {
  if (kind === 'exact' || first <= 0) {
    return percentOf(last - first, first);
  }
  const tenths = Math.round((1000 * (last - first)) / first);
  return `${tenths > 0 ? '+' : ''}${share(tenths, 1000)}`;
}

/**
 * @param {Step} step
 * @returns {Pick<Change, 'verdict' | 'series' | 'step' | 'drift'>}
 */
function describeStep(step) {
  const [largest] = [...step.causes].sort((a, b) => Math.abs(b.estimate) - Math.abs(a.estimate));
  const series = new Map();
  step.causes.forEach((cause) => cause.series === null || series.set(cause.series, cause.verdict));
  return {verdict: (largest ?? step.overall).verdict, series, step, drift: null};
}

/**
 * @param {History} history
 * @returns {Change[]}
 */
export function changesOf({steps, drifts, reverted}) {
  /** @type {Change[]} */
  const changes = [];
  steps.forEach((step, i) => {
    const middle = step.indexes[0] + 0.5;
    const label = String(i + 1);
    changes.push({id: `step-${label}`, kind: 'step', label, span: [middle, middle], ...describeStep(step)});
  });
  drifts.forEach((drift, i) => {
    const series = new Map();
    if (drift.series !== null) {
      series.set(drift.series, 'regressed');
    }
    const id = `drift-${i + 1}`;
    changes.push({id, kind: 'drift', label: '↗', verdict: 'regressed', span: drift.indexes, series, step: null, drift});
  });
  reverted.forEach((step, i) => {
    const [first, last] = step.indexes;
    const id = `reverted-${i + 1}`;
    changes.push({id, kind: 'reverted', label: '↩', span: [first - 0.5, last + 0.5], ...describeStep(step)});
  });
  return changes;
}
