import type { Action } from '../../../spec/cluster/action.js';
import { branchesOf } from '../../../spec/cluster/branches.js';
import { begin, rankOrder, type Start } from '../../../spec/cluster/start.js';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import { isWitness, type Property } from '../../../spec/properties/property.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import type { Notification } from '../../../spec/server/vote.js';
import type { Stop } from '../../documents/report-schema.js';
import { Pacer } from '../../engine/pacer.js';
import type { State } from '../../engine/space.js';
import type { Unfolded } from '../../engine/unfolding.js';
import { ownSchedulesOf } from '../job/calm-schedules.js';
import type { Reduction } from '../job/job.js';
import { type Plan, watchedBy } from '../job/plan.js';
import { labelOf } from '../model/spec-model.js';
import { Recovery } from '../recovery/recovery.js';
import { EnsembleSearch } from '../reductions/ensemble-search.js';
import { isOrderStrict } from '../reductions/strict-order.js';
import { validReductions } from '../reductions/valid-reductions.js';
import {
  addAll,
  type Counts,
  countsOf,
  type Findings,
  noFindings,
  progressOf,
  type Witness,
} from './findings.js';
import { winProperty } from './leader-traces.js';
import { leadersIn } from './outcomes.js';
import { type Sighting, Sightings } from './sightings.js';
import { calmRunOf, stepsOf } from './witness-trace.js';

/** How a search hears from the outside, and is heard. */
export interface Control {
  /** Asked every few hundredths of a second, with the counts of the search that is running. */
  stopReason(counts: Counts): Stop | null;
  readonly maxStates: number;
  /** Told of a property as soon as real steps show it. */
  onWitness?(name: string): void;
}

export interface Retreat {
  readonly from: Reduction;
  readonly why: string;
}

/** Doubts about guessed tallies that find no real ones behind them, before the guessing is given up. */
const MAX_IDLE_DOUBTS = 200;

/** A long search looks for real steps this often, so that it can give a verdict before it ends. */
const CONFIRM_EVERY = 50_000;

/** One search from one start state, with one set of reductions. */
export class StartSearch {
  /** A reduction that has turned out not to fit, so that the search must be run again without it. */
  retreat: Retreat | null = null;
  private readonly findings = noFindings();
  private readonly pacer = new Pacer(() => this.shouldStop());
  private readonly ensemble: EnsembleSearch;
  private readonly sightings: Sightings;
  /** One for each calm schedule. */
  private readonly recoveries: readonly Recovery[];
  private expanded = 0;
  private idleDoubts = 0;

  constructor(
    private readonly plan: Plan,
    private readonly start: Start,
    private readonly control: Control,
  ) {
    this.ensemble = new EnsembleSearch(
      start,
      plan.ruleSet,
      plan.budgets,
      validReductions(plan),
      this.pacer.poll,
    );
    this.sightings = new Sightings(this.ensemble, watchedBy(plan));
    const { ids } = this.ensemble.setup;
    const byRank = rankOrder(start);
    const orders = ownSchedulesOf(plan).map((schedule) =>
      schedule === 'id' || sameValue(byRank, ids) ? ids : byRank,
    );
    this.recoveries = [...new Set(orders)].map((order) => new Recovery(this.ensemble, order));
  }

  async run(): Promise<Findings> {
    const { ensemble, sightings, findings, plan } = this;
    const bestLoses = plan.properties.find(({ name }) => name === 'best-loses');
    await ensemble.search.run(
      {
        onState: (state, id) => sightings.onState(state, id),
        onEdge: (edge, actor, from, next) => sightings.onEdge(edge, actor, from, next),
        onExpand: (state, id) => {
          sightings.onExpand(state, id);
          for (const recovery of this.recoveries) this.checkRecovery(recovery, state, id);
          if (++this.expanded % CONFIRM_EVERY === 0) this.confirmProperties(false);
        },
        // Only `best-loses` can lose its example when a learner is hurried.
        ignoresOrder: () =>
          ensemble.reductions.has('handshake-order') && (!bestLoses || sightings.ofProperties.has(bestLoses)),
        isDone: () => this.isDone(),
      },
      this.pacer,
    );
    if (ensemble.reductions.has('strict-order') && !this.isOrderStrict())
      this.retreat = { from: 'strict-order', why: 'the vote order is not strict' };
    await this.confirmSightings();
    if (this.idleDoubts > 0 && !findings.witnesses.has(RECOVERS.name))
      this.disown('tallies', 'a failure to recover');
    addAll(findings.concerned, sightings.concerned());
    const prefix = begin(this.start, plan.ruleSet.rules).transitions;
    addAll(findings.branches, [
      ...sightings.branches(),
      ...prefix.flatMap(({ step }) => branchesOf(step.event)),
    ]);
    addAll(
      findings.used,
      [...ensemble.reductions].filter((reduction) => reduction !== 'grouping'),
    );
    return { ...findings, ...countsOf(this.ensemble.search), startStates: 1, searches: 1 };
  }

  private isOrderStrict(): boolean {
    const { tables, setup } = this.ensemble;
    for (const message of this.recoveries.flatMap(({ messages }) => messages)) tables.message(message);
    return isOrderStrict(tables.messages.values as Notification[], setup.context);
  }

  private disown(from: Reduction, what: string): void {
    this.retreat ??= { from, why: `no real steps were found for ${what}` };
  }

  private shouldStop(): boolean {
    this.findings.stoppedBy ??= this.control.stopReason(progressOf(this.ensemble.search));
    return this.findings.stoppedBy !== null;
  }

