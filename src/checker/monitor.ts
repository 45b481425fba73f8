import { type Edge, NONE } from '../engine/edge.js';
import { quietClosure } from '../engine/quiet-closure.js';
import type { Hop } from '../engine/search.js';
import type { State } from '../engine/space.js';
import { Interner } from '../engine/store/interner.js';
import { MISSING, PairTable } from '../engine/store/pair-table.js';
import { TupleStore } from '../engine/store/tuple-store.js';
import type { Exploration } from './exploration.js';
import type { Property, Types } from './protocol.js';
import { isWitness } from './verdicts.js';

/** A state of the reduced search, or a step out of one. It counts only once real steps are found for it. */
export interface AbstractWitness {
  readonly id: number;
  readonly hop?: Hop;
  /** For an outcome: the state has it only once its passive nodes have taken quiet steps to these. */
  readonly becomes?: State;
}

/** How many abstract witnesses are kept of each thing, in case the first ones are spurious. */
export interface Reserve {
  readonly property: number;
  readonly outcome: number;
}

/** What is worked out once for each edge that the search takes. */
interface Taken<T extends Types> {
  readonly change: T['change'] | undefined;
  /** The properties of steps that are about this one. */
  readonly concerns: readonly Property<T>[];
  readonly milestone: string | undefined;
}

/** Watches a search, and notes where it met each property's witness, each milestone and each outcome. */
export class Monitor<T extends Types> {
  readonly ofProperties = new Map<Property<T>, AbstractWitness[]>();
  readonly ofMilestones = new Map<string, AbstractWitness[]>();
  private readonly ofOutcomes: AbstractWitness[][] = [];
  private readonly outcomes: TupleStore;
  private readonly parts = new Interner<string>((part) => part);
  private readonly partOfNode: number[] = [];
  private readonly hidden: (readonly number[])[] = [];
  private readonly hiddenByInbox = new PairTable();
  private readonly worlds: TupleStore | null;
  private readonly scratch: Int32Array;
  private readonly taken: (Taken<T> | undefined)[] = [];
  private readonly reserve: Reserve;
  private ofStates: readonly Property<T>[];

  constructor(
    private readonly exploration: Exploration<T>,
    private readonly properties: readonly Property<T>[],
    reserve?: Reserve,
  ) {
    const { size } = exploration.space;
    const { abstraction, subsume } = exploration.system.uses ?? {};
    this.outcomes = new TupleStore(size);
    // An abstract node is little more than its view, so a search that subsumes seldom reports a world twice.
    this.worlds = abstraction && subsume ? null : new TupleStore(size + 1);
    this.scratch = new Int32Array(size + 1);
    this.reserve = reserve ?? (abstraction ? { property: 20, outcome: 4 } : { property: 1, outcome: 1 });
    this.ofStates = properties.filter(({ when }) => !when);
  }

  onState(state: State, id: number): void {
    if (!this.isNewWorld(state)) return;
    this.noteOutcome(state, id, false);
    if (this.ofStates.length === 0) return;
    const world = this.exploration.worldOf(state);
    for (const property of this.ofStates) {
      if (!isWitness(property, world)) continue;
      const variant = property.variantIn?.(world);
      if (variant) {
        if (this.ofProperties.has(variant) || !this.wasWitnessedBefore(property, id))
          this.note(this.ofProperties, variant, { id });
      } else if (!this.note(this.ofProperties, property, { id }))
        this.ofStates = this.ofStates.filter((other) => other !== property);
    }
  }

  /** An outcome may show a part of a passive node that the search hides, so each value of that is noted here. */
  onExpand(state: State, id: number, from = 0): void {
    const { system, space, tables } = this.exploration;
    const { passive } = system.model;
    for (let at = from; passive && at < passive.length; at++) {
      const index = passive[at];
      const node = state[index];
      if (tables.representatives[node] !== undefined) continue;
      for (const other of this.hiddenBehind(node, state[space.inboxesAt + index])) {
        state[index] = other;
        this.noteOutcome(state, id, true);
        this.onExpand(state, id, at + 1);
      }
      state[index] = node;
    }
  }

