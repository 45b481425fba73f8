import type { Action } from '../../../spec/cluster/action.js';
import type { Cluster, Transition } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import {
  changeIn,
  isRefusedBoot,
  type Property,
  type World,
  worldOf,
} from '../../../spec/properties/property.js';
import type { RunRules } from '../../../spec/releases/mix.js';
import { isWitness } from '../../checker/verdicts.js';
import { outcomePart, winIn } from '../model/outcomes.js';
import type { Findings } from '../search/findings.js';
import { causeIn, isWanted, keepViolation } from '../search/violations.js';

/** Records what real steps on `tcp` show. What the cover reaches gets into the findings only by way of these. */
export class RealRuns {
  constructor(
    private readonly findings: Findings,
    private readonly start: Start,
    private readonly setup: Setup,
    private readonly properties: readonly Property[],
    private readonly ruleSet: RunRules,
  ) {}

  noteBeginning(cluster: Cluster): void {
    this.noteOutcome(cluster);
    const world = worldOf(cluster, this.setup);
    for (const property of this.properties)
      if (isWitness(property, world)) this.keep(property, world, () => []);
  }

  /** `actions` gives the steps from the beginning, this one included. */
  noteStep(transition: Transition, actions: () => Action[], properties = this.properties): void {
    const { findings, start, setup } = this;
    const { step, before, after } = transition;
    const keepsViews = !step.peer && before.servers.some(({ view }) => view === step.server.view);
    if (keepsViews && !isRefusedBoot(step)) return;
    this.noteOutcome(after);
    if (step.event.kind === 'established') findings.established.add((step.peer ?? step.server).view.id);
    const change = changeIn(transition);
    const win = change && winIn(change);
    if (win && !findings.witnesses.has(win)) findings.witnesses.set(win, { start, actions: actions() });
    if (properties.length === 0) return;
    const world = worldOf(after, setup);
    for (const property of properties) {
      if (change && property.when?.(change)) findings.concerned.add(property.name);
      // A hazard that follows a violation is no cause of it.
      if (isWitness(property, world, change) && !isWitness(property, worldOf(before, setup)))
        this.keep(property, world, actions);
    }
  }

  private keep(property: Property, world: World, actions: () => Action[]): void {
    const { findings, start } = this;
    if (property.kind === 'always') {
      const cause = causeIn(property, world, this.ruleSet);
      if (isWanted(findings, cause)) keepViolation(findings, cause, { start, actions: actions() });
    } else if (!findings.witnesses.has(property.name))
      findings.witnesses.set(property.name, { start, actions: actions() });
  }

  noteRun(run: readonly Transition[], properties = this.properties): void {
    for (const [at, transition] of run.entries())
      this.noteStep(transition, () => run.slice(0, at + 1).map(({ action }) => action), properties);
  }

  private noteOutcome({ servers }: Cluster): void {
    this.findings.outcomes.add(servers.map(({ view }) => outcomePart(view)).join(' '));
  }
}
