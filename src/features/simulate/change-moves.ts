// The steps that a random run has only in a change of membership.

import { settle } from '../../../spec/calm/settle.js';
import { ACTIONS, type Move } from '../../../spec/cluster/action.js';
import {
  type Cluster,
  movesBesidesDeliveries,
  type Transition,
  takeMove,
} from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import type { Random } from './random.js';

/** In a change, some servers have a file that does not list them. Starting one leads nowhere. */
export function isFutileStart({ action, take }: Move, { change }: Setup): boolean {
  return change !== undefined && action.action === 'start' && take().event.kind === 'boot-refused';
}

/**
 * Random faults seldom leave the ensemble quiet long enough for a change, so the rest of it is made
 * afterwards.
 */
export function* finishChange(from: Cluster, setup: Setup, random: Random): Generator<Transition> {
  let cluster = from;
  // Each server is started once and restarted once, and one reconfig is enough.
  for (let turn = 0; turn <= 2 * setup.ids.length + 1; turn++) {
    const calm = settle(cluster, setup);
    if (calm.end === 'out-of-steps') return;
    yield* calm.transitions;
    const moves = calm.cluster.servers
      .flatMap((server) => movesBesidesDeliveries(calm.cluster, server, setup))
      .filter((move) => ACTIONS[move.action.action].byOperator && !isFutileStart(move, setup));
    const move = random.pick(moves);
    if (!move) return;
    const transition = takeMove(calm.cluster, move, setup);
    yield transition;
    cluster = transition.after;
  }
}
