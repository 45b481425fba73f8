import type { Until } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import { handshakeRules } from '../../../spec/handshake/rules.js';
import { withOwnProperties } from '../../../spec/properties/built-in.js';
import { mixOf, type RunRules } from '../../../spec/releases/mix.js';
import type { RuleName, RuleSet } from '../../../spec/releases/rule-set.js';
import { isWireRule } from '../../../spec/wire/rules.js';
import type { Job } from '../../ensemble/job/job.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { depthNeededBy } from '../../ensemble/job/rule-needs.js';
import { InputError } from '../../text/input-error.js';
import { planOf } from '../check/plan-of.js';
import type { LoadedRules } from '../rules/built-in.js';
import { loadRules, type RulesSource } from '../rules/load-rules.js';
import { changedRules } from './changed-rules.js';
import type { Pair } from './divergence.js';
import type { MixOfSides } from './mixed-rows.js';

/** The rules before and after, loaded once for all the bounds that a diff tries. */
export class Patch {
  readonly ruleSets: Pair<RuleSet>;
  /** At any depth. */
  readonly changed: readonly RuleName[];
  /** The rules of the wire in which the two differ, and that no user has changed. Only a mix shows them. */
  readonly ofWire: readonly RuleName[];

  private constructor(
    private readonly sources: Pair<RulesSource>,
    private readonly loaded: Pair<LoadedRules>,
  ) {
    this.ruleSets = [loaded[0].ruleSet, loaded[1].ruleSet];
    const all = changedRules(...this.ruleSets);
    this.ofWire = all.filter(
      (rule) => isWireRule(rule) && !this.ruleSets.some(({ opaque }) => opaque.has(rule)),
    );
    this.changed = all.filter((rule) => !this.ofWire.includes(rule));
  }

  static async load(left: RulesSource, right: RulesSource): Promise<Patch> {
    const before = await loadRules(left, 'LEFT');
    return new Patch([left, right], [before, left === right ? before : await loadRules(right, 'RIGHT')]);
  }

  get hasSameRules(): boolean {
    return this.changed.length + this.ofWire.length === 0;
  }

  /** Releases are compared as a depth has them. A rule that a user has changed stays, as one never reached. */
  changedIn({ first }: Plan): RuleName[] {
    return this.changed.filter(
      (rule) => !otherDepthOf(rule, first) || this.ruleSets.some(({ opaque }) => opaque.has(rule)),
    );
  }

  /** With one give-up, unless the job says otherwise. */
  async plans(job: Omit<Job, 'rules'>): Promise<Pair<Plan>> {
    const { sources, loaded } = this;
    const adds = (side: number, name: string): boolean =>
      loaded[side].properties.some((own) => own.name === name);
    const planFor = (side: number): Promise<Plan> =>
      planOf(
        {
          ...job,
          rules: sources[side],
          giveUps: job.giveUps ?? 1,
          properties: job.properties?.filter((name) => adds(side, name) || !adds(1 - side, name)),
          stopAtViolation: false,
        },
        loaded[side],
      );
    const left = await planFor(0);
    return [left, loaded[0] === loaded[1] ? left : await planFor(1)];
  }

  /** For bounds that the diff has chosen. Null if they cannot go with the user's, or with a side's release. */
  async plansIfAny(job: Omit<Job, 'rules'>): Promise<Pair<Plan> | null> {
    const plans = await this.orRefusal(this.plans(job));
    return plans instanceof InputError ? null : plans;
  }

  ruleSetOf({ servers, next }: MixOfSides): RunRules {
    return mixOf(
      servers.map((side) => this.ruleSets[side]),
      next === undefined ? undefined : this.ruleSets[next],
    );
  }

  /** One ensemble of the sides, held to the properties of both. The error says why the bounds do not allow it. */
  planOfMix(job: Omit<Job, 'rules'>, mix: MixOfSides): Promise<Plan | InputError> {
    const { sources, loaded } = this;
    const properties = withOwnProperties(loaded[0].properties, loaded[1].properties);
    const whole = {
      ...job,
      serverRules: mix.servers.map((side) => sources[side]),
      nextRules: mix.next === undefined ? undefined : sources[mix.next],
      // Another thread would load the rules anew, and so have only the properties that come with them.
      ...(properties.length > 0 && { workers: 1 }),
    };
    return this.orRefusal(planOf(whole, { ruleSet: this.ruleSetOf(mix), properties }));
  }

  private async orRefusal<Planned>(planning: Promise<Planned>): Promise<Planned | InputError> {
    try {
      return await planning;
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // The fault of a rule begins with the name of its file.
      if (this.ruleSets.some(({ name, opaque }) => opaque.size > 0 && error.message.startsWith(name)))
        throw error;
      return error;
    }
  }
}

/** The depth that calls a rule, if no run from this start can. */
export function otherDepthOf(rule: RuleName, { conditions: { until }, prefix }: Start): Until | undefined {
  // With no handshake, a server still boots, may lose its disk, and may have been in an epoch before the run.
  const isCalledAnyway =
    rule === 'boot' ||
    rule === 'wipedDisk' ||
    (rule === 'updateElectionVote' && prefix.some(({ action }) => action === 'resume'));
  const needsHandshake = until === 'elected' && rule in handshakeRules() && !isCalledAnyway;
  return depthNeededBy(rule, until) ?? (needsHandshake ? 'established' : undefined);
}
