import { type Begun, begin, type Start } from '../../../spec/cluster/start.js';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import type { Property } from '../../../spec/properties/property.js';
import type { Control } from '../../checker/limits/control.js';
import type { AbstractWitness } from '../../checker/monitor.js';
import { PropertySearch } from '../../checker/property-search.js';
import { isWitness } from '../../checker/verdicts.js';
import type { Goal } from '../../engine/shrink-path.js';
import { type Plan, watchedBy } from '../job/plan.js';
import { establishedBy, leadersIn, outcomePart, winIn } from '../model/outcomes.js';
import { EnsembleSearch, ensembleSystem } from '../reductions/ensemble-search.js';
import { validReductions } from '../reductions/valid-reductions.js';
import { type ServerSearch, withCoverage } from '../search/coverage.js';
import { type Findings, noFindings } from '../search/findings.js';
import { nothingUnconfirmed } from '../search/unconfirmed.js';
import {
  hasFinalViolation,
  inOrderOfCause,
  isVariant,
  isWanted,
  keepFailureToRecover,
  keyOf,
  leaveRecoveryUnsettled,
  sortedByCause,
} from '../search/violations.js';
import { ConcreteRun } from './concrete-run.js';
import { coverOf } from './cover.js';
import { RealRuns } from './real-runs.js';
import { TcpRecovery } from './tcp-recovery.js';

/** A path of the cover may be spurious, so this many are kept for each property and each outcome. */
const RESERVE = { property: 60, outcome: 30 };

/** Searches the cover of `tcp` from one start state, and confirms what it finds there by real steps. */
export class CoverSearch {
  private readonly unconfirmed = nothingUnconfirmed();
  private readonly findings: Findings = { ...noFindings(), unconfirmed: this.unconfirmed };
  private readonly begun: Begun;
  private readonly search: ServerSearch;
  private readonly real: RealRuns;
  private readonly recovery: TcpRecovery | null;
  /** For each property, how many of its abstract witnesses have been tried on `tcp`. */
  private readonly tried = new Map<Property, number>();

  constructor(
    private readonly plan: Plan,
    start: Start,
    control: Control,
  ) {
    const properties = watchedBy(plan);
    this.begun = begin(start, plan.ruleSet);
    const { setup, cluster } = this.begun;
    const system = ensembleSystem(start, plan, validReductions(plan), coverOf(setup, cluster));
    this.search = new PropertySearch(
      (poll) => new EnsembleSearch(system, poll),
      properties.map((property) => sortedByCause(property, plan.ruleSet)),
      control,
      RESERVE,
    );
    this.real = new RealRuns(this.findings, start, setup, properties, plan.ruleSet);
    this.recovery = plan.checksRecovery
      ? new TcpRecovery(plan, start, this.begun, this.search.exploration, this.search.pacer)
      : null;
  }

  async run(): Promise<Findings> {
    const { search, findings, recovery } = this;
    this.real.noteBeginning(this.begun.cluster);
    await search.run({
      onExpand: (state, id) => recovery?.check(state, id, () => search.pacer.isDue && search.shouldStop()),
      isDone: () => this.isDone(),
    });
    if (search.stoppedBy === null) await recovery?.checkFurther();
    const verdict = recovery?.conclude();
    if (typeof verdict === 'string') this.unconfirmed.properties.set(RECOVERS.name, verdict);
    else if (verdict) keepFailureToRecover(findings, verdict, this.plan.ruleSet);
    if (verdict) leaveRecoveryUnsettled(findings, this.plan.ruleSet);
    this.confirmProperties();
    this.confirmEstablished();
    await this.confirmOutcomes();
    return withCoverage(findings, search, this.begun.transitions);
  }

  private isDone(): boolean {
    const { search, findings, plan } = this;
    if (plan.job.stopAtViolation) {
      this.confirmProperties();
      if (hasFinalViolation(plan, findings) || this.recovery?.witness) search.stoppedBy ??= 'violation';
    }
    return search.stoppedBy !== null;
  }

  private confirmProperties(): void {
    const { findings, tried } = this;
    const { exploration: ensemble, monitor } = this.search;
    for (const [property, witnesses] of inOrderOfCause(monitor.ofProperties)) {
      const { name } = property;
      // Steps on `tcp` may violate the property by another cause than those of the cover did.
      const { cause, whole } = isVariant(property) ? property : { cause: undefined, whole: property };
      const isConfirmed = (): boolean => (cause ? !isWanted(findings, cause) : findings.witnesses.has(name));
      const isMet: Goal['isMet'] = (state, last) =>
        isWitness(property, ensemble.worldOf(state), last && ensemble.changeOf(last.edge));
      for (const met of witnesses.slice(tried.get(property)))
        this.concretise(met, isMet, isConfirmed, [whole]);
      tried.set(property, witnesses.length);
      if (cause) findings.unsettled.set(keyOf(cause), cause);
      this.unconfirmed.properties.set(
        name,
        '--network any reaches it, and no steps on tcp were found that do the same.',
      );
    }
  }

  private confirmEstablished(): void {
    const { exploration, monitor } = this.search;
    for (const [win, witnesses] of monitor.ofMilestones) {
      const leader = establishedBy(win);
      if (leader === undefined) continue;
      const isMet: Goal['isMet'] = (_, last) => {
        const change = last && exploration.changeOf(last.edge);
        return change !== undefined && winIn(change) === win;
      };
      for (const met of witnesses) this.concretise(met, isMet, () => this.findings.established.has(leader));
      this.unconfirmed.established.add(leader);
    }
  }

  private async confirmOutcomes(): Promise<void> {
    const { search, findings } = this;
    const { exploration: ensemble, monitor, pacer } = search;
    for (const [outcome, witnesses] of monitor.eachOutcome()) {
      this.unconfirmed.outcomes.add(outcome);
      // A search that was stopped should end soon, so then only what names a new leader is worth the time.
      if (search.stoppedBy !== null) {
        const leaders = new Set([...findings.outcomes].flatMap(leadersIn));
        if (leadersIn(outcome).every((id) => leaders.has(id))) continue;
      }
      const isMet: Goal['isMet'] = (state) =>
        ensemble.worldOf(state).servers.map(outcomePart).join(' ') === outcome;
      for (const met of witnesses) {
        if (search.stoppedBy === null && pacer.isDue) await pacer.rest();
        this.concretise(met, isMet, () => findings.outcomes.has(outcome));
      }
    }
  }

  private concretise(
    met: AbstractWitness,
    isMet: Goal['isMet'],
    isConfirmed: () => boolean,
    properties: readonly Property[] = [],
  ): void {
    if (isConfirmed()) return;
    const { search, begun } = this;
    const end = search.concretise([met]);
    if (!end) throw new Error('a state of the cover has no steps that lead to it');
    const actions = search.exploration.shortPathTo(end, isMet);
    for (const resendsEarly of [false, true]) {
      if (isConfirmed()) return;
      const run = new ConcreteRun(begun.cluster, begun.setup, { resendsEarly });
      this.real.noteRun(run.follow(actions).endWaits().transitions, properties);
    }
  }
}
