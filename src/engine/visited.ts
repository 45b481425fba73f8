import { NONE } from './edge.js';
import type { State } from './space.js';
import { IntList } from './store/int-list.js';
import { TupleStore } from './store/tuple-store.js';

/** The states that a search has met, and the order in which it expands them. */
export interface Visited {
  /** Ids run from 0 to this. */
  readonly length: number;
  /** How many states are kept: those that were not subsumed. */
  readonly size: number;
  /** The id of the state if it has nodes or a history that may be new. Otherwise NONE. */
  add(state: State, parent: number): number;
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

  add(state: State, parent: number): number {
    return this.states.intern(state) < this.parents.length ? NONE : this.parents.push(parent);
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
