import { begin, rankOrder, type Start } from '../../../spec/cluster/start.js';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import type { Property } from '../../../spec/properties/property.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import type { Notification } from '../../../spec/server/vote.js';
import type { Control } from '../../checker/limits/control.js';
import type { AbstractWitness } from '../../checker/monitor.js';
import { PropertySearch } from '../../checker/property-search.js';
import type { State } from '../../engine/space.js';
import type { Unfolded } from '../../engine/unfolding.js';
import { ownSchedulesOf } from '../job/calm-schedules.js';
import type { Reduction } from '../job/job.js';
import type { Plan } from '../job/plan.js';
import { establishedBy, leadersIn } from '../model/outcomes.js';
import { TooManyRuns } from '../recovery/bursts.js';
import { type Alarm, Recovery } from '../recovery/recovery.js';
import { EnsembleSearch } from '../reductions/ensemble-search.js';
import { StrictOrderTest } from '../reductions/strict-order.js';
import { type ServerSearch, withCoverage } from './coverage.js';
import { addAll, type Findings, noFindings, type Witness } from './findings.js';
import { winProperty } from './leader-traces.js';
import { protocolOf } from './protocol.js';
import { Rests } from './rests.js';
import {
  endsSearch,
  hasFinalViolation,
  inOrderOfCause,
  isVariant,
  isWanted,
  keepFailureToRecover,
  keepViolation,
  leaveRecoveryUnsettled,
  listedViolations,
  sortedByCause,
} from './violations.js';
import { beforeCalm, calmRunOf, stepsOf } from './witness-trace.js';

/** A reduction that has turned out not to fit, so that the search must be run again without it. */
export interface Fallback {
  readonly from: Reduction;
  readonly why: string;
}

/** After this many alarms about `recovers` that no real tallies bear out, guessing tallies is given up. */
const MAX_FALSE_ALARMS = 200;

/** A long search looks for real steps this often, so that it can give a verdict before it ends. */
const CONFIRM_EVERY = 50_000;

/** One search from one start state, with one set of reductions. */
export class StartSearch {
  fallback: Fallback | null = null;
  private readonly findings = noFindings();
  private readonly search: ServerSearch;
  private readonly ensemble: EnsembleSearch;
  /** One for each calm schedule. */
  private recoveries: readonly Recovery[];
  /** In a stage of an upgrade. */
  private readonly rests: Rests | undefined;
  private expanded = 0;
  private unconfirmedSchedules = 0;
  private readonly falseAlarms: { recovery: Recovery; id: number }[] = [];
  /** After a calm run has failed in a catalogued way, only other failures are sought. After any other, none. */
  private excused: readonly string[] = [];
  private seeksFailures = true;

  constructor(
    private readonly plan: Plan,
    private readonly start: Start,
    private readonly control: Control,
  ) {
    const { systemOf, properties } = protocolOf(plan);
    this.search = new PropertySearch(
      (poll) => new EnsembleSearch(systemOf(start), poll),
      properties.map((property) => sortedByCause(property, plan.ruleSet)),
      control,
    );
    this.ensemble = this.search.exploration;
    const { ids, upgrade } = this.ensemble.setup;
    this.rests = upgrade && new Rests(this.ensemble, plan);
    const byRank = rankOrder(start);
    const orders = ownSchedulesOf(plan).map((schedule) => {
      if (schedule === 'all') return schedule;
      return schedule === 'id' || sameValue(byRank, ids) ? ids : byRank;
    });
    this.recoveries = [...new Set(orders)].map(
      (order) => new Recovery(this.ensemble, order, { kept: plan.keptCalmRuns }),
    );
  }

