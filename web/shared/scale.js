/** Pixels between gains and losses, as in src/output/svg/svg.c. */
export const DELTA_GAP = 12;

/**
 * The scale at which the widest band fills the room. A band is one graph, or gains and losses side by side.
 * @param {number[][]} bands the widths of each band's graphs
 * @param {number} room
 */
export function commonScale(bands, room) {
  const scales = bands.map((widths) => (room - (widths.length - 1) * DELTA_GAP) / widths.reduce((a, b) => a + b, 0));
  const scale = Math.min(...scales);
  return Number.isFinite(scale) ? scale : 0;
}
