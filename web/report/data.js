// The blocks that src/output/page/ packs into the page. Functions are known by their row, and lists by side have the
// base first. A figure that the format cannot tell is null, as is a column of such figures.

/**
 * @typedef {'count' | 'nanoseconds' | 'bytes'} Unit
 * @typedef {'regressed' | 'improved' | 'suspect' | 'moved' | 'no-evidence'} Verdict
 * @typedef {'self' | 'total'} Scope
 * @typedef {number | null} Figure
 * @typedef {Figure[] | null} Column
 * @typedef {{name: string, file: string, module: string, line: number, presence: string}} FunctionText
 *
 * @typedef {object} Index
 * @property {string} version
 * @property {string} noun what a row stands for
 * @property {boolean} per_run whether figures are means, not sums
 * @property {string} per_phrase what follows a metric's name, such as " per second"
 * @property {boolean} splits_evenly
 * @property {boolean} figures_are_estimated
 * @property {number} chosen a metric
 * @property {{name: string, unit: Unit, totals: Figure[]}[]} metrics
 * @property {{format: string, runs: number}[]} sides
 * @property {string[]} threads
 * @property {number} threads_left_out
 * @property {{message: string, file: string | null}[]} warnings
 * @property {FunctionText[]} functions
 *
 * @typedef {object} CauseSource
 * @property {string} file
 * @property {number} line
 * @property {string} side
 * @property {boolean | null} edited
 * @property {string | null} note
 * @property {{line: number, side: string, text: string, edited: boolean}[]} lines
 */

/**
 * @typedef {object} Cause as `diff --json` has it, with rows for ids
 * @property {number} id
 * @property {CauseSource | null} source
 * @property {Verdict} verdict
 * @property {number} estimate
 * @property {number[] | null} interval
 * @property {string} summary where the cost went, in words
 * @property {{id: number}[]} path of own functions, ending in this one
 *
 * @typedef {object} Finding a function as `diff --json` has it, with rows for ids
 * @property {number} id
 * @property {string} label its verdict, or a word for a raw change; may be empty
 * @property {Scope} scope the cost that it is about
 * @property {boolean} is_leading whether it is listed ahead of the raw changes
 * @property {Record<Scope | 'calls', Figure>} base
 * @property {Record<Scope | 'calls', Figure>} head
 * @property {{id: number, delta: number}[]} through
 * @property {boolean} is_spread
 * @property {{id: number}[]} path
 * @property {Figure} path_share
 * @property {number[]} own_callers the rows on the path that are the user's own code
 * @property {boolean} is_told_by_cause whether one cause holds most of its change
 * @property {boolean} is_excused whether it regressed, but outside the causes that did
 * @property {string | null} call_change in words
 * @property {{id: number}[]} moved_from
 * @property {{id: number}[]} moved_to
 * @property {string | null} former_name if it was renamed
 *
 * @typedef {{verdict: Verdict[], estimate: Column, margin: Column}} Judgements by row
 *
 * @typedef {object} Comparison
 * @property {{delta: Figure, interval: number[] | null, common_factor: number, verdict: Verdict}} overall
 * @property {boolean} overall_is_tested
 * @property {boolean} can_confirm
 * @property {boolean} has_intervals
 * @property {string[]} legend by colour
 * @property {Column} equal_speed_factors by run
 * @property {Cause[]} causes regressions by size, then improvements, then suspects
 * @property {number} call_overhead what calling functions that were split out adds
 * @property {string | null} the_rest a sentence on the change that no cause explains
 * @property {Finding[]} findings
 * @property {number} findings_left_out
 * @property {Judgements} self
 * @property {Judgements} total
 *
 * @typedef {object} MetricBlock what holds over all threads
 * @property {Comparison | null} comparison
 * @property {number[]} rank by row
 * @property {Figure[]} run_totals by run
 * @property {Column[]} self_runs by rank, as far as it goes, then by run
 * @property {Column[]} total_runs
 *
 * @typedef {Record<Scope | 'calls', Column>[]} SideColumns
 * @typedef {[row: number, file: string | null, line: number, self: Figure, total: Figure]} Line
 *
 * @typedef {object} CostsBlock
 * @property {Figure[]} totals by side
 * @property {{row: number[], sides: SideColumns}} rows
 * @property {{caller: number[], callee: number[], sides: SideColumns}} edges
 * @property {Line[][]} lines by side
 *
 * @typedef {object} BoxesBlock columns by node, in preorder
 * @property {boolean} estimated
 * @property {boolean} has_negative_costs
 * @property {number} drift the common factor where changes are shown net of it, and else 1
 * @property {number} run_size
 * @property {number} cut_at_depth or 0
 * @property {number} pruned_count
 * @property {number} pruned_width
 * @property {number[]} row -1 for the root
 * @property {number[]} depth
 * @property {Column[]} self by side
 * @property {number[][]} total by side
 * @property {(number[] | null)[]} width by extent; null where it is the side's total
 * @property {(number[] | null)[]} color by extent; null where it is the base's
 */

/**
 * @param {string} id
 * @returns {Promise<any>}
 */
export function unpack(id) {
  const text = atob(String(/** @type {HTMLElement} */ (document.getElementById(id)).textContent));
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) {
    bytes[i] = text.charCodeAt(i);
  }
  const packed = /** @type {ReadableStream<Uint8Array>} */ (new Response(bytes).body);
  return new Response(packed.pipeThrough(new DecompressionStream('gzip'))).json();
}

/**
 * @param {Column} column
 * @param {number} index
 * @returns {Figure}
 */
export function figureAt(column, index) {
  return column && index in column ? column[index] : null;
}

/**
 * One item's figure on each side.
 * @param {SideColumns} sides
 * @param {Scope | 'calls'} scope
 * @param {number} index
 */
export function figuresAt(sides, scope, index) {
  return sides.map((side) => figureAt(side[scope], index));
}

/**
 * Head minus base. Fractions that agree but for the order of summing differ by nothing, as in src/query/figures.c.
 * @param {Figure[]} sides
 * @returns {Figure}
 */
export function difference([base, head]) {
  if (base === null || head === null) {
    return null;
  }
  const delta = head - base;
  const isWhole = Number.isInteger(base) && Number.isInteger(head);
  if (!isWhole && Math.abs(delta) <= 1e-11 * Math.abs(base)) {
    return 0;
  }
  // Twelve digits drop the error of subtracting, which could tip an exact half the other way when it is shown.
  return Number.isInteger(delta) ? delta : Number(delta.toPrecision(12));
}
