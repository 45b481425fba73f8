import { wrap } from '../../text/wording.js';

/** In pixels. The rows are HTML and the arrows SVG, so both go by these sizes. */
export const MILESTONE_HEIGHT = 32;
export const LINE_HEIGHT = 15;
const LEAST_ROW = 38;
const LEAST_TEXT = 190;
/** The mean width of a letter in a wide font, so that an explanation fits in any. */
const LETTER = 7.2;

/** A diagram is drawn twice, and the style shows the one that fits the screen. */
export interface Layout {
  /** Of a whole run, explanations included, on the smallest screen that shows it. */
  readonly width: number;
  /** Left of the first lifeline, where the steps' numbers are too, and right of the last. */
  readonly margins: readonly [number, number];
  /** The most that there is between the outer lifelines, and between two neighbours. */
  readonly span: number;
  readonly lane: number;
}

/** The wide margins have room for a tag of a word or two. A narrow diagram has no words. */
export const LAYOUTS = {
  alone: { width: 880, margins: [130, 92], span: 360, lane: 112 },
  paired: { width: 610, margins: [112, 86], span: 216, lane: 94 },
  narrow: { width: 350, margins: [52, 24], span: 96, lane: 42 },
} as const satisfies Record<string, Layout>;

/** Where things are in a sequence diagram. */
export interface Grid {
  readonly width: number;
  /** The width below which the explanations would not fit their rows. */
  readonly leastWidth: number;
  /** From one lifeline to the next. */
  readonly lane: number;
  /** By step number. */
  readonly rowHeights: readonly number[];
  readonly bottoms: readonly number[];
  /** A column's lifeline. A name that has no column is off to the left. */
  x(name: string): number;
  /** The middle of a step's row, by its number. */
  y(step: number): number;
}

/** A step's row, and the milestones that are drawn above it. */
export interface Row {
  readonly sentence: string;
  readonly milestones: readonly string[];
}

export function gridOf(names: readonly string[], rows: readonly Row[], layout: Layout): Grid {
  const [left, right] = layout.margins;
  const lane = Math.max(20, Math.min(layout.lane, Math.floor(layout.span / (names.length - 1))));
  const width = left + (names.length - 1) * lane + right;
  const textWidth = Math.max(LEAST_TEXT, layout.width - width);
  const rowHeights = rows.map(({ sentence }) =>
    Math.max(LEAST_ROW, wrap(sentence, textWidth / LETTER).length * LINE_HEIGHT + 8),
  );
  const bottoms: number[] = [];
  for (const [at, { milestones }] of rows.entries())
    bottoms.push((bottoms[at - 1] ?? 0) + milestones.length * MILESTONE_HEIGHT + rowHeights[at]);
  return {
    ...{ width, leastWidth: width + textWidth, lane, rowHeights, bottoms },
    x: (name) => (names.includes(name) ? left + names.indexOf(name) * lane : Math.max(0, left - 84)),
    y: (step) => bottoms[step] - rowHeights[step] / 2,
  };
}