  private isDone(): boolean {
    const { findings, plan } = this;
    if (this.ensemble.search.visited.size > this.control.maxStates) findings.stoppedBy ??= 'max-states';
    if (plan.job.stopAtViolation) {
      const sighted = [...this.sightings.ofProperties.keys()].some(({ kind }) => kind === 'always');
      if (sighted || findings.witnesses.has(RECOVERS.name)) findings.stoppedBy ??= 'violation';
    }
    return findings.stoppedBy !== null || this.idleDoubts > MAX_IDLE_DOUBTS;
  }

  private checkRecovery(recovery: Recovery, state: State, id: number): void {
    const { ensemble, findings } = this;
    const isById = recovery.calmOrder === ensemble.setup.ids;
    // After a fault the zxids at the start say little. The schedule by rank only has to find what it would
    // in a job with no faults, so that allowing faults never hides a violation.
    if (findings.witnesses.has(RECOVERS.name) || (!isById && state[ensemble.space.spentAt] !== 0)) return;
    const doubt = recovery.doubt(state);
    if (!doubt) return;
    this.pacer.noteSlowWork();
    const suspect = recovery.suspect(id, doubt.survivors);
    const byId = suspect && { start: this.start, ...suspect };
    // A scenario's `settle` goes by id, so a failure that it shows too is easier to work with.
    const candidates = byId ? [byId, ...(isById ? [] : [{ ...byId, calmOrder: recovery.calmOrder }])] : [];
    const witness = candidates.find((one) =>
      ['stuck', 'cycle'].includes(calmRunOf(one, this.plan.ruleSet).calm.end),
    );
    if (witness) this.keep(RECOVERS.name, witness);
    else if (!suspect && ensemble.reductions.has('tallies')) this.idleDoubts++;
    else findings.recoveryIsOpen = true;
  }

  private keep(name: string, witness: Witness): void {
    this.findings.witnesses.set(name, witness);
    this.control.onWitness?.(name);
  }

  /** Until the search has ended, a later sighting may still have the real steps that an earlier one lacks. */
  private confirmProperties(isLastChance: boolean): void {
    for (const [property, candidates] of this.sightings.ofProperties) {
      // A calm run that fails is kept, so that a refused boot, which today's releases have, does not hide it.
      if (this.findings.witnesses.has(property.name)) continue;
      const end = isLastChance ? this.confirm(candidates, property.name) : this.unfold(candidates);
      const witness = end && { start: this.start, actions: this.stepsShowing(property, end) };
      if (witness && this.isReal(property, witness)) this.keep(property.name, witness);
    }
  }

  private async confirmSightings(): Promise<void> {
    const { sightings, findings, pacer } = this;
    this.confirmProperties(true);
    for (const [leader, candidates] of sightings.ofEstablished)
      if (this.confirm(candidates, `establishing ${leader}`)) findings.established.add(leader);
    // No verdict rests on these runs, so one that is not found is no reason to search again.
    for (const [name, candidates] of sightings.ofWins) {
      const end = this.unfold(candidates);
      if (end)
        findings.witnesses.set(name, {
          start: this.start,
          actions: this.stepsShowing(winProperty(name), end),
        });
    }

    const leaders = new Set<number>();
    for (const [outcome, candidates] of sightings.eachOutcome()) {
      if (findings.stoppedBy === null && pacer.isDue) await pacer.rest();
      // A search that was stopped should end soon, so then only what names a new leader is worth the time.
      const isExact = !this.ensemble.reductions.has('tallies');
      if (!isExact && findings.stoppedBy !== null && leadersIn(outcome).every((id) => leaders.has(id)))
        continue;
      if (!isExact && !this.confirm(candidates, `the outcome ${outcome}`)) continue;
      findings.outcomes.add(outcome);
      addAll(leaders, leadersIn(outcome));
    }
  }

  private confirm(candidates: readonly Sighting[], what: string): Unfolded | null {
    const end = this.unfold(candidates);
    if (end) return end;
    if (!this.ensemble.reductions.has('tallies')) throw new Error(`no real steps lead to ${what}`);
    this.disown('tallies', what);
    return null;
  }

  private unfold(candidates: readonly Sighting[]): Unfolded | null {
    const { unfolding } = this.ensemble;
    for (const { id, hop, becomes } of candidates) {
      const reached = unfolding.reach(id);
      const end = reached && hop ? unfolding.follow(reached, hop) : reached;
      if (end && (!becomes || this.canBecome(end.state, becomes))) return end;
    }
    return null;
  }

  private canBecome(state: State, nodes: State): boolean {
    const { ensemble, sightings } = this;
    return (ensemble.tuning.passive ?? []).every((index) =>
      ensemble.unfolding.quietlyBecome(
        state,
        index,
        (node) => sightings.partOf(node) === sightings.partOf(nodes[index]),
      ),
    );
  }

  private isReal(property: Property, witness: Witness): boolean {
    const mayBeWrong = property.name === 'elected-by-quorum' && this.ensemble.reductions.has('supporters');
    if (!mayBeWrong || stepsOf(property, witness, this.plan.ruleSet)) return true;
    this.disown('supporters', property.name);
    return false;
  }

  private stepsShowing(property: Property, end: Unfolded): Action[] {
    const { ensemble } = this;
    const path = ensemble.shortPathTo(end, (state, last) =>
      isWitness(property, ensemble.worldOf(state), last && ensemble.changeOf(last.edge)),
    );
    return path.map(({ edge }) => labelOf(edge).action);
  }
}
