import { type Edge, NONE } from './edge.js';
import { MaximalStates } from './maximal-states.js';
import { AnyNetwork } from './network/any-network.js';
import type { Pacer } from './pacer.js';
import { PassiveSteps } from './passive-steps.js';
import { PooledStates } from './pooled-states.js';
import type { EdgeListener, Space, State } from './space.js';
import { AllStates, type Visited } from './visited.js';

/** Is told what a search meets. It must copy a state to keep it, since the search uses the array again. */
export interface Watcher {
  /** Called at least once for each reachable combination of views and history. */
  onState?(state: State, id: number): void;
  /** Called for each edge that changes a view or the history, or has a cost. */
  onEdge?(edge: Edge, actor: number, from: number, next: State): void;
  /**
   * Called for each state that is expanded. Every reachable state is one of these, or covered by one.
   * If it returns a promise, the search waits for that.
   */
  onExpand?(state: State, id: number): unknown;
  /** True once nothing that is watched depends on when an independent or passive step is taken. */
  ignoresOrder?(): boolean;
  /** True ends the search. */
  isDone?(): boolean;
}

export interface Hop {
  readonly edge: Edge;
  readonly actor: number;
}

/** An explicit-state search of a space. */
export class Search {
  readonly visited: Visited;
  transitions = 0;
  private latest = 0;
  private expanded = 0;
  private mostWaiting = 1;

  constructor(
    readonly space: Space,
    private readonly first: State,
    subsume: boolean,
    pool = false,
  ) {
    const { network } = space.machine.tables;
    if (!(network instanceof AnyNetwork && (subsume || pool))) this.visited = new AllStates(space.width);
    else this.visited = pool ? new PooledStates(space, network) : new MaximalStates(space, network);
  }

  /** The length of the path to the state expanded last. */
  get depth(): number {
    return this.visited.length === 0 ? 0 : this.ancestry(this.latest).length - 1;
  }

  /**
   * A guess, for telling the time left. The number of states that wait tends to rise and fall like a
   * parabola, so the search is taken to be half done at its peak.
   */
  get shareDone(): number {
    const waiting = Math.max(0, this.visited.size - this.expanded);
    this.mostWaiting = Math.max(this.mostWaiting, waiting);
    return (1 + Math.sqrt(1 - waiting / this.mostWaiting)) / 2;
  }

  /** True if it covered the whole space. */
  async run(watcher: Watcher, pacer: Pacer): Promise<boolean> {
    const { space, visited } = this;
    const state = new Int32Array(space.width);
    const prepare = (): void => space.prepare(state);
    const successors = new Successors(space, state);
    const follow: EdgeListener = (edge, actor) => {
      this.transitions++;
      successors.add(edge, actor);
    };

    const { passive: passiveNodes, hasEagerSteps: isEager = false } = space.machine.model;
    const passive = passiveNodes && new PassiveSteps(space, visited, passiveNodes);

    visited.add([this.first], 1, NONE, successors.ids);
    watcher.onState?.(this.first, successors.ids[0]);
    for (let id = visited.next(); id !== NONE; id = visited.next()) {
      if (watcher.isDone?.()) return false;
      if (pacer.isDue && !(await pacer.rest())) return false;
      this.latest = id;
      this.expanded++;
      visited.read(id, state);
      successors.count = 0;
      const ignoresOrder = watcher.ignoresOrder?.() ?? false;
      const isPartlyExpanded =
        ignoresOrder &&
        (space.forEachIndependentEdge(state, follow) || (isEager && space.forEachEdgeOfEager(state, follow)));
      passive?.noteExpansion(id, isPartlyExpanded);
      if (!isPartlyExpanded) {
        while (space.folding && !pacer.attempt(prepare)) if (!(await pacer.rest())) return false;
        if (passive && ignoresOrder) passive.forEachEdge(state, id, follow);
        else space.forEachEdge(state, follow);
      }
      this.visit(successors, watcher);
      const work = watcher.onExpand?.(state, id);
      if (work instanceof Promise) await work;
    }
    return true;
  }

  private visit({ edges, actors, states, ids, count }: Successors, watcher: Watcher): void {
    this.visited.add(states, count, this.latest, ids);
    for (let at = 0; at < count; at++) {
      const edge = edges[at];
      if (edge.visible || edge.cost !== NONE) watcher.onEdge?.(edge, actors[at], this.latest, states[at]);
      if (edge.visible && ids[at] !== NONE) watcher.onState?.(states[at], ids[at]);
    }
  }

  stateOf(id: number): State {
    const state = new Int32Array(this.space.width);
    this.visited.read(id, state);
    return state;
  }

  /** The ids from the first state to this one. */
  ancestry(id: number): number[] {
    const ids: number[] = [];
    for (let at = id; at !== NONE; at = this.visited.parentOf(at)) ids.push(at);
    return ids.reverse();
  }

  /** The edge from a state's parent. It is found again, since storing it would cost a word in every state. */
  hopInto(id: number): Hop {
    const parent = this.stateOf(this.visited.parentOf(id));
    const target = this.stateOf(id);
    const next = new Int32Array(this.space.width);
    let hop: Hop | undefined;
    this.space.forEachEdge(parent, (edge, actor) => {
      if (hop || edge.to !== target[actor]) return;
      this.space.apply(parent, edge, actor, next);
      if (areEqual(next, target)) hop = { edge, actor };
    });
    if (!hop) throw new Error('a state does not follow from its parent');
    return hop;
  }
}

/** The states that follow one, gathered so that they can be looked up together. The lists are used again. */
class Successors {
  count = 0;
  readonly edges: Edge[] = [];
  readonly actors: number[] = [];
  readonly states: State[] = [];
  readonly ids: number[] = [];

  constructor(
    private readonly space: Space,
    private readonly from: State,
  ) {}

  add(edge: Edge, actor: number): void {
    const { space, from, states, count } = this;
    if (count === states.length) states.push(new Int32Array(space.width));
    space.apply(from, edge, actor, states[count]);
    if (!edge.visible && edge.to === from[actor] && areEqual(from, states[count])) return;
    this.edges[count] = edge;
    this.actors[count] = actor;
    this.count++;
  }
}

function areEqual(a: State, b: State): boolean {
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}