  async run(): Promise<Findings> {
    const { search, findings, plan } = this;
    const { reductions } = this.ensemble;
    const bestLoses = plan.properties.find(({ name }) => name === 'best-loses');
    await search.run({
      onExpand: (state, id) => {
        const isAnEnd = this.rests?.note(state, id) || this.expanded === 0;
        if (isAnEnd || !plan.recoversAtEnds)
          for (const recovery of this.recoveries) this.checkRecovery(recovery, state, id);
        if (++this.expanded % CONFIRM_EVERY === 0) this.confirmProperties(false);
      },
      // Only `best-loses` can lose its example when a learner's steps are taken early.
      ignoresOrder: () =>
        (reductions.has('handshake-order') || reductions.has('eager-learners')) &&
        (!bestLoses || search.monitor.ofProperties.has(bestLoses)),
      isDone: () => this.isDone(),
    });
    if (reductions.has('strict-order') && !this.isOrderStrict())
      this.fallback = { from: 'strict-order', why: 'the vote order is not strict' };
    // Under an order that is not strict, old votes may chase each other in ways that are not looked for.
    if (
      plan.job.schedules === 'all' &&
      plan.ruleSet.opaque.has('totalOrderPredicate') &&
      !this.isOrderStrict()
    )
      findings.recoveryIsOpen = true;
    this.confirmProperties(true);
    this.confirmLeaders();
    await this.confirmOutcomes();
    this.confirmRests();
    if (this.falseAlarms.length > 0) this.settleFalseAlarms();
    return withCoverage(findings, search, begin(this.start, plan.ruleSet).transitions);
  }

  /** A search with real tallies takes far longer, so it is made only if the answer depends on it. */
  private settleFalseAlarms(): void {
    if (this.hasFailedToRecover()) leaveRecoveryUnsettled(this.findings, this.plan.ruleSet);
    else this.giveUp('tallies', 'a failure to recover');
  }

  /** Whether `recovers` fails the run, whatever other calm runs may show. */
  private hasFailedToRecover(): boolean {
    return listedViolations(this.findings, RECOVERS.name).some(
      ({ cause }) => !cause.known || !this.plan.job.ignoreKnown,
    );
  }

  private isOrderStrict(): boolean {
    const { tables, setup } = this.ensemble;
    for (const message of this.recoveries.flatMap(({ messages }) => messages)) tables.message(message);
    const test = this.plan.keptOrderTest ?? new StrictOrderTest(setup);
    return test.passes(tables.messages.values as Notification[]);
  }

  private giveUp(from: Reduction, what: string): void {
    this.fallback ??= { from, why: `no real steps were found for ${what}` };
  }

  private isDone(): boolean {
    const { search, findings, plan } = this;
    if (plan.job.stopAtViolation) {
      const isMet = [...search.monitor.ofProperties.keys()].some(
        (property) => isVariant(property) && endsSearch(plan, property.cause),
      );
      if (isMet || hasFinalViolation(plan, findings)) search.stoppedBy ??= 'violation';
    }
    return this.falseAlarms.length > MAX_FALSE_ALARMS;
  }

  private checkRecovery(recovery: Recovery, state: State, id: number): void {
    if (recovery.triesEveryOrder) this.search.pacer.noteSlowWork();
    try {
      this.seekFailure(recovery, state, id);
    } catch (error) {
      if (!(error instanceof TooManyRuns)) throw error;
      this.giveUpOn(recovery);
    }
  }

  /** After this it can no longer show that `recovers` holds, and each further try would take as long. */
  private giveUpOn(recovery: Recovery): void {
    this.findings.recoveryIsOpen = true;
    this.recoveries = this.recoveries.filter((other) => other !== recovery);
  }

  private seekFailure(recovery: Recovery, state: State, id: number): void {
    const { ensemble, findings } = this;
    const isById = recovery.calmOrder === ensemble.setup.ids;
    // After a fault the zxids at the start say little. The schedule by rank only has to find what it would
    // in a job with no faults, so that allowing faults never hides a violation.
    if (!this.seeksFailures || (!isById && state[ensemble.space.spentAt] !== 0)) return;
    const alarm = recovery.alarm(state);
    if (!alarm) return;
    this.search.pacer.noteSlowWork();
    const failure = recovery.concretise(id, alarm);
    const witness = failure && this.failingWitness({ start: this.start, ...failure }, recovery, alarm);
    if (witness) {
      this.keepFailure(witness);
      // Other servers may survive, or have other tallies, so the same state may fail in another way too.
      this.checkRecovery(recovery, state, id);
      return;
    }
    if (!failure && ensemble.reductions.has('tallies')) this.falseAlarms.push({ recovery, id });
    else findings.recoveryIsOpen = true;
    if (this.hasFailedToRecover()) this.stopSeekingFailures();
  }

