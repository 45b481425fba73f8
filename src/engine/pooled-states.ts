import { NONE } from './edge.js';
import { Layers } from './layers.js';
import { layerOf } from './maximal-states.js';
import type { AnyNetwork } from './network/any-network.js';
import type { Space, State } from './space.js';
import { IntList } from './store/int-list.js';
import { Rows } from './store/rows.js';
import { TupleStore } from './store/tuple-store.js';
import type { Visited } from './visited.js';

/**
 * Keeps one state for all that differ only in their inboxes, with the messages of them all. It covers each
 * of them, but may itself be unreachable: so a search of these can only show what never happens.
 */
export class PooledStates implements Visited {
  private readonly cores: TupleStore;
  private readonly inboxes: Rows;
  private readonly parents = new IntList();
  private readonly isWaiting = new IntList();
  private readonly layers = new Layers();
  private readonly pooled: State;

  constructor(
    private readonly space: Space,
    private readonly network: AnyNetwork,
  ) {
    this.cores = new TupleStore(space.inboxesAt);
    this.inboxes = new Rows(space.size);
    this.pooled = new Int32Array(space.width);
  }

  get length(): number {
    return this.cores.size;
  }

  get size(): number {
    return this.cores.size;
  }

  add(states: readonly State[], count: number, parent: number, ids: number[]): void {
    for (let at = 0; at < count; at++) {
      const state = states[at];
      const id = this.cores.intern(state);
      const isNew = id === this.parents.length;
      if (isNew) {
        this.inboxes.push(state, this.space.inboxesAt);
        this.parents.push(parent);
        this.isWaiting.push(0);
      }
      if ((isNew || this.pool(id, state)) && !this.isWaiting.get(id)) {
        this.isWaiting.set(id, 1);
        this.layers.push(layerOf(state, this.space), id);
      }
      ids[at] = isNew ? id : NONE;
    }
  }

  next(): number {
    const id = this.layers.shift();
    if (id !== NONE) this.isWaiting.set(id, 0);
    return id;
  }

  read(id: number, into: State): void {
    this.cores.rows.read(id, into);
    this.inboxes.read(id, into, this.space.inboxesAt);
  }

  parentOf(id: number): number {
    return this.parents.get(id);
  }

  /** False if the state brings no new message. */
  private pool(id: number, state: State): boolean {
    const { pooled, network } = this;
    const { inboxesAt, width } = this.space;
    this.inboxes.read(id, pooled, inboxesAt);
    let hasGrown = false;
    for (let at = inboxesAt; at < width; at++) {
      if (pooled[at] === state[at] || network.includes(pooled[at], state[at])) continue;
      pooled[at] = network.union(pooled[at], state[at]);
      hasGrown = true;
    }
    if (hasGrown) this.inboxes.write(id, pooled, inboxesAt);
    return hasGrown;
  }
}
