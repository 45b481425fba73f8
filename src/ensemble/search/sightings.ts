import { type Branch, branchesOf } from '../../../spec/cluster/branches.js';
import { type Change, isWitness, type Property } from '../../../spec/properties/property.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { type Edge, NONE } from '../../engine/edge.js';
import { quietClosure } from '../../engine/quiet-closure.js';
import type { Hop } from '../../engine/search.js';
import type { State } from '../../engine/space.js';
import { Interner } from '../../engine/store/interner.js';
import { MISSING, PairTable } from '../../engine/store/pair-table.js';
import { TupleStore } from '../../engine/store/tuple-store.js';
import { labelOf } from '../model/spec-model.js';
import type { EnsembleSearch } from '../reductions/ensemble-search.js';
import { winIn } from './leader-traces.js';
import { outcomePart } from './outcomes.js';

/** A state of the search, or a step out of one. */
export interface Sighting {
  readonly id: number;
  readonly hop?: Hop;
  /** For an outcome: the state has it only once its observers have taken quiet steps to these nodes. */
  readonly becomes?: State;
}

/** A guessed sighting may have no real steps behind it, so a few more are kept in reserve. */
const RESERVE = { property: 20, outcome: 4 };

interface Taken {
  readonly change: Change | undefined;
  /** The properties of steps that are about this one. */
  readonly concerns: readonly Property[];
  readonly win: string | undefined;
}

/** Watches a search, and notes where it met each witness of a property, each outcome and each leader. */
export class Sightings {
  readonly ofProperties = new Map<Property, Sighting[]>();
  readonly ofEstablished = new Map<ServerId, Sighting[]>();
  /** The steps that elect or establish a leader, by the name of their witness. */
  readonly ofWins = new Map<string, Sighting[]>();
  private readonly ofOutcomes: Sighting[][] = [];
  private readonly outcomes: TupleStore;
  private readonly parts = new Interner<string>((part) => part);
  private readonly partOfNode: number[] = [];
  private readonly hidden: (readonly number[])[] = [];
  private readonly hiddenByInbox = new PairTable();
  private readonly worlds: TupleStore | null;
  private readonly scratch: Int32Array;
  private readonly taken: (Taken | undefined)[] = [];
  private readonly reserve: typeof RESERVE;
  private ofStates: readonly Property[];

  constructor(
    private readonly ensemble: EnsembleSearch,
    private readonly properties: readonly Property[],
    reserve?: typeof RESERVE,
  ) {
    const { size } = ensemble.space;
    const guesses = ensemble.reductions.has('tallies');
    this.outcomes = new TupleStore(size);
    // Without tallies a server is its view, and a search that subsumes reports each world once.
    this.worlds = guesses && ensemble.reductions.has('subsume') ? null : new TupleStore(size + 1);
    this.scratch = new Int32Array(size + 1);
    this.reserve = reserve ?? (guesses ? RESERVE : { property: 1, outcome: 1 });
    this.ofStates = properties.filter(({ when }) => !when);
  }

  onState(state: State, id: number): void {
    if (!this.isNewWorld(state)) return;
    this.noteOutcome(state, { id });
    if (this.ofStates.length === 0) return;
    const world = this.ensemble.worldOf(state);
    for (const property of this.ofStates) {
      if (isWitness(property, world) && !this.note(this.ofProperties, property, { id }))
        this.ofStates = this.ofStates.filter((other) => other !== property);
    }
  }

  /** Notes the outcomes that differ from this state's only in the hidden proposals of observers. */
  onExpand(state: State, id: number, from = 0): void {
    const { tuning, space, tables } = this.ensemble;
    const observers = tuning.passive ?? [];
    for (let at = from; at < observers.length; at++) {
      const index = observers[at];
      const node = state[index];
      if (tables.representatives[node] !== undefined) continue;
      for (const other of this.hiddenBehind(node, state[space.inboxesAt + index])) {
        state[index] = other;
        this.noteOutcome(state, { id, becomes: state });
        this.onExpand(state, id, at + 1);
      }
      state[index] = node;
    }
  }

