import type { Action } from '../../../spec/cluster/action.js';
import { type Branch, branchesOf } from '../../../spec/cluster/branches.js';
import type { Cluster, Transition } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import { grantMakesQuorum } from '../../../spec/oracle/verifier.js';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import { worldOf } from '../../../spec/properties/property.js';
import { UPGRADE_COMPLETES } from '../../../spec/properties/upgrade.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { epochOf } from '../../../spec/server/zxid.js';
import { isWitness } from '../../checker/verdicts.js';
import type { Pacer } from '../../engine/pacer.js';
import { hasOneStart, isChange } from '../../ensemble/job/job.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { startStates } from '../../ensemble/job/start-states.js';
import { addAll, type Witness } from '../../ensemble/search/findings.js';
import { prefixFindings } from '../../ensemble/search/prefix-witnesses.js';
import { finishChange } from './change-moves.js';
import { type Episode, planRun } from './episodes.js';
import { isWithin, type RecoveryTest, runningIn, shownBy, testRecovery } from './evaluate.js';
import { bareQuorum } from './partitions.js';
import type { Random } from './random.js';
import { RandomScheduler } from './random-scheduler.js';
import { nextRestart, stagesOf, startCrashed } from './upgrade-moves.js';

export interface RunFindings {
  steps: number;
  /** In an upgrade. */
  upgrade?: { restarts: number; isComplete: boolean };
  /** The last test of recovery. Absent if there was none. */
  recovery?: Pick<RecoveryTest, 'end' | 'symptoms'>;
  readonly witnesses: Map<string, Witness>;
  readonly leaders: Set<ServerId>;
  readonly branches: Set<Branch>;
}

/**
 * Runs the episodes and then the calm schedule. Null if it was stopped, since half a run is not repeatable.
 */
export async function runOnce(
  plan: Plan,
  seed: number,
  run: number,
  pacer: Pacer,
): Promise<RunFindings | null> {
  const { episodes, random } = planRun(seed, run);
  const played = new RandomRun(plan, randomStart(plan, random), random, pacer);
  await (plan.first.conditions.upgrade ? played.playUpgrade(episodes) : played.play(episodes));
  return played.isStopped ? null : played.found;
}

/** A run as far as it has come, and what it has shown. */
class RandomRun {
  readonly found: RunFindings;
  isStopped = false;
  private readonly setup: Setup;
  private readonly actions: Action[] = [];
  private end: Cluster;
  private unseen: Plan['properties'];

  constructor(
    private readonly plan: Plan,
    private readonly start: Start,
    private readonly random: Random,
    private readonly pacer: Pacer,
  ) {
    const begun = begin(start, plan.ruleSet);
    const { setup, cluster, transitions: prefix } = begun;
    const { witnesses } = prefixFindings(start, begun, plan);
    this.found = { steps: 0, witnesses, leaders: new Set(), branches: new Set() };
    this.setup = setup;
    this.end = cluster;
    this.unseen = plan.properties.filter(({ name }) => !witnesses.has(name));
    for (const { step } of prefix) addAll(this.found.branches, branchesOf(step.event));
    this.note(this.unseen.filter((property) => isWitness(property, worldOf(cluster, setup))));
  }

  async play(episodes: readonly Episode[]): Promise<void> {
    await this.takeEpisodes(episodes);
    if (this.setup.change) await this.take(finishChange(this.end, this.setup, this.random));
    if (this.plan.checksRecovery && !this.isStopped)
      await this.takeCalm(this.testRecovery(this.spareServers()));
  }

