// The operator's steps in a random run of an upgrade.
import {
  type Cluster,
  movesBesidesDeliveries,
  type Transition,
  takeMove,
} from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { dueForUpgrade } from '../../../spec/cluster/upgrade.js';
import { Walk } from '../../../spec/cluster/walk.js';
import { worldOf } from '../../../spec/properties/property.js';
import { isRunning } from '../../../spec/server/server.js';
import type { Episode } from './episodes.js';
import type { Random } from './random.js';

/** The episodes before the first restart, and then those after each. Many a stage has none. */
export function stagesOf(
  episodes: readonly Episode[],
  cluster: Cluster,
  setup: Setup,
  random: Random,
): Episode[][] {
  const restarts = dueForUpgrade(worldOf(cluster, setup).servers, { ...setup, upgrade: {} }).length;
  const stages = Array.from({ length: restarts + 1 }, (): Episode[] => []);
  for (const episode of episodes) random.pick(stages)?.push(episode);
  return stages;
}

/** The operator goes on only once every server runs. */
export function startCrashed(cluster: Cluster, setup: Setup): Transition[] {
  const crashed = cluster.servers.filter(({ view }) => !isRunning(view));
  return new Walk(cluster, setup).takePossible(
    crashed.map(({ view }) => ({ action: 'start', server: view.id })),
  ).transitions;
}

/** Undefined unless the ensemble is at rest. */
export function nextRestart(cluster: Cluster, setup: Setup, random: Random): Transition | undefined {
  const moves = cluster.servers.flatMap((server) => movesBesidesDeliveries(cluster, server, setup));
  const move = random.pick(moves.filter(({ action }) => action.action === 'restart'));
  return move && takeMove(cluster, move, setup);
}
