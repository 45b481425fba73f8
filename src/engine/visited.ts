import { NONE } from './edge.js';
import type { State } from './space.js';
import { hashWords } from './store/hash.js';
import { IntList } from './store/int-list.js';
import { TupleStore } from './store/tuple-store.js';

/** The states that a search has met, and the order in which it expands them. */
export interface Visited {
  /** Ids run from 0 to this. */
  readonly length: number;
  /** How many states are kept: those that were not subsumed. */
  readonly size: number;
  /** Adds the first `count` states. Each gets its id in `ids` if its nodes or history may be new, or else NONE. */
  add(states: readonly State[], count: number, parent: number, ids: number[]): void;
  /** The next state to expand, or NONE. */
  next(): number;
  read(id: number, into: State): void;
  /** NONE for the first state. */
  parentOf(id: number): number;
}

/** Keeps every state, and expands them first come, first served: breadth first. */
export class AllStates implements Visited {
  private readonly states: TupleStore;
  private readonly parents = new IntList();
  private readonly hashes: number[] = [];
  private expanded = 0;

  constructor(width: number) {
    this.states = new TupleStore(width);
  }

  get length(): number {
    return this.states.size;
  }

  get size(): number {
    return this.states.size;
  }

  add(states: readonly State[], count: number, parent: number, ids: number[]): void {
    const { hashes, parents } = this;
    for (let at = 0; at < count; at++) hashes[at] = hashWords(states[at], this.states.width);
    this.states.prefetch(hashes, count);
    for (let at = 0; at < count; at++)
      ids[at] = this.states.intern(states[at], hashes[at]) < parents.length ? NONE : parents.push(parent);
  }

  /** Of a state that has been added. */
  idOf(state: State): number {
    return this.states.intern(state);
  }

  next(): number {
    return this.expanded < this.length ? this.expanded++ : NONE;
  }

  read(id: number, into: State): void {
    this.states.rows.read(id, into);
  }

  parentOf(id: number): number {
    return this.parents.get(id);
  }
}