  /** Each stage has a restart, its episodes, and the operator's wait. The run ends where a wait leads to no rest. */
  async playUpgrade(episodes: readonly Episode[]): Promise<void> {
    const { plan, setup, random, found } = this;
    const upgrade = { restarts: 0, isComplete: false };
    found.upgrade = upgrade;
    for (const [stage, own] of stagesOf(episodes, this.end, setup, random).entries()) {
      if (stage > 0) {
        const restart = nextRestart(this.end, setup, random);
        if (!restart) return;
        upgrade.restarts++;
        await this.take([restart]);
      }
      await this.takeEpisodes(own);
      if (this.isStopped) return;
      // An ensemble may settle with all its servers, and yet not with a bare quorum. Only a failure is followed.
      const spare = plan.checksRecovery ? this.spareServers() : [];
      const without = spare.length > 0 ? this.testRecovery(spare) : null;
      if (without?.end === 'failed') return this.takeCalm(without);
      await this.take(startCrashed(this.end, setup));
      const wait = this.testRecovery([]);
      await this.takeCalm(wait);
      if (wait?.end !== 'settled' || this.isStopped) return;
    }
    upgrade.isComplete = UPGRADE_COMPLETES.test(worldOf(this.end, setup));
  }

  private takeEpisodes(episodes: readonly Episode[]): Promise<void> {
    return this.take(new RandomScheduler(this.end, this.setup, this.plan, this.random).run(episodes));
  }

  /** The calm run can show a property too, up to the step at which it passes a budget. */
  private takeCalm(recovery: RecoveryTest | null): Promise<void> {
    return this.take(recovery ? [...recovery.prelude, ...recovery.calm.transitions] : []);
  }

  /** Some of the running servers that a quorum can do without, or all of those. */
  private spareServers(): ServerId[] {
    const { end, setup, random } = this;
    const running = random.shuffle(runningIn(end));
    const mayDoAlone = setup.oraclePolicy !== undefined && grantMakesQuorum(setup.quorum);
    const spare = running.slice(mayDoAlone ? 1 : bareQuorum(running, setup).length);
    return spare.slice(random.below(2) * random.below(spare.length + 1));
  }

  /** It counts as a test of `recovers` if the plan checks that. */
  private testRecovery(spare: readonly ServerId[]): RecoveryTest | null {
    const { plan, start, found } = this;
    const recovery = testRecovery(this.end, spare, this.setup);
    if (!recovery || !plan.checksRecovery) return recovery;
    found.recovery = recovery;
    if (recovery.end === 'failed')
      found.witnesses.set(RECOVERS.name, { start, actions: [...this.actions], stopped: recovery.stopped });
    return recovery;
  }

  /** Up to the first step that passes a budget. */
  private async take(transitions: Iterable<Transition>): Promise<void> {
    const { plan, found, pacer } = this;
    for (const transition of transitions) {
      if (this.isStopped || !isWithin(plan.budgets, transition.after)) return;
      const { server, event } = transition.step;
      this.actions.push(transition.action);
      this.end = transition.after;
      found.steps++;
      if (server.view.state === 'LEADING') found.leaders.add(server.view.id);
      addAll(found.branches, branchesOf(event));
      this.note(shownBy(this.unseen, transition, this.setup));
      if (pacer.isDue && !(await pacer.rest())) this.isStopped = true;
    }
  }

  private note(shown: Plan['properties']): void {
    const { start, found } = this;
    for (const { name } of shown) found.witnesses.set(name, { start, actions: [...this.actions] });
    if (shown.length > 0) this.unseen = this.unseen.filter((property) => !shown.includes(property));
  }
}

/** One of the plan's start states. Eleven voters have over a billion orders, so they cannot be listed. */
function randomStart({ job, first, starts }: Plan, random: Random): Start {
  if (isChange(job) || first.conditions.upgrade) return random.pick([...starts]) ?? first;
  if (hasOneStart(job)) return first;
  const { voters } = first.conditions.ensemble;
  // Ties are where the ids decide, and drawing each rank from the full range would make them rare.
  const levels = 1 + random.below(1 + random.below(voters.length));
  const draws = voters.map(() => random.below(levels));
  const ranks = [...new Set(draws)].sort((a, b) => a - b);
  const epoch = epochOf(first.disks[0].zxid);
  const [start] = startStates({ ...job, zxids: draws.map((draw) => `${epoch}.${ranks.indexOf(draw) + 1}`) });
  return start;
}
