import { type Edge, NONE } from '../engine/edge.js';
import { Machine } from '../engine/machine.js';
import type { AnyModel } from '../engine/model.js';
import { Search } from '../engine/search.js';
import { type Goal, shrink } from '../engine/shrink-path.js';
import { Space, type State } from '../engine/space.js';
import { Tables } from '../engine/tables.js';
import { stepsTo, type Unfolded, Unfolding } from '../engine/unfolding.js';
import type { System, Types } from './protocol.js';

/** The engine set up for one start state, and the way back from its numbers to the protocol's values. */
export class Exploration<T extends Types> {
  readonly tables: Tables;
  /** The protocol's own model. `space.machine` is this too, unless an abstraction is searched. */
  readonly real: Machine;
  readonly space: Space;
  readonly search: Search;
  readonly unfolding: Unfolding;
  /** With no reductions. */
  readonly plain: Space;

  /** `poll` is called during long computations, and may pause one. */
  constructor(
    readonly system: System<T>,
    poll: () => void,
  ) {
    const { model, network, nodes, history, mail, budgets, uses = {} } = system;
    const { fold, replies, subsume = false, poolsMail, abstraction } = uses;
    const tables = new Tables(model as AnyModel, network);
    const shape = { size: nodes.length, budgets };
    this.tables = tables;
    this.real = new Machine(model as AnyModel, tables);
    this.plain = new Space(this.real, shape);
    const machine = abstraction ? new Machine(abstraction.model as AnyModel, tables) : this.real;
    this.space = new Space(machine, { ...shape, fold, replies, prune: uses.prunerOf?.(tables), poll });

    const reduced = { nodes: abstraction ? nodes.map(abstraction.of) : nodes, history, mail };
    const hint = (edge: Edge, message: number): boolean =>
      abstraction?.isLikelyNeeded(tables.messages.values[message], this.nodeOf(edge.to)) ?? false;
    this.search = new Search(this.space, this.space.begin(reduced), subsume, poolsMail);
    this.unfolding = new Unfolding(this.search, this.plain, system, hint, reduced);
  }

  nodeOf(node: number): T['node'] {
    return this.tables.nodes.values[node];
  }

  nodesOf(state: State): T['node'][] {
    return this.system.nodes.map((_, index) => this.nodeOf(state[index]));
  }

  worldOf(state: State): T['world'] {
    return this.system.worldOf(
      this.nodesOf(state),
      this.tables.histories.values[state[this.space.historyAt]],
    );
  }

  /** Undefined for a step that no property sees. */
  changeOf(edge: Edge): T['change'] | undefined {
    if (!edge.visible) return undefined;
    const actors = edge.partnerFrom === NONE ? [edge.from] : [edge.from, edge.partnerFrom];
    return this.system.changeOf(
      actors.map((node) => this.nodeOf(node)),
      edge.step.label,
    );
  }

  /** The real steps to an unfolded state, without those that the goal does not need. */
  shortPathTo(end: Unfolded, isMet: Goal['isMet']): T['action'][] {
    const { system, plain } = this;
    const actionOf = (edge: Edge): T['action'] => system.actionOf(edge.step.label);
    const sameInput = (a: Edge, b: Edge): boolean => system.sameAction(actionOf(a), actionOf(b));
    return shrink(plain, plain.begin(system), stepsTo(end), { sameInput, isMet }).map(({ edge }) =>
      actionOf(edge),
    );
  }
}
