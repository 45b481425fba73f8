import type { Scene } from '../trace/scenes.js';

/** In pixels. The rows are HTML and the arrows SVG, so both go by these heights. */
export const ROW_HEIGHT = 38;
export const MILESTONE_HEIGHT = 26;
/** Room for a tag such as `accepted 1` beside the outer lifelines. */
const MARGIN = 84;

/** Where things are in a sequence diagram. */
export interface Grid {
  readonly width: number;
  readonly height: number;
  /** A server's lifeline. A stranger's is off to the left. */
  x(id: number): number;
  /** The middle of a step's row, by its number. */
  y(step: number): number;
}

export function gridOf(ids: readonly number[], scenes: readonly Scene[], isCramped: boolean): Grid {
  const lane = isCramped || ids.length > 3 ? 94 : 112;
  const middles = [ROW_HEIGHT / 2];
  for (const { number, milestones } of scenes)
    middles.push(middles[number - 1] + ROW_HEIGHT + milestones.length * MILESTONE_HEIGHT);
  return {
    width: 2 * MARGIN + (ids.length - 1) * lane,
    height: middles[scenes.length] + ROW_HEIGHT / 2,
    x: (id) => (ids.includes(id) ? MARGIN + ids.indexOf(id) * lane : 0),
    y: (step) => middles[step],
  };
}