  onEdge(edge: Edge, actor: number, from: number, next: State): void {
    const { change, concerns, win } = this.taken[edge.id] ?? this.take(edge);
    for (const property of concerns) {
      if (this.ofProperties.get(property)?.length === this.reserve.property) continue;
      if (isWitness(property, this.ensemble.worldOf(next), change))
        this.note(this.ofProperties, property, { id: from, hop: { edge, actor } });
    }
    if (win) this.note(this.ofWins, win, { id: from, hop: { edge, actor } });
    if (edge.historic && change?.event.kind === 'established')
      this.note(this.ofEstablished, change.after[change.after.length - 1].id, {
        id: from,
        hop: { edge, actor },
      });
  }

  *eachOutcome(): Generator<[string, readonly Sighting[]]> {
    const parts = new Int32Array(this.outcomes.width);
    for (const [outcome, sightings] of this.ofOutcomes.entries()) {
      this.outcomes.rows.read(outcome, parts);
      yield [Array.from(parts, (part) => this.parts.values[part]).join(' '), sightings];
    }
  }

  /** An edge is worked out as soon as its server can take it, but one with a cost may be past its budget. */
  branches(): Branch[] {
    const reached = new Set<Branch>();
    for (const edge of this.ensemble.space.machine.edges) {
      if (edge.cost !== NONE && !this.taken[edge.id]) continue;
      for (const branch of branchesOf(labelOf(edge).step.event)) reached.add(branch);
    }
    return [...reached];
  }

  /** The names of the properties of steps whose `when` was true of some step. */
  concerned(): string[] {
    return [...new Set(this.taken.flatMap((taken) => taken?.concerns ?? []))].map(({ name }) => name);
  }

  private take(edge: Edge): Taken {
    const change = this.ensemble.changeOf(edge);
    const taken = {
      change,
      win: change && winIn(change),
      concerns: this.properties.filter((property) => change && property.when?.(change)),
    };
    while (this.taken.length < edge.id) this.taken.push(undefined);
    this.taken[edge.id] = taken;
    return taken;
  }

  /** False once there are enough. */
  private note<Key>(all: Map<Key, Sighting[]>, key: Key, sighting: Sighting): boolean {
    const sightings = all.get(key) ?? [];
    if (sightings.length < this.reserve.property) all.set(key, [...sightings, sighting]);
    return sightings.length + 1 < this.reserve.property;
  }

  private isNewWorld(state: State): boolean {
    const { worlds, scratch } = this;
    if (!worlds) return true;
    const { size, historyAt } = this.ensemble.space;
    for (let index = 0; index < size; index++) scratch[index] = this.ensemble.tables.views[state[index]];
    scratch[size] = state[historyAt];
    return worlds.size === worlds.intern(scratch);
  }

  /** Equal for the nodes that an outcome cannot tell apart. */
  partOf(node: number): number {
    this.partOfNode[node] ??= this.parts.intern(outcomePart(this.ensemble.serverOf(node).view));
    return this.partOfNode[node];
  }

  private noteOutcome(state: State, { id, becomes }: Sighting): void {
    const { scratch } = this;
    for (let index = 0; index < this.outcomes.width; index++) scratch[index] = this.partOf(state[index]);
    const outcome = this.outcomes.intern(scratch);
    this.ofOutcomes[outcome] ??= [];
    if (this.ofOutcomes[outcome].length < this.reserve.outcome)
      this.ofOutcomes[outcome].push({ id, becomes: becomes?.slice() });
  }

  /** One node for each other proposal that a LOOKING observer can take from this inbox. */
  private hiddenBehind(node: number, inbox: number): readonly number[] {
    const known = this.hiddenByInbox.get(node, inbox);
    if (known !== MISSING) return this.hidden[known];
    const closure = [...quietClosure(this.ensemble.space.machine, node, inbox).keys()];
    const byPart = new Map(closure.map((other) => [this.partOf(other), other]));
    byPart.delete(this.partOf(node));
    return this.hidden[this.hiddenByInbox.set(node, inbox, this.hidden.push([...byPart.values()]) - 1)];
  }
}