  onEdge(edge: Edge, actor: number, from: number, next: State): void {
    const { change, concerns, milestone } = this.taken[edge.id] ?? this.take(edge);
    for (const property of concerns) {
      if (this.ofProperties.get(property)?.length === this.reserve.property) continue;
      const world = this.exploration.worldOf(next);
      if (isWitness(property, world, change))
        this.note(this.ofProperties, property.variantIn?.(world) ?? property, {
          id: from,
          hop: { edge, actor },
        });
    }
    if (milestone) this.note(this.ofMilestones, milestone, { id: from, hop: { edge, actor } });
  }

  *eachOutcome(): Generator<[string, readonly AbstractWitness[]]> {
    const parts = new Int32Array(this.outcomes.width);
    for (const [outcome, witnesses] of this.ofOutcomes.entries()) {
      this.outcomes.rows.read(outcome, parts);
      yield [Array.from(parts, (part) => this.parts.values[part]).join(' '), witnesses];
    }
  }

  /** Every step that was possible. An edge is worked out as soon as its node has it, even past its budget or its guard. */
  labels(): T['label'][] {
    const { edges } = this.exploration.space.machine;
    return edges
      .filter(({ id, cost, step }) => (cost === NONE && !step.guard) || this.taken[id])
      .map(({ step }) => step.label);
  }

  /** The names of the properties of steps whose `when` was true of some step. */
  concerned(): string[] {
    return [...new Set(this.taken.flatMap((taken) => taken?.concerns ?? []))].map(({ name }) => name);
  }

  /** Equal for the nodes that an outcome cannot tell apart. */
  partOf(node: number): number {
    const { exploration } = this;
    this.partOfNode[node] ??= this.parts.intern(exploration.system.outcomeOf(exploration.nodeOf(node)));
    return this.partOfNode[node];
  }

  private take(edge: Edge): Taken<T> {
    const change = this.exploration.changeOf(edge);
    const taken = {
      change,
      milestone: change ? this.exploration.system.milestoneOf?.(change) : undefined,
      concerns: this.properties.filter((property) => change && property.when?.(change)),
    };
    while (this.taken.length < edge.id) this.taken.push(undefined);
    this.taken[edge.id] = taken;
    return taken;
  }

  /** What happens once a property is violated is no reason for the violation, and so makes no new variant. */
  private wasWitnessedBefore(property: Property<T>, id: number): boolean {
    const { exploration } = this;
    const parent = exploration.search.visited.parentOf(id);
    return parent !== NONE && isWitness(property, exploration.worldOf(exploration.search.stateOf(parent)));
  }

  /** False once there are enough. */
  private note<Key>(all: Map<Key, AbstractWitness[]>, key: Key, witness: AbstractWitness): boolean {
    const witnesses = all.get(key) ?? [];
    if (witnesses.length < this.reserve.property) all.set(key, [...witnesses, witness]);
    return witnesses.length + 1 < this.reserve.property;
  }

  private isNewWorld(state: State): boolean {
    const { worlds, scratch } = this;
    if (!worlds) return true;
    const { size, historyAt } = this.exploration.space;
    for (let index = 0; index < size; index++) scratch[index] = this.exploration.tables.views[state[index]];
    scratch[size] = state[historyAt];
    return worlds.size === worlds.intern(scratch);
  }

  private noteOutcome(state: State, id: number, isHidden: boolean): void {
    const { scratch } = this;
    for (let index = 0; index < this.outcomes.width; index++) scratch[index] = this.partOf(state[index]);
    const outcome = this.outcomes.intern(scratch);
    this.ofOutcomes[outcome] ??= [];
    if (this.ofOutcomes[outcome].length < this.reserve.outcome)
      this.ofOutcomes[outcome].push({ id, ...(isHidden && { becomes: state.slice() }) });
  }

  /** One node for each part of an outcome that this node shows, or can quietly come to show. */
  private hiddenBehind(node: number, inbox: number): readonly number[] {
    const known = this.hiddenByInbox.get(node, inbox);
    if (known !== MISSING) return this.hidden[known];
    const closure = [...quietClosure(this.exploration.space.machine, node, inbox).keys()];
    const byPart = new Map(closure.map((other) => [this.partOf(other), other]));
    return this.hidden[this.hiddenByInbox.set(node, inbox, this.hidden.push([...byPart.values()]) - 1)];
  }
}
