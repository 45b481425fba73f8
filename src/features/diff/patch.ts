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

  /** Releases are compared as a depth has them. A rule that a user has changed stays, as one never reached. */
  changedIn({ first }: Plan): RuleName[] {
    return this.changed.filter(
      (rule) =>
        !depthNeededBy(rule, first.conditions.until) || this.ruleSets.some(({ opaque }) => opaque.has(rule)),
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
    try {
      return await this.plans(job);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      // The fault of a rule begins with the name of its file.
      if (this.ruleSets.some(({ name, opaque }) => opaque.size > 0 && error.message.startsWith(name)))
        throw error;
      return null;
    }
  }
}
