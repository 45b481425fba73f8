import type { Mark } from '../../../spec/bugs/causes.js';
import type { Action } from '../../../spec/cluster/action.js';
import {
  type Cluster,
  deliverable,
  movesBesidesDeliveries,
  perform,
  serverOf,
  type Transition,
  takeMove,
} from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { begin } from '../../../spec/cluster/start.js';
import { type Performer, Walk } from '../../../spec/cluster/walk.js';
import type { Property } from '../../../spec/properties/property.js';
import { canonicalKey, sameValue } from '../../../spec/server/canonical-key.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import type { Pacer } from '../../engine/pacer.js';
import { Shrinker } from '../../engine/shrinker.js';
import { remembered } from '../../engine/store/memo.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { retake } from '../../ensemble/schedule/retake.js';
import type { Witness } from '../../ensemble/search/findings.js';
import { isWithin, type RecoveryTest, runningIn, shownBy, testRecovery } from './evaluate.js';
import { bareQuorum } from './partitions.js';

type Run = readonly Transition[];
/** The run up to the step that shows the fault, or null. The first `known` steps are known not to show it. */
type Reproduces = (run: Run, known: number) => Run | null;

/** How a calm run failed. It must go on failing so, or a new fault could shrink into the known cycle. */
type Failure = readonly Mark[];

function failsWith(failure: Failure, recovery: RecoveryTest | null): recovery is RecoveryTest {
  return recovery?.end === 'failed' && sameValue(recovery.symptoms, failure);
}

/** Drops steps until none can go. If the pacer stops it, the witness is still real, only longer. */
export async function shrinkWitness(
  witness: Witness,
  goal: Property | Failure,
  plan: Plan,
  pacer: Pacer,
): Promise<Witness> {
  const { start, actions } = witness;
  const begun = begin(start, plan.ruleSet);
  const { setup, cluster } = begun;
  const affordable: Performer = (before, action) => {
    const transition = perform(before, action, setup) ?? performAlike(before, action, setup);
    return transition && isWithin(plan.budgets, transition.after) ? transition : null;
  };
  const whole = new Walk(cluster, setup);
  if (!whole.takeAll(actions)) throw new Error('the steps of a random run are not possible');
  const isOfRecovery = !('test' in goal);
  const stopped = isOfRecovery
    ? await mostStopped(whole.cluster, witness.stopped ?? [], goal, setup, pacer)
    : [];
  const reproduces = isOfRecovery
    ? failingToRecover(cluster, stopped, goal, setup)
    : showing(goal, whole.cluster, setup);

  const byServer = setup.ids.map((id) => (step: Transition) => step.action.server === id);
  const shrinker = new Shrinker(whole.transitions, { groups: [(step) => !hasEffect(step), ...byServer] });
  // The test must first see the run that the others are to beat.
  reproduces(shrinker.best, shrinker.best.length);
  for (const candidate of shrinker.candidates()) {
    if (!(await pacer.rest())) break;
    shrinker.best = reproduces(retake(candidate, begun, affordable), candidate.kept.length) ?? shrinker.best;
  }
  const { best } = shrinker;
  const running = runningIn(best.at(-1)?.after ?? cluster);
  return {
    start,
    actions: best.map(({ action }) => action),
    stopped: stopped.filter((id) => running.includes(id)),
  };
}

/**
 * Once an earlier election is dropped, a vote is sent in another round or epoch. This delivers that one
 * instead.
 */
function performAlike(cluster: Cluster, action: Action, setup: Setup): Transition | null {
  const { message: wanted, server } = action;
  if (wanted && cluster.connections) return performOnSameLink(cluster, action, setup);
  const alike =
    wanted &&
    deliverable(cluster, setup).findLast(
      ({ to, message: { from, leader, state } }) =>
        to === server && from === wanted.from && leader === wanted.leader && state === wanted.state,
    );
  return alike ? perform(cluster, { ...action, message: alike.message }, setup) : null;
}

/** On `tcp` a step takes whatever is next in its queue. */
function performOnSameLink(cluster: Cluster, wanted: Action, setup: Setup): Transition | null {
  const server = serverOf(cluster, wanted.server);
  const move = (server ? movesBesidesDeliveries(cluster, server, setup) : []).find(
    ({ action: { action, peer, message } }) =>
      action === wanted.action && peer === wanted.peer && message?.from === wanted.message?.from,
  );
  return move ? takeMove(cluster, move, setup) : null;
}

function hasEffect({ step, before }: Transition): boolean {
  return (
    step.connections !== undefined ||
    step.sent.length > 0 ||
    step.peer !== undefined ||
    !before.servers.includes(step.server)
  );
}

/** A shorter run may do without some of the hazards. It must not add one, or a new fault could pass for a known one. */
function showing(property: Property, end: Cluster, setup: Setup): Reproduces {
  let allowed = end.history.hazards ?? [];
  return (run, known) => {
    const at = run.findIndex((step, at) => at >= known && shownBy([property], step, setup).length > 0);
    if (at < 0) return null;
    const { hazards = [] } = run[at].after.history;
    if (!hazards.every((hazard) => allowed.includes(hazard))) return null;
    allowed = hazards;
    return run.slice(0, at + 1);
  };
}

/**
 * Stops as many servers as the failure allows: the calm run of a bare quorum is far shorter to read and to
 * repeat.
 */
async function mostStopped(
  cluster: Cluster,
  stopped: readonly ServerId[],
  failure: Failure,
  setup: Setup,
  pacer: Pacer,
): Promise<readonly ServerId[]> {
  const survivors = runningIn(cluster).filter((id) => !stopped.includes(id));
  for (const at of survivors.keys()) {
    const kept = bareQuorum([...survivors.slice(at), ...survivors.slice(0, at)], setup);
    if (kept.length === survivors.length || !(await pacer.rest())) break;
    const spare = setup.ids.filter((id) => !kept.includes(id));
    if (failsWith(failure, testRecovery(cluster, spare, setup))) return spare;
  }
  return stopped;
}

/** The calm run is part of the trace, so a step is not dropped at the price of a longer whole. */
function failingToRecover(
  from: Cluster,
  stopped: readonly ServerId[],
  failure: Failure,
  setup: Setup,
): Reproduces {
  const calmSteps = new Map<string, number>();
  let shortest = Number.MAX_SAFE_INTEGER;
  return (run) => {
    const cluster = run.at(-1)?.after ?? from;
    const survivors = cluster.servers.filter(({ view }) => !stopped.includes(view.id));
    const key = canonicalKey([survivors, setup.network === 'fifo' && cluster.inFlight, cluster.connections]);
    const steps = remembered(calmSteps, key, () => {
      const recovery = testRecovery(cluster, stopped, setup);
      return failsWith(failure, recovery) ? recovery.calm.transitions.length : Number.POSITIVE_INFINITY;
    });
    if (run.length + steps > shortest) return null;
    shortest = run.length + steps;
    return run;
  };
}
