// The `shared-recovery` reduction: one search of `recovers` for many start states.
// docs/internals/reductions.md has the argument.

import { begin, type Start } from '../../spec/cluster/start.js';
import { soleRuleSet } from '../../spec/releases/mix.js';
import type { Control } from '../checker/limits/control.js';
import { addCounts, type Counts, countsOf } from '../checker/limits/control.js';
import { Pacer } from '../engine/pacer.js';
import type { State } from '../engine/space.js';
import { InputError } from '../text/input-error.js';
import type { Plan } from './job/plan.js';
import { Recovery } from './recovery/recovery.js';
import { withEveryJointCase } from './recovery/shared/joint-steps.js';
import { CannotShare, Labels } from './recovery/shared/labels.js';
import { ALL_STARTS, NO_STARTS } from './recovery/shared/start-sets.js';
import { EnsembleSearch, ensembleSystem } from './reductions/ensemble-search.js';
import { triesEveryObserverDisk } from './reductions/passive-observers.js';
import { validReductions } from './reductions/valid-reductions.js';
import { addAll, addNew, type Findings, noFindings } from './search/findings.js';
import { hasFinalViolation, keepViolation, leaveRecoveryUnsettled } from './search/violations.js';
import { searchStart } from './search-with-fallbacks.js';

/** The calm runs take the rest of the time. It is only for telling the time left. */
const SHARE_OF_SEARCH = 1 / 3;

/**
 * The shared search can only show that start states recover. If it raises an alarm about one, that start
 * state is searched on its own, and only that search can report a violation.
 */
export class SharedSearch {
  private readonly findings = noFindings();
  private readonly pacer = new Pacer(() => this.shouldStop());
  private readonly plan: Plan;
  private readonly labels: Labels;
  private ensemble: EnsembleSearch | undefined;
  /** The start states that have not been searched on their own. */
  private open = ALL_STARTS;
  /** The states whose calm runs wait until the search has met every disk of the observers. */
  private readonly putOff: number[] = [];
  private checked = 0;

  /** All of `starts` must have the same `sharingKey`. */
  constructor(
    plan: Plan,
    private readonly starts: readonly Start[],
    private readonly control: Control,
  ) {
    this.plan = { ...plan, properties: [], added: [], onlySchedule: 'rank' };
    this.labels = new Labels(starts, soleRuleSet(plan.ruleSet));
  }

  async run(): Promise<Findings> {
    const { findings } = this;
    try {
      await this.searchTogether();
    } catch (error) {
      // A user's rule may fail on votes that no real run compares. If one does, its own search will say so.
      if (!(error instanceof CannotShare || error instanceof InputError)) throw error;
      const why =
        error instanceof CannotShare ? error.message : 'a rule failed on votes that were only guessed';
      findings.fallbacks.add(`the shared-recovery reduction was given up, because ${why}`);
      await this.searchApart(this.open);
    }
    if (hasFinalViolation(this.plan, findings)) leaveRecoveryUnsettled(findings, this.plan.ruleSet);
    return { ...findings, ...this.counts };
  }

  private get counts(): Counts {
    const { findings, ensemble } = this;
    return ensemble ? addCounts(findings, { ...countsOf(ensemble.search), startStates: 0 }) : findings;
  }

  private async searchTogether(): Promise<void> {
    const { plan, labels, pacer } = this;
    const reductions = validReductions(plan).add('shared-recovery');
    // Its test comes after the search, and would have to be made for each start state.
    reductions.delete('strict-order');
    const system = ensembleSystem(labels.start, { ...plan, ruleSet: labels.ruleSet }, reductions, {
      ...begin(labels.start, labels.ruleSet),
      widen: (model) => withEveryJointCase(model, labels),
    });
    const ensemble = new EnsembleSearch(system, pacer.poll);
    this.ensemble = ensemble;
    const recovery = new Recovery(ensemble, ensemble.setup.ids, { labels });
    const check = (state: State): Promise<void> | undefined => {
      const alarm = this.isDone() ? null : recovery.alarm(state, this.open);
      return alarm ? this.searchApart(alarm.starts).then(() => check(state)) : undefined;
    };
    const { search } = ensemble;
    const note = (state: State, id: number): void => {
      recovery.foresee(state);
      this.putOff.push(id);
    };
    await search.run(
      {
        onExpand: triesEveryObserverDisk(reductions) ? note : check,
        ignoresOrder: () => reductions.has('handshake-order'),
        isDone: () => this.isDone(),
      },
      pacer,
    );
    for (; this.checked < this.putOff.length && !this.isDone(); this.checked++) {
      if (pacer.isDue) await pacer.rest();
      const apart = check(search.stateOf(this.putOff[this.checked]));
      if (apart) await apart;
    }
    addAll(this.findings.used, reductions);
  }

  private async searchApart(starts: number): Promise<void> {
    const { findings, control } = this;
    const { sets } = this.labels;
    const plan: Plan = { ...this.plan, job: { ...this.plan.job, stopAtViolation: true } };
    for (const start of sets.startsIn(starts)) {
      if (this.isDone()) return;
      const before = this.counts;
      const own = await searchStart(plan, this.starts[start], {
        ...control,
        maxStates: control.maxStates - before.states,
        stopReason: (counts) => control.stopReason(addCounts(before, counts)),
      });
      for (const { cause, witness } of own.violations.values()) keepViolation(findings, cause, witness);
      addNew(findings.unsettled, own.unsettled);
      if (!hasFinalViolation(plan, own) || this.plan.job.stopAtViolation)
        findings.stoppedBy ??= own.stoppedBy;
      findings.recoveryIsOpen ||= own.recoveryIsOpen;
      Object.assign(findings, addCounts(findings, { ...own, startStates: 0 }));
    }
    this.open = sets.without(this.open, starts);
  }

  private get shareDone(): number | undefined {
    const searched = this.ensemble?.search.shareDone;
    if (searched === undefined || this.putOff.length === 0) return searched;
    return SHARE_OF_SEARCH * searched + ((1 - SHARE_OF_SEARCH) * this.checked) / this.putOff.length;
  }

  private shouldStop(): boolean {
    this.findings.stoppedBy ??= this.control.stopReason({
      ...this.counts,
      shareDone: this.shareDone,
    });
    return this.findings.stoppedBy !== null;
  }

  private isDone(): boolean {
    const { findings } = this;
    const states = findings.states + (this.ensemble?.search.visited.size ?? 0);
    if (states > this.control.maxStates) findings.stoppedBy ??= 'max-states';
    return findings.stoppedBy !== null || hasFinalViolation(this.plan, findings) || this.open === NO_STARTS;
  }
}