  /** The witness with a schedule that fails on the spec itself, if there is one. */
  private failingWitness(byId: Witness, recovery: Recovery, alarm: Alarm): Witness | undefined {
    const { ruleSet } = this.plan;
    if (recovery.triesEveryOrder) {
      const schedule = recovery.failingSchedule(beforeCalm(byId, ruleSet).cluster, alarm);
      if (!schedule && ++this.unconfirmedSchedules > MAX_FALSE_ALARMS) this.giveUpOn(recovery);
      return schedule && { ...byId, schedule };
    }
    // A scenario's `settle` goes by id, so a failure that it shows too is easier to work with.
    const { calmOrder } = recovery;
    const candidates = calmOrder === this.ensemble.setup.ids ? [byId] : [byId, { ...byId, calmOrder }];
    return candidates.find((one) => ['stuck', 'cycle'].includes(calmRunOf(one, ruleSet).calm.end));
  }

  private keepFailure(witness: Witness): void {
    const { findings, plan } = this;
    const { known, marks } = keepFailureToRecover(findings, witness, plan.ruleSet);
    this.control.onWitness?.(RECOVERS.name);
    if (known && marks.some((mark) => !this.excused.includes(mark))) {
      this.excused = [...this.excused, ...marks];
      for (const recovery of this.recoveries) recovery.excuse(this.excused);
      // Guessed tallies may have led into that failure before real ones did.
      for (const { recovery, id } of this.falseAlarms.splice(0))
        this.checkRecovery(recovery, this.ensemble.search.stateOf(id), id);
    } else this.stopSeekingFailures();
  }

  private stopSeekingFailures(): void {
    this.seeksFailures = false;
    this.falseAlarms.length = 0;
    leaveRecoveryUnsettled(this.findings, this.plan.ruleSet);
  }

  /** Until the search has ended, a later abstract witness may have the real steps that an earlier one lacks. */
  private confirmProperties(isLastChance: boolean): void {
    const { findings } = this;
    for (const [property, met] of inOrderOfCause(this.search.monitor.ofProperties)) {
      if (isVariant(property) ? !isWanted(findings, property.cause) : findings.witnesses.has(property.name))
        continue;
      const end = isLastChance ? this.confirm(met, property.name) : this.search.concretise(met);
      const witness = end && this.witnessOf(property, end);
      if (!witness || !this.isReal(property, witness)) continue;
      if (isVariant(property)) keepViolation(findings, property.cause, witness);
      else findings.witnesses.set(property.name, witness);
      this.control.onWitness?.(property.name);
    }
  }

  /** An outcome already vouches for each elected leader, so only an established one must have real steps here. */
  private confirmLeaders(): void {
    const { search, findings } = this;
    for (const [win, met] of search.monitor.ofMilestones) {
      const leader = establishedBy(win);
      const end = leader === undefined ? search.concretise(met) : this.confirm(met, `establishing ${leader}`);
      if (!end) continue;
      findings.witnesses.set(win, this.witnessOf(winProperty(win), end));
      if (leader !== undefined) findings.established.add(leader);
    }
  }

  private async confirmOutcomes(): Promise<void> {
    const { search, findings } = this;
    const isExact = !this.ensemble.reductions.has('tallies');
    const leaders = new Set<number>();
    for (const [outcome, met] of search.monitor.eachOutcome()) {
      if (search.stoppedBy === null && search.pacer.isDue) await search.pacer.rest();
      // A search that was stopped should end soon, so then only what names a new leader is worth the time.
      if (!isExact && search.stoppedBy !== null && leadersIn(outcome).every((id) => leaders.has(id)))
        continue;
      if (!isExact && !this.confirm(met, `the outcome ${outcome}`)) continue;
      findings.outcomes.add(outcome);
      addAll(leaders, leadersIn(outcome));
    }
  }

  private confirmRests(): void {
    if (!this.rests || this.search.stoppedBy !== null) return;
    const rests = this.rests.confirmed();
    if (rests) this.findings.rests = rests;
    else this.giveUp('tallies', 'the end of a stage');
  }

  private confirm(met: readonly AbstractWitness[], what: string): Unfolded | null {
    const end = this.search.concretise(met);
    if (end) return end;
    if (!this.ensemble.reductions.has('tallies')) throw new Error(`no real steps lead to ${what}`);
    this.giveUp('tallies', what);
    return null;
  }

  private witnessOf(property: Property, end: Unfolded): Witness {
    return { start: this.start, actions: this.search.actionsShowing(property, end) };
  }

  private isReal(property: Property, witness: Witness): boolean {
    const mayBeWrong = property.name === 'elected-by-quorum' && this.ensemble.reductions.has('supporters');
    if (!mayBeWrong || stepsOf(property, witness, this.plan.ruleSet)) return true;
    this.giveUp('supporters', property.name);
    return false;
  }
}
