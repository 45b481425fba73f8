// What the page's script shows beside the diagram, step by step.
import type { Card } from '../story.js';
import type { Run } from './diagram.js';

export interface Frames {
  readonly names: readonly string[];
  /** Each distinct card once, since most steps change one column, or none. */
  readonly cards: readonly Card[];
  /** By step number. */
  readonly steps: readonly {
    readonly sentence: string;
    readonly actor?: string;
    readonly details: readonly string[];
    /** For each column, an index into `cards`. */
    readonly cards: readonly number[];
  }[];
}

export function framesOf({ story, ending }: Run): Frames {
  const cards: Card[] = [];
  const indexes = new Map<string, number>();
  const indexOf = (card: Card): number => {
    const key = JSON.stringify(card);
    const index = indexes.get(key) ?? cards.push(card) - 1;
    indexes.set(key, index);
    return index;
  };
  const steps = story.steps.map(({ sentence, actor, cells, details = [], notes = [] }) => ({
    sentence,
    actor,
    details: [...details, ...notes],
    cards: cells.map(({ text, changes, mark, ...card }) => indexOf({ ...card, status: card.status ?? text })),
  }));
  if (ending) steps.push({ ...steps[steps.length - 1], sentence: ending, details: [] });
  return { names: story.columns.map(({ name }) => name), cards, steps };
}
