import { branchesOf } from '../../../spec/cluster/branches.js';
import { type Begun, begin, type Start } from '../../../spec/cluster/start.js';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import { isWitness, type Property } from '../../../spec/properties/property.js';
import { Pacer } from '../../engine/pacer.js';
import type { Goal } from '../../engine/shrink-path.js';
import { type Plan, watchedBy } from '../job/plan.js';
import { labelOf } from '../model/spec-model.js';
import { EnsembleSearch } from '../reductions/ensemble-search.js';
import { validReductions } from '../reductions/valid-reductions.js';
import { addAll, countsOf, type Findings, noFindings } from '../search/findings.js';
import { leadersIn, outcomePart } from '../search/outcomes.js';
import { type Sighting, Sightings } from '../search/sightings.js';
import type { Control } from '../search/start-search.js';
import { nothingUnconfirmed } from '../search/unconfirmed.js';
import { ConcreteRun } from './concrete-run.js';
import { coverOf } from './cover.js';
import { RealRuns } from './real-runs.js';
import { TcpRecovery } from './tcp-recovery.js';

/** A path of the cover may need what `tcp` cannot do, so this many are kept to each thing that it reaches. */
const RESERVE = { property: 60, outcome: 30 };

/** Searches the cover of `tcp` from one start state, and confirms what it finds there by real steps. */
export class CoverSearch {
  private readonly unconfirmed = nothingUnconfirmed();
  private readonly findings: Findings = { ...noFindings(), unconfirmed: this.unconfirmed };
  private readonly pacer = new Pacer(() => this.shouldStop());
  private readonly begun: Begun;
  private readonly ensemble: EnsembleSearch;
  private readonly sightings: Sightings;
  private readonly real: RealRuns;
  private readonly recovery: TcpRecovery | null;
  /** By property: how many of its sightings have been acted out. */
  private readonly tried = new Map<string, number>();

  constructor(
    private readonly plan: Plan,
    start: Start,
    private readonly control: Control,
  ) {
    const { ruleSet, budgets } = plan;
    const properties = watchedBy(plan);
    this.begun = begin(start, ruleSet.rules);
    const { setup, cluster } = this.begun;
    const cover = coverOf(setup, cluster);
    this.ensemble = new EnsembleSearch(
      start,
      ruleSet,
      budgets,
      validReductions(plan),
      this.pacer.poll,
      cover,
    );
    this.sightings = new Sightings(this.ensemble, properties, RESERVE);
    this.real = new RealRuns(this.findings, start, setup, properties);
    this.recovery = plan.checksRecovery
      ? new TcpRecovery(plan, start, this.begun, this.ensemble, this.pacer)
      : null;
  }

  async run(): Promise<Findings> {
    const { ensemble, sightings, findings, recovery } = this;
    this.real.noteBeginning(this.begun.cluster);
    await ensemble.search.run(
      {
        onState: (state, id) => sightings.onState(state, id),
        onEdge: (edge, actor, from, next) => sightings.onEdge(edge, actor, from, next),
        onExpand: (state, id) => recovery?.check(state, id, () => this.pacer.isDue && this.shouldStop()),
        isDone: () => this.isDone(),
      },
      this.pacer,
    );
    if (findings.stoppedBy === null) await recovery?.checkFurther();
    const verdict = recovery?.conclude();
    if (typeof verdict === 'string') this.unconfirmed.properties.set(RECOVERS.name, verdict);
    else if (verdict) findings.witnesses.set(RECOVERS.name, verdict);
    this.confirmProperties();
    this.confirmEstablished();
    await this.confirmOutcomes();
    addAll(findings.concerned, sightings.concerned());
    addAll(findings.branches, sightings.branches());
    addAll(
      findings.branches,
      this.begun.transitions.flatMap(({ step }) => branchesOf(step.event)),
    );
    addAll(findings.used, ensemble.reductions);
    return { ...findings, ...countsOf(this.ensemble.search), startStates: 1, searches: 1 };
  }

  private shouldStop(): boolean {
    this.findings.stoppedBy ??= this.control.stopReason(countsOf(this.ensemble.search));
    return this.findings.stoppedBy !== null;
  }

  private isDone(): boolean {
    const { findings, plan } = this;
    if (this.ensemble.search.visited.size > this.control.maxStates) findings.stoppedBy ??= 'max-states';
    if (plan.job.stopAtViolation) {
      this.confirmProperties();
      const isViolated = watchedBy(plan).some(
        ({ name, kind }) => kind === 'always' && findings.witnesses.has(name),
      );
      if (isViolated || this.recovery?.witness) findings.stoppedBy ??= 'violation';
    }
    return findings.stoppedBy !== null;
  }

  private confirmProperties(): void {
    const { ensemble, findings, tried } = this;
    for (const [property, sightings] of this.sightings.ofProperties) {
      const { name } = property;
      const isMet: Goal['isMet'] = (state, last) =>
        isWitness(property, ensemble.worldOf(state), last && ensemble.changeOf(last.edge));
      for (const sighting of sightings.slice(tried.get(name)))
        this.concretise(sighting, isMet, () => findings.witnesses.has(name), [property]);
      tried.set(name, sightings.length);
      this.unconfirmed.properties.set(
        name,
        '--network any reaches it, and no steps on tcp were found that do the same.',
      );
    }
  }

  private confirmEstablished(): void {
    for (const [leader, sightings] of this.sightings.ofEstablished) {
      const isMet: Goal['isMet'] = (_, last) => {
        const step = last && labelOf(last.edge).step;
        return step?.event.kind === 'established' && (step.peer ?? step.server).view.id === leader;
      };
      for (const sighting of sightings)
        this.concretise(sighting, isMet, () => this.findings.established.has(leader));
      this.unconfirmed.established.add(leader);
    }
  }

  private async confirmOutcomes(): Promise<void> {
    const { ensemble, findings, pacer } = this;
    for (const [outcome, sightings] of this.sightings.eachOutcome()) {
      this.unconfirmed.outcomes.add(outcome);
      // A search that was stopped should end soon, so then only what names a new leader is worth the time.
      if (findings.stoppedBy !== null) {
        const leaders = new Set([...findings.outcomes].flatMap(leadersIn));
        if (leadersIn(outcome).every((id) => leaders.has(id))) continue;
      }
      const isMet: Goal['isMet'] = (state) =>
        ensemble.worldOf(state).servers.map(outcomePart).join(' ') === outcome;
      for (const sighting of sightings) {
        if (findings.stoppedBy === null && pacer.isDue) await pacer.rest();
        this.concretise(sighting, isMet, () => findings.outcomes.has(outcome));
      }
    }
  }

  private concretise(
    { id, hop }: Sighting,
    isMet: Goal['isMet'],
    isConfirmed: () => boolean,
    properties: readonly Property[] = [],
  ): void {
    if (isConfirmed()) return;
    const { ensemble, begun } = this;
    const reached = ensemble.unfolding.reach(id);
    const end = reached && hop ? ensemble.unfolding.follow(reached, hop) : reached;
    if (!end) throw new Error('a state of the cover has no steps that lead to it');
    const actions = ensemble.shortPathTo(end, isMet).map(({ edge }) => labelOf(edge).action);
    for (const resendsEarly of [false, true]) {
      if (isConfirmed()) return;
      const run = new ConcreteRun(begun.cluster, begun.setup, { resendsEarly });
      this.real.noteRun(run.follow(actions).endWaits().transitions, properties);
    }
  }
}
