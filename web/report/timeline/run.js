// One run's occurrences in order of time. An occurrence is a sample or a span with its timestamp.

/** @typedef {{name: string, occurrences: number[], cost: number}} Lane */

/** With more threads than this, the least busy ones share the last lane. */
const MOST_LANES = 8;

/**
 * A sample without a length is drawn up to its thread's next sample, if that comes within this many median intervals.
 */
const LATEST_NEXT_SAMPLE = 2.5;

export class Run {
  /** @param {import('../data.js').TimelineBlock} block */
  constructor(block) {
    this.block = block;
    let now = 0;
    this.times = block.step.map((step) => (now += step));
  }

  /**
   * By occurrence; undefined if the metric has no times.
   * @param {string} metric
   */
  costsIn(metric) {
    return this.block.metrics.find(({name}) => name === metric)?.cost;
  }

  /**
   * By context: whether it belongs to the subset.
   * @param {number} subset
   */
  contextsIn(subset) {
    return this.block.contexts.map(({subsets}) => !subset || subsets.includes(subset));
  }

  /**
   * How much of an occurrence lies in a stretch, as in src/runs/stretch.c.
   * @param {number} occurrence
   * @param {{from: number, to: number}} stretch
   */
  shareIn(occurrence, {from, to}) {
    const [time, length] = [this.times[occurrence], this.block.length[occurrence]];
    const inside = Math.max(0, Math.min(time + length, to) - Math.max(time, from));
    return length ? inside / length : Number(time >= from && time < to);
  }

  /**
   * One for each thread that has cost, the busiest first.
   * @param {number[]} costs
   * @param {number} subset
   * @returns {Lane[]}
   */
  lanes(costs, subset) {
    const {contexts, context} = this.block;
    const isKept = this.contextsIn(subset);
    /** @type {Map<string, Lane>} */
    const threads = new Map();
    const laneOf = contexts.map(({thread, thread_id: id}) => {
      const name = id && id !== thread ? `${thread} ${id}` : thread;
      threads.set(name, threads.get(name) || {name, occurrences: [], cost: 0});
      return /** @type {Lane} */ (threads.get(name));
    });
    costs.forEach((cost, occurrence) => {
      if (cost && isKept[context[occurrence]]) {
        laneOf[context[occurrence]].occurrences.push(occurrence);
        laneOf[context[occurrence]].cost += Math.abs(cost);
      }
    });
    const lanes = [...threads.values()].filter(({cost}) => cost).sort((a, b) => b.cost - a.cost);
    if (lanes.length > MOST_LANES) {
      const others = lanes.splice(MOST_LANES - 1);
      lanes.push({name: `${others.length} others`, occurrences: others.flatMap((lane) => lane.occurrences), cost: 0});
    }
    lanes.forEach(({occurrences}) => occurrences.sort((a, b) => this.times[a] - this.times[b]));
    return lanes;
  }

  /**
   * Visits each occurrence of a lane with the columns of pixels that it covers, as fractions.
   * @param {Lane} lane
   * @param {{from: number, to: number}} stretch
   * @param {number} columns
   * @param {(occurrence: number, left: number, right: number) => void} visit
   */
  sweep({occurrences}, {from, to}, columns, visit) {
    const {times, block: {length}} = this;
    const gaps = occurrences.map((occurrence, i) => times[occurrences[i + 1]] - times[occurrence]);
    const known = Float64Array.from(gaps.filter((gap) => gap > 0)).sort();
    const usual = known.length ? known[known.length >> 1] : (to - from) / columns;
    const scale = columns / (to - from);
    occurrences.forEach((occurrence, i) => {
      const drawn = length[occurrence] || (gaps[i] > 0 && gaps[i] <= LATEST_NEXT_SAMPLE * usual ? gaps[i] : usual);
      const left = (times[occurrence] - from) * scale;
      if (left < columns && left + drawn * scale > 0) {
        visit(occurrence, left, left + drawn * scale);
      }
    });
  }
}
