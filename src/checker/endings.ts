// Checks the `eventually` properties. A fair run ends where no task is enabled, or goes round a cycle for ever,
// or goes on through new states for ever. In the last case the search never finishes, so nothing holds.
import type { Edge } from '../engine/edge.js';
import { type Arc, fairCycle, forEachComponent, type TaskGraph } from '../engine/fair-cycles.js';
import type { Pacer } from '../engine/pacer.js';
import type { Hop } from '../engine/search.js';
import type { State } from '../engine/space.js';
import { AllStates } from '../engine/visited.js';
import type { Exploration } from './exploration.js';
import type { Property, Types, Witness } from './protocol.js';

/** How often a loop that never repeats a state must repeat its shape, before it counts as endless. */
export const PASSES = 100;
/** The search's latest path is tested for such a loop whenever the number of states has grown by this factor. */
const GROWTH = 1.1;

export class Endings<T extends Types> {
  readonly witnesses = new Map<Property<T>, Omit<Witness<T>, 'start'>>();
  /** A witness has shown that there is no end to the states. */
  isEndless = false;
  private readonly visited: AllStates;
  private nextPathAt = 1;

  constructor(
    private readonly exploration: Exploration<T>,
    private readonly properties: readonly Property<T>[],
  ) {
    const { search, system } = exploration;
    if (system.uses || !system.taskOf || !(search.visited instanceof AllStates))
      throw new Error('an eventually property needs tasks, and a search with no reductions');
    this.visited = search.visited;
  }

  onExpand(state: State, id: number): void {
    if (this.witnesses.size < this.properties.length && this.isAtRest(state))
      for (const property of this.failingIn([state]))
        this.witnesses.set(property, { actions: this.actionsOf(this.pathTo(id)) });
    if (id < this.nextPathAt) return;
    this.nextPathAt = id * GROWTH;
    this.findGrowingLoop(id);
  }

  /** For a search that has finished. False if the pacer stopped it. */
  async findCycles(pacer: Pacer): Promise<boolean> {
    if (this.witnesses.size === this.properties.length) return true;
    const { search } = this.exploration;
    const graph = this.graph();
    const nearest = new Map<Property<T>, Arc<string>[]>();
    const isFinished = await forEachComponent(graph, pacer, (component) => {
      const members = new Set(component);
      for (const id of component.sort((a, b) => a - b)) {
        const wanting = this.failingIn([search.stateOf(id)]).filter(
          (property) => id < (nearest.get(property)?.[0].from ?? graph.size),
        );
        if (wanting.length === 0) continue;
        const cycle = fairCycle(graph, members, id);
        if (!cycle) return;
        for (const property of wanting) nearest.set(property, cycle);
      }
    });
    for (const [property, cycle] of nearest) {
      const path = this.pathTo(cycle[0].from);
      const actions = this.actionsOf([...path, ...cycle.map((arc) => this.hopOf(arc))]);
      this.witnesses.set(property, { actions, loop: path.length });
    }
    return isFinished;
  }

  private graph(): TaskGraph<string> {
    const { visited } = this;
    const { space } = this.exploration;
    const [state, next] = [new Int32Array(space.width), new Int32Array(space.width)];
    return {
      size: visited.size,
      forEachArc: (id, visit) => {
        visited.read(id, state);
        space.forEachEdge(state, (edge, actor) => {
          const task = this.taskOf(edge);
          if (task === undefined) return;
          space.apply(state, edge, actor, next);
          visit(visited.idOf(next), task);
        });
      },
    };
  }

  /** Tests the steps between any two states on the path to this one that have the same shape. */
  private findGrowingLoop(id: number): void {
    const { search, system } = this.exploration;
    if (!system.shapeOf) return;
    const states = search.ancestry(id).map((at) => search.stateOf(at));
    const shapes = states.map((state) => this.shapeOf(state));
    let path: Hop[] | undefined;
    for (const [end, shape] of shapes.entries()) {
      const loop = shapes.slice(0, end).lastIndexOf(shape);
      if (loop < 0) continue;
      path ??= this.pathTo(id);
      for (const property of this.failingInEachPass(states[loop], path.slice(loop, end))) {
        this.witnesses.set(property, { actions: this.actionsOf(path.slice(0, end)), loop, grows: true });
        this.isEndless = true;
      }
    }
  }

  /** None, unless every pass can be taken, is fair and ends in the first shape. */
  private failingInEachPass(first: State, loop: readonly Hop[]): Property<T>[] {
    const { space, system } = this.exploration;
    const actions = this.actionsOf(loop);
    const taken = loop.map(({ edge }) => this.taskOf(edge));
    let failing = taken.includes(undefined) ? [] : [...this.properties];
    let state = first;
    for (let pass = 0; pass < PASSES && failing.length > 0; pass++) {
      let ignored = this.hopsFrom(state).flatMap(({ edge }) => this.taskOf(edge) ?? []);
      const states: State[] = [];
      for (const action of actions) {
        const hops = this.hopsFrom(state);
        const hop = hops.find(({ edge }) => system.sameAction(system.actionOf(edge.step.label), action));
        if (!hop) return [];
        ignored = ignored.filter(
          (task) => !taken.includes(task) && hops.some(({ edge }) => this.taskOf(edge) === task),
        );
        states.push(state);
        state = state.slice();
        space.apply(states[states.length - 1], hop.edge, hop.actor, state);
      }
      if (ignored.length > 0 || this.shapeOf(state) !== this.shapeOf(first)) return [];
      failing = this.failingIn(states).filter((property) => failing.includes(property));
    }
    return failing;
  }

  /** The properties that have no witness yet, and are false in one of these states. */
  private failingIn(states: readonly State[]): Property<T>[] {
    const worlds = states.map((state) => this.exploration.worldOf(state));
    return this.properties.filter(
      (property) => !this.witnesses.has(property) && worlds.some((world) => !property.test(world)),
    );
  }

  private isAtRest(state: State): boolean {
    const { space } = this.exploration;
    let hasTask = false;
    const note = (edge: Edge): void => {
      hasTask ||= this.taskOf(edge) !== undefined;
    };
    for (let actor = 0; actor < space.size && !hasTask; actor++) space.forEachEdgeOf(actor, state, note);
    return !hasTask;
  }

  private hopsFrom(state: State): Hop[] {
    const hops: Hop[] = [];
    this.exploration.space.forEachEdge(state, (edge, actor) => hops.push({ edge, actor }));
    return hops;
  }

  private hopOf({ from, to, task }: Arc<string>): Hop {
    const { search, space } = this.exploration;
    const [state, next] = [search.stateOf(from), search.stateOf(from)];
    return this.hopsFrom(state).find(({ edge, actor }) => {
      space.apply(state, edge, actor, next);
      return this.taskOf(edge) === task && this.visited.idOf(next) === to;
    }) as Hop;
  }

  /** It is a shortest one, since the search is breadth first. */
  private pathTo(id: number): Hop[] {
    const { search } = this.exploration;
    return search
      .ancestry(id)
      .slice(1)
      .map((at) => search.hopInto(at));
  }

  private actionsOf(hops: readonly Hop[]): T['action'][] {
    return hops.map(({ edge }) => this.exploration.system.actionOf(edge.step.label));
  }

  private taskOf({ step }: Edge): string | undefined {
    return this.exploration.system.taskOf?.(step.label);
  }

  private shapeOf(state: State): string | undefined {
    return this.exploration.system.shapeOf?.(this.exploration.nodesOf(state));
  }
}
