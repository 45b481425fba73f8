import { NONE } from './edge.js';
import { Layers } from './layers.js';
import type { AnyNetwork } from './network/any-network.js';
import type { Space, State } from './space.js';
import { Buckets } from './store/buckets.js';
import { IntList } from './store/int-list.js';
import { Rows } from './store/rows.js';
import { TupleStore } from './store/tuple-store.js';
import type { Visited } from './visited.js';

const WAITING = 0;
const EXPANDED = 1;
const SUBSUMED = 2;
const SKETCH_WORDS = 4;
const ENTRY = 1 + SKETCH_WORDS;
/** More than any sum of the nodes' progress. */
const PROGRESS_OF_A_FAULT = 2 ** 40;

/**
 * Drops a state if another has the same nodes and history, at least its messages and at least its budgets.
 * States are expanded in layers of progress, so that all the ways to the same nodes have usually been
 * compared before any of them is expanded.
 */
export class MaximalStates implements Visited {
  size = 0;
  /** A state's core is its nodes and its history. Only states with the same core can cover each other. */
  private readonly cores: TupleStore;
  /** For each core, the ids of its states, each with a sketch of its inboxes that settles most comparisons. */
  private readonly buckets = new Buckets(ENTRY);
  /** By state: the budgets spent, and the inboxes. */
  private readonly rests: Rows;
  private readonly coreOf = new IntList();
  private readonly sketch = new Int32Array(SKETCH_WORDS);
  private readonly parents = new IntList();
  private readonly status = new IntList();
  private readonly layers = new Layers();
  private readonly other: State;

  constructor(
    private readonly space: Space,
    private readonly network: AnyNetwork,
  ) {
    this.cores = new TupleStore(space.spentAt);
    this.rests = new Rows(space.width - space.spentAt);
    this.other = new Int32Array(space.width);
  }

  get length(): number {
    return this.rests.length;
  }

  add(states: readonly State[], count: number, parent: number, ids: number[]): void {
    for (let at = 0; at < count; at++) ids[at] = this.addOne(states[at], parent);
  }

  private addOne(state: State, parent: number): number {
    const { spentAt } = this.space;
    const core = this.cores.intern(state);
    const { sketch, buckets } = this;
    const { words } = buckets;
    const isNewCore = core === buckets.size;
    if (isNewCore) buckets.addBucket();
    this.drawSketch(state);

    // No state of a core covers another, so if this one covers any, then none covers it.
    let replaced = NONE;
    const first = buckets.startOf(core);
    for (let place = buckets.endOf(core) - ENTRY; place >= first; place -= ENTRY) {
      let onlyMine = 0;
      let onlyTheirs = 0;
      for (let at = 0; at < SKETCH_WORDS && (onlyMine === 0 || onlyTheirs === 0); at++) {
        const theirs = words.get(place + 1 + at);
        onlyMine |= sketch[at] & ~theirs;
        onlyTheirs |= theirs & ~sketch[at];
      }
      if (onlyMine !== 0 && onlyTheirs !== 0) continue;
      const id = words.get(place);
      this.rests.read(id, this.other, spentAt);
      if (onlyMine === 0 && this.covers(this.other, state)) return NONE;
      if (onlyTheirs !== 0 || !this.covers(state, this.other)) continue;
      buckets.remove(core, place);
      // A state that is still waiting has no descendants, so the new state can take over its id.
      if (replaced === NONE && this.status.get(id) === WAITING && this.other[spentAt] === state[spentAt])
        replaced = id;
      else this.subsume(id);
    }
    if (replaced !== NONE) {
      this.rests.write(replaced, state, spentAt);
      this.parents.set(replaced, parent);
    }
    const id = replaced === NONE ? this.append(state, core, parent) : replaced;
    const place = buckets.extend(core);
    words.set(place, id);
    for (let at = 0; at < SKETCH_WORDS; at++) words.set(place + 1 + at, sketch[at]);
    return isNewCore ? id : NONE;
  }

  next(): number {
    let id = this.layers.shift();
    while (id !== NONE && this.status.get(id) === SUBSUMED) id = this.layers.shift();
    if (id !== NONE) this.status.set(id, EXPANDED);
    return id;
  }

  read(id: number, into: State): void {
    this.cores.rows.read(this.coreOf.get(id), into);
    this.rests.read(id, into, this.space.spentAt);
  }

  parentOf(id: number): number {
    return this.parents.get(id);
  }

  private drawSketch(state: State): void {
    const { inboxesAt, width } = this.space;
    for (let at = 0; at < SKETCH_WORDS; at++) this.sketch[at] = 0;
    for (let at = inboxesAt; at < width; at++) this.network.sketch(state[at], this.sketch);
  }

  private covers(large: State, small: State): boolean {
    const { spentAt, inboxesAt, width, budgets } = this.space;
    if (!budgets.covers(large[spentAt], small[spentAt])) return false;
    for (let at = inboxesAt; at < width; at++) {
      if (large[at] !== small[at] && !this.network.includes(large[at], small[at])) return false;
    }
    return true;
  }

  private subsume(id: number): void {
    this.status.set(id, SUBSUMED);
    this.size--;
  }

  private append(state: State, core: number, parent: number): number {
    const id = this.rests.push(state, this.space.spentAt);
    this.coreOf.push(core);
    this.parents.push(parent);
    this.status.push(WAITING);
    this.size++;
    this.layers.push(layerOf(state, this.space), id);
    return id;
  }
}

export function layerOf(state: State, { size, spentAt, budgets, machine }: Space): number {
  let layer = budgets.total(state[spentAt]) * PROGRESS_OF_A_FAULT;
  for (let index = 0; index < size; index++) layer += machine.tables.progress[state[index]];
  return layer;
}
