// The blocks that src/output/page/ packs into the page. A function's id is its place in the block of functions, and
// lists by side have the base first. A figure that the format cannot tell is null, as is a column of such figures.

/**
 * @typedef {'count' | 'nanoseconds' | 'bytes'} Unit
 * @typedef {'regressed' | 'improved' | 'suspect' | 'moved' | 'no-evidence'} Verdict
 * @typedef {'self' | 'total'} Scope
 * @typedef {number | null} Figure
 * @typedef {Figure[] | null} Column
 * @typedef {{name: string, file: string, module: string, line: number, is_own: boolean}} FunctionText
 * @typedef {{name: string, unit: Unit, is_mean: boolean, per_phrase: string}} Metric
 *
 * @typedef {object} Index
 * @property {string} version
 * @property {string} noun what a row stands for
 * @property {boolean} splits_evenly
 * @property {boolean} figures_are_estimated
 * @property {boolean} omits_source
 * @property {string} filters the options that leave out cost, if any
 * @property {number} chosen a metric
 * @property {Metric[]} metrics
 * @property {{format: string, runs: number, timeline: 'none' | 'too-long' | 'kept'}[]} sides
 * @property {{key: string, value: string}[]} subsets threads and labels, which blocks count from 1
 * @property {number} subsets_left_out
 * @property {{message: string, file: string | null}[]} warnings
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
 * @typedef {object} Cause as `diff --json` has it
 * @property {number} id
 * @property {CauseSource | null} source
 * @property {Verdict} verdict
 * @property {number} estimate
 * @property {number[] | null} interval
 * @property {{base: number, head: number}} cost of the stacks that are attributed to it
 * @property {string} summary where the cost went, in words
 * @property {{id: number}[]} path of own functions, ending in this one
 *
 * @typedef {object} Finding a function as `diff --json` has it
 * @property {number} id
 * @property {string} label its verdict, or a word for a raw change; may be empty
 * @property {Scope} scope the cost that it is about
 * @property {boolean} is_leading whether it is listed ahead of the raw changes
 * @property {{id: number, delta: number}[]} through
 * @property {boolean} is_spread
 * @property {{id: number}[]} path
 * @property {Figure} path_share
 * @property {number[]} own_callers the functions on the path that are the user's own code
 * @property {boolean} is_told_by_cause whether one cause holds most of its change
 * @property {boolean} is_excused whether it regressed, but outside the causes that did
 * @property {string | null} call_change in words
 * @property {{id: number}[]} moved_from
 * @property {{id: number}[]} moved_to
 *
 * @typedef {{verdict: Verdict[], estimate: Column, margin: Column}} Tests by row
 *
 * @typedef {object} Comparison
 * @property {{delta: Figure, interval: number[] | null, common_factor: number, verdict: Verdict}} overall
 * @property {boolean} overall_is_tested
 * @property {boolean} can_confirm
 * @property {boolean} has_intervals
 * @property {number} drift the factor by which everything moved together, if changes are net of it; else 1
 * @property {string[]} legend by colour
 * @property {number[]} shade_shares by shade: the least change that gets it, as a share of the run
 * @property {Column} equal_speed_factors by run
 * @property {Cause[]} causes regressions by size, then improvements, then suspects
 * @property {string | null} caveats sentences that go with the causes
 * @property {string | null} the_rest a sentence on the change that no cause explains
 * @property {string | null} whole_run a sentence on the change without any filter
 * @property {Finding[]} findings
 * @property {number} findings_left_out
 * @property {{from: number[], to: number[]}[]} moves of self cost, by inlining or splitting
 * @property {Tests} self
 * @property {Tests} total
 */

/**
 * @typedef {Record<Scope | 'calls', Column>[]} SideColumns
 * @typedef {Record<Scope, Figure>} LineCost
 *
 * @typedef {object} ListedLine as `annotate --json` has it: the first three for one side, and the others for two
 * @property {number} [line]
 * @property {Figure} [self]
 * @property {Figure} [total]
 * @property {number | null} [base_line]
 * @property {number | null} [head_line]
 * @property {boolean | null} [edited]
 * @property {LineCost} [base]
 * @property {LineCost} [head]
 * @property {string | null} text
 *
 * @typedef {object} TreeBlock columns by node, in preorder
 * @property {boolean} estimated
 * @property {number} cut_at_depth or 0
 * @property {number} pruned_count
 * @property {number} pruned_width
 * @property {number[]} id -1 for the root
 * @property {number[]} [depth]
 * @property {number[]} [parent] in place of the depth; then any order will do that has parents first
 * @property {ArrayLike<number>[]} self by side
 * @property {number[][]} pruned by side: the cost of callees that were left out. Empty if none were
 *
 * @typedef {object} SelectionBlock one metric, for all samples or a subset. Its rows are in the order of their rank
 * @property {Figure[][]} totals by metric, then by side
 * @property {{id: number[], presence: string[], former_name: string[], sides: SideColumns}} rows
 * @property {{overall: Column} & Record<Scope, Column[]>} runs by row, then by run; later rows may be missing
 * @property {{caller: number[], callee: number[], sides: SideColumns}} [edges] of a call graph
 * @property {Comparison} [comparison]
 * @property {{id: number, file: string, lines: ListedLine[]}[]} listings
 * @property {number} listings_left_out
 * @property {TreeBlock} tree
 *
 * @typedef {object} TimelineBlock one run. Times are nanoseconds from its start, and columns are by occurrence
 * @property {string} name
 * @property {number} start
 * @property {number} end
 * @property {{thread: string, thread_id: string, subsets: number[]}[]} contexts
 * @property {{id: number[], parent: number[]}} stacks
 * @property {number[]} stack
 * @property {number[]} context
 * @property {number[]} step the time since the occurrence before
 * @property {number[]} length 0 for an instant
 * @property {{name: string, cost: number[]}[]} metrics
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
 * Head minus base. A difference that is only rounding error from the order of summing is 0, as in src/query/figures.c.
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
  // Rounding to twelve digits drops the subtraction's error, which could make an exact half round the wrong way on the
  // page.
  return Number.isInteger(delta) ? delta : Number(delta.toPrecision(12));
}
