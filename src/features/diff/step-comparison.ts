import type { Start } from '../../../spec/cluster/start.js';
import { soleRuleSet } from '../../../spec/releases/mix.js';
import type { RuleName, RuleSet } from '../../../spec/releases/rule-set.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import type { Stop } from '../../documents/verdict-schema.js';
import type { Reduction } from '../../ensemble/job/job.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { canGroup, placeOf } from '../../ensemble/reductions/grouping.js';
import { validReductions } from '../../ensemble/reductions/valid-reductions.js';
import { addAll } from '../../ensemble/search/findings.js';
import { InputError } from '../../text/input-error.js';
import { DifferenceSearch } from './difference-search.js';
import { crossChecked } from './disputes.js';
import { type Divergence, divergenceAfter, divergenceOn, type Pair } from './divergence.js';
import { agreeLocally } from './local-proof.js';
import { type SharedLimits, Stopped } from './shared-limits.js';
import type { Sides } from './sides.js';

/** The reductions under which a search still meets every server state with every input that it can get. */
const KEEPS_EVERY_STEP: readonly Reduction[] = ['fold', 'replies', 'subsume'];

/** How many start states get a shallow search, and how many states each such search visits. */
const SHALLOW = { starts: 100, states: 8 };

/** The argument for the comparison covers one fixed ensemble whose messages are handled whole. */
export function comparesEveryStep({ first: { conditions } }: Plan): boolean {
  return conditions.network !== 'tcp' && conditions.change === undefined;
}

/** Does every reachable step agree? docs/internals/diff.md has the argument. */
export class StepComparison {
  divergence: Divergence | null = null;
  stoppedBy: Stop | null = null;
  /** The rules that answered differently in a search in which every step agreed. */
  readonly disputed = new Set<RuleName>();
  /** The same, in the stage that is under way. */
  private readonly suspect = new Set<RuleName>();
  /** Start states that guessed tallies could not settle. */
  private readonly open: Start[] = [];
  private readonly ruleSets: Pair<RuleSet>;
  private readonly sides: Sides;
  private readonly exact: ReadonlySet<Reduction>;

  constructor(
    private readonly plans: Pair<Plan>,
    changed: readonly RuleName[],
    private readonly limits: SharedLimits,
  ) {
    const [{ budgets, reductions }] = plans;
    this.ruleSets = [soleRuleSet(plans[0].ruleSet), soleRuleSet(plans[1].ruleSet)];
    // More may be assumed of a release's rules than of a user's, so the side with fewer of the latter is
    // searched.
    const heard = crossChecked(this.ruleSets, changed, (rule, agrees) => agrees || this.suspect.add(rule));
    const [guide, other] = heard.toSorted((a, b) => a.opaque.size - b.opaque.size);
    this.sides = { guide, other, changed, budgets };
    this.exact = new Set(KEEPS_EVERY_STEP.filter((reduction) => reductions.has(reduction)));
  }

  /** Goes through the start states, and puts off any that needs a second, slower search. */
  begin(): Promise<void> {
    return this.withinLimits(async () => {
      if (this.sides.changed.length === 0) return;
      await this.searchShallowly();
      if (this.divergence) return;
      const placeUnderBoth = this.plans.every(canGroup) && ((start: Start) => this.placeUnderBoth(start));
      const places = new Set<string>();
      for (const start of this.starts()) {
        this.divergence = await this.limits.paced(() => divergenceOn(start, [], this.ruleSets));
        if (this.divergence) return;
        if (placeUnderBoth && places.size === places.add(placeUnderBoth(start)).size) continue;
        await this.compareFrom(start);
        if (this.divergence) return;
      }
    });
  }

  /** Whether `begin` has already shown that every step agrees. */
  get hasAgreed(): boolean {
    return !this.divergence && !this.stoppedBy && this.open.length === 0;
  }

  /** If this leaves neither a divergence nor a stop, every step agrees. */
  finish(): Promise<void> {
    return this.withinLimits(async () => {
      for (const start of this.open) if (!this.divergence) await this.searchExactly(start);
    });
  }

  private async withinLimits(work: () => Promise<void>): Promise<void> {
    try {
      if (!this.stoppedBy) await work();
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      this.stoppedBy = error.by;
    }
  }

  /** A difference that lies deep in one start state is often a step or two away from another. */
  private async searchShallowly(): Promise<void> {
    let seen = 0;
    for (const start of this.starts()) {
      this.divergence = divergenceOn(start, [], this.ruleSets);
      if (!this.divergence) await this.search(start, new Set(), SHALLOW.states);
      if (this.divergence || ++seen === SHALLOW.starts) return;
    }
  }

  /** A scenario that settles may take other steps on each side. */
  private starts(): Iterable<Start> {
    const [left, right] = this.plans;
    return left.job.from && !sameValue(left.first.prefix, right.first.prefix)
      ? [left.first, right.first]
      : left.starts;
  }

  /** Two start states with the same result run alike on both sides, under one and the same renaming. */
  private placeUnderBoth(start: Start): string {
    const [left, right] = this.plans.map((plan) => placeOf(start, plan, false));
    return [left.signature, right.signature, left.order.map((id) => right.order.indexOf(id))].join('\n');
  }

  private async compareFrom(start: Start): Promise<void> {
    const [plan] = this.plans;
    const { reductions = 'auto', without = [] } = plan.job;
    // The local proof holds on `fifo` too, where the plan drops `tallies`, so this reads the job's own
    // switches.
    const mayGuess =
      reductions === 'auto' && !without.includes('tallies') && !start.conditions.ensemble.oracle;
    this.suspect.clear();
    const agrees = mayGuess && (await unlessRuleFails(agreeLocally(start, this.sides, this.limits)));
    // The local proof asks about much that cannot happen, so a search has to tell whether a dispute can.
    if (agrees && this.suspect.size === 0) return;
    if (!validReductions(plan).has('tallies')) await this.searchExactly(start);
    else if (!(await unlessRuleFails(this.search(start, new Set([...this.exact, 'tallies'])))))
      this.open.push(start);
  }

  /** False if it leaves the start state open. */
  private async search(
    start: Start,
    reductions: ReadonlySet<Reduction>,
    maxStates = Number.POSITIVE_INFINITY,
  ): Promise<boolean> {
    this.suspect.clear();
    const result = await new DifferenceSearch(start, this.sides, reductions, this.limits).run(maxStates);
    if (result === 'same') addAll(this.disputed, this.suspect);
    else if (result !== 'open') this.divergence = divergenceAfter(start, result, this.ruleSets);
    return result !== 'open';
  }

  private async searchExactly(start: Start): Promise<void> {
    if (!(await this.search(start, this.exact)))
      throw new Error('no real steps lead to a difference that was seen with real tallies');
  }
}

/** A rule may fail on a guessed input that no run gives it. If one does, the exact search meets it again. */
async function unlessRuleFails(isSettled: Promise<boolean>): Promise<boolean> {
  try {
    return await isSettled;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
