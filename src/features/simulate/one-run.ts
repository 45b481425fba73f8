import type { Action } from '../../../spec/cluster/action.js';
import { type Branch, branchesOf } from '../../../spec/cluster/branches.js';
import type { Transition } from '../../../spec/cluster/cluster.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import { grantMakesQuorum } from '../../../spec/oracle/verifier.js';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import { worldOf } from '../../../spec/properties/property.js';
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
import { planRun } from './episodes.js';
import { isWithin, type RecoveryTest, runningIn, shownBy, testRecovery } from './evaluate.js';
import { bareQuorum } from './partitions.js';
import type { Random } from './random.js';
import { RandomScheduler } from './random-scheduler.js';

export interface RunFindings {
  steps: number;
  /** Absent if recovery was not tested. */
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
  const start = randomStart(plan, random);
  const begun = begin(start, plan.ruleSet);
  const { setup, cluster, transitions: prefix } = begun;
  const { witnesses } = prefixFindings(start, begun, plan);
  const found: RunFindings = { steps: 0, witnesses, leaders: new Set(), branches: new Set() };
  const actions: Action[] = [];
  let end = cluster;
  let unseen = plan.properties.filter(({ name }) => !witnesses.has(name));
  const note = (shown: Plan['properties']): void => {
    for (const { name } of shown) found.witnesses.set(name, { start, actions: [...actions] });
    if (shown.length > 0) unseen = unseen.filter((property) => !shown.includes(property));
  };
  const watch = async (transitions: Iterable<Transition>): Promise<boolean> => {
    for (const transition of transitions) {
      if (!isWithin(plan.budgets, transition.after)) break;
      const { server, event } = transition.step;
      actions.push(transition.action);
      end = transition.after;
      found.steps++;
      if (server.view.state === 'LEADING') found.leaders.add(server.view.id);
      addAll(found.branches, branchesOf(event));
      note(shownBy(unseen, transition, setup));
      if (pacer.isDue && !(await pacer.rest())) return false;
    }
    return true;
  };

  for (const { step } of prefix) addAll(found.branches, branchesOf(step.event));
  note(unseen.filter((property) => isWitness(property, worldOf(cluster, setup))));
  if (!(await watch(new RandomScheduler(cluster, setup, plan, random).run(episodes)))) return null;
  if (setup.change && !(await watch(finishChange(end, setup, random)))) return null;
  if (!plan.checksRecovery) return found;

  const running = random.shuffle(runningIn(end));
  const mayDoAlone = setup.oraclePolicy !== undefined && grantMakesQuorum(setup.quorum);
  const spare = running.slice(mayDoAlone ? 1 : bareQuorum(running, setup).length);
  const recovery = testRecovery(end, spare.slice(random.below(2) * random.below(spare.length + 1)), setup);
  if (!recovery) return found;
  found.recovery = recovery;
  if (recovery.end === 'failed')
    found.witnesses.set(RECOVERS.name, { start, actions: [...actions], stopped: recovery.stopped });
  // The calm run can show a property too, up to the step at which it passes a budget.
  return (await watch([...recovery.prelude, ...recovery.calm.transitions])) ? found : null;
}

/** One of the plan's start states. Eleven voters have over a billion orders, so they cannot be listed. */
function randomStart({ job, first, starts }: Plan, random: Random): Start {
  if (isChange(job)) return random.pick([...starts]) ?? first;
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
