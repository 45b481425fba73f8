import type { Action } from '../../../spec/cluster/action.js';
import { type Branch, branchesOf } from '../../../spec/cluster/branches.js';
import type { Transition } from '../../../spec/cluster/cluster.js';
import { begin } from '../../../spec/cluster/start.js';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import { isWitness, worldOf } from '../../../spec/properties/property.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import type { Pacer } from '../../engine/pacer.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { addAll, type Witness } from '../../ensemble/search/findings.js';
import { prefixFindings } from '../../ensemble/search/prefix-witnesses.js';
import { bareQuorum } from './casts.js';
import { type Aftermath, aftermathOf, isWithin, runningIn, shownBy } from './judges.js';
import { finishChange } from './offers.js';
import { Player } from './player.js';
import { randomStart } from './random-start.js';
import { stormOf } from './storm.js';

export interface RunFindings {
  steps: number;
  /** Absent if recovery was not tested. */
  recovery?: Aftermath['end'];
  readonly witnesses: Map<string, Witness>;
  readonly leaders: Set<ServerId>;
  readonly branches: Set<Branch>;
}

/** Plays one storm and then the calm schedule. Null if it was stopped, since half a run is not repeatable. */
export async function runOnce(
  plan: Plan,
  seed: number,
  run: number,
  pacer: Pacer,
): Promise<RunFindings | null> {
  const { episodes, dice } = stormOf(seed, run);
  const start = randomStart(plan, dice);
  const begun = begin(start, plan.ruleSet.rules);
  const { setup, cluster, transitions: prefix } = begun;
  const { witnesses } = prefixFindings(start, begun, plan.properties);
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
  if (!(await watch(new Player(cluster, setup, plan, dice).play(episodes)))) return null;
  if (setup.change && !(await watch(finishChange(end, setup, dice)))) return null;
  if (!plan.checksRecovery) return found;

  const running = dice.shuffle(runningIn(end));
  const spare = running.slice(bareQuorum(running, setup).length);
  const aftermath = aftermathOf(end, spare.slice(dice.below(2) * dice.below(spare.length + 1)), setup);
  if (!aftermath) return found;
  found.recovery = aftermath.end;
  if (aftermath.end === 'failed' || aftermath.end === 'known')
    found.witnesses.set(RECOVERS.name, { start, actions: [...actions], stopped: aftermath.stopped });
  // As far as the budgets go, these are steps like any others.
  return (await watch([...aftermath.prelude, ...aftermath.calm.transitions])) ? found : null;
}
