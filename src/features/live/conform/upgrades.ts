// The runs of `conform --live --next-jar`: whole upgrades, with random steps around each restart.
import { settle, startOfCalm } from '../../../../spec/calm/settle.js';
import { dueForUpgrade, isAtRest } from '../../../../spec/cluster/upgrade.js';
import type { Walk } from '../../../../spec/cluster/walk.js';
import { isRunning, type View } from '../../../../spec/server/server.js';
import { chosenMoves, type Schedule } from '../../../ensemble/schedule/schedule.js';
import { PlanPlayer } from '../play/plan-player.js';
import type { Player } from '../play/player.js';

/** Enough for a restarted server to join, or for an election and most of its handshake. */
const STEPS_PER_STAGE = 45;
/** A calm run is planned again when a real leader chooses another sync. */
const MAX_SETTLES = 5;

/**
 * The ensemble first settles by the calm schedule, so that the disks decide who leads. The run ends early if it
 * cannot come to rest, as when a server stays out because it has accepted a later epoch.
 */
export async function playUpgrade(player: Player, schedule: Schedule): Promise<void> {
  const { walk } = player;
  const moves = chosenMoves(schedule, walk);
  const wander = async (): Promise<void> => {
    for (let steps = 0; steps < STEPS_PER_STAGE; steps++) {
      const { done, value } = moves.next();
      if (done) return;
      await player.take(value.action);
    }
  };

  for (let stage = 0; await comeToRest(player); stage++) {
    const leader = viewsOf(walk).find(({ state }) => state === 'LEADING') as View;
    // Every release in turn gets something to load that another has written.
    await player.take({ action: 'write', server: leader.id });
    const due = (await comeToRest(player)) ? dueForUpgrade(viewsOf(walk), walk.setup) : [];
    if (due.length === 0) return;
    await player.take({ action: 'restart', server: due[schedule.choices[stage] % due.length] });
    await wander();
  }
}

export function isUpgraded(walk: Walk): boolean {
  const views = viewsOf(walk);
  return views.every(({ disk }) => disk.upgraded) && isAtRest(views, walk.setup);
}

async function comeToRest(player: Player): Promise<boolean> {
  const { walk } = player;
  for (const view of viewsOf(walk))
    if (!isRunning(view)) await player.take({ action: 'start', server: view.id });
  for (let tries = 0; tries < MAX_SETTLES; tries++) {
    const { end, transitions } = settle(startOfCalm(walk.cluster, walk.setup), walk.setup);
    if (end !== 'settled' || transitions.length === 0) break;
    await new PlanPlayer(player).play(transitions);
  }
  return isAtRest(viewsOf(walk), walk.setup);
}

function viewsOf({ cluster }: Walk): View[] {
  return cluster.servers.map(({ view }) => view);
}
