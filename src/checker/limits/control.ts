import type { Stop } from '../../documents/verdict-schema.js';
import type { Search } from '../../engine/search.js';

export interface Counts {
  readonly states: number;
  readonly transitions: number;
  readonly depth: number;
  readonly startStates: number;
  readonly searches: number;
  /** Of a search that is running: a guess from 0 to 1. */
  readonly shareDone?: number;
}

/** How a search hears from the outside, and is heard. */
export interface Control {
  /** Asked every few hundredths of a second, with the counts of the search that is running. */
  stopReason(counts: Counts): Stop | null;
  readonly maxStates: number;
  /** Told of a property as soon as real steps show it. */
  onWitness?(name: string): void;
}

export function countsOf({ visited, transitions, depth }: Search): Counts {
  return { states: visited.size, transitions, depth, startStates: 1, searches: 1 };
}

export function addCounts(a: Counts, b: Counts): Counts {
  return {
    states: a.states + b.states,
    transitions: a.transitions + b.transitions,
    depth: Math.max(a.depth, b.depth),
    startStates: a.startStates + b.startStates,
    searches: a.searches + b.searches,
  };
}
