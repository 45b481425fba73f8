import type { Action } from '../../../spec/cluster/action.js';
import { canonicalKey } from '../../../spec/cluster/canonical-key.js';
import { type Cluster, deliverable, perform, type Transition } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { begin } from '../../../spec/cluster/start.js';
import type { ServerId } from '../../../spec/election/ensemble.js';
import type { Property } from '../../../spec/properties/property.js';
import type { Pacer } from '../../engine/pacer.js';
import type { Witness } from '../check/findings.js';
import type { Plan } from '../check/plan.js';
import { takeAll } from '../check/witness-trace.js';
import { type Performer, takePossible } from '../schedule/shrink.js';
import { aftermathOf, isWithin, runningIn, shownBy } from './judges.js';

type Run = readonly Transition[];
/** How much of the run it takes to show the fault, or null. Its first `known` steps have been seen before. */
type Judge = (run: Run, known: number) => Run | null;

/**
 * Drops steps until none can go. With no property, the witness is of `recovers`. If the pacer stops it, the
 * witness is still real, only longer.
 */
export async function shrinkWitness(
  witness: Witness,
  property: Property | undefined,
  plan: Plan,
  pacer: Pacer,
): Promise<Witness> {
  const { start, actions, stopped = [] } = witness;
  const { setup, cluster } = begin(start, plan.ruleSet.rules);
  const affordable: Performer = (before, action) => {
    const transition = perform(before, action, setup) ?? performAlike(before, action, setup);
    return transition && isWithin(plan.budgets, transition.after) ? transition : null;
  };
  const whole = takeAll(cluster, actions, setup);
  if (!whole) throw new Error('the steps of a random run are not possible');
  let best: Run = whole;
  const judge = property ? showing(property, setup) : failingToRecover(cluster, whole, stopped, setup);

  /** Tries the run with other actions from `at` on. */
  const attempt = (at: number, rest: readonly Action[]): void => {
    const run = [...best.slice(0, at), ...takePossible(best[at - 1]?.after ?? cluster, rest, affordable)];
    best = judge(run, at) ?? best;
  };
  function* attempts(): Generator<void> {
    const actionsFrom = (at: number): Action[] => best.slice(at).map(({ action }) => action);
    // Whole servers go first, then stretches that halve in length: single steps alone would take minutes.
    for (let length = Number.POSITIVE_INFINITY; best.length < length; ) {
      length = best.length;
      yield attempt(
        0,
        best.filter(hasEffect).map(({ action }) => action),
      );
      for (const id of setup.ids)
        yield attempt(
          0,
          actionsFrom(0).filter(({ server }) => server !== id),
        );
      for (let size = 2 ** Math.floor(Math.log2(best.length)); size >= 1; size /= 2)
        for (let end = best.length; end > 0; end = Math.min(end - size, best.length))
          yield attempt(Math.max(0, end - size), actionsFrom(end));
    }
  }
  let rested = performance.now();
  for (const _ of attempts()) {
    if (performance.now() - rested < 50) continue;
    if (!(await pacer.rest())) break;
    rested = performance.now();
  }
  const running = runningIn(best.at(-1)?.after ?? cluster);
  return {
    start,
    actions: best.map(({ action }) => action),
    stopped: stopped.filter((id) => running.includes(id)),
  };
}

/** With an earlier election dropped, the same vote is cast in another round or epoch. That one will do. */
function performAlike(cluster: Cluster, action: Action, setup: Setup): Transition | null {
  const { message: wanted, server } = action;
  const alike =
    wanted &&
    deliverable(cluster, setup).findLast(
      ({ to, message: { from, leader, state } }) =>
        to === server && from === wanted.from && leader === wanted.leader && state === wanted.state,
    );
  return alike ? perform(cluster, { ...action, message: alike.message }, setup) : null;
}

function hasEffect({ step, before }: Transition): boolean {
  return step.sent.length > 0 || step.peer !== undefined || !before.servers.includes(step.server);
}

function showing(property: Property, setup: Setup): Judge {
  return (run, known) => {
    const at = run.findIndex((step, at) => at >= known && shownBy([property], step, setup).length > 0);
    return at < 0 ? null : run.slice(0, at + 1);
  };
}

/** It must fail as it did, or a new fault could shrink into the known cycle. */
function failingToRecover(from: Cluster, whole: Run, stopped: readonly ServerId[], setup: Setup): Judge {
  const ends = new Map<string, string | undefined>();
  const endOf = (run: Run): string | undefined => {
    const cluster = run.at(-1)?.after ?? from;
    const survivors = cluster.servers.filter(({ view }) => !stopped.includes(view.id));
    const key = canonicalKey([survivors, setup.network === 'fifo' && cluster.inFlight]);
    if (!ends.has(key)) ends.set(key, aftermathOf(cluster, stopped, setup)?.end);
    return ends.get(key);
  };
  const failure = endOf(whole);
  return (run) => (endOf(run) === failure ? run : null);
}
