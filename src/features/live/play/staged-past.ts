// A `resume` sets a server down in an ensemble that was established earlier. Real servers have to get there by steps.

import type { Action, ActionName } from '../../../../spec/cluster/action.js';
import { coldCluster, serverOf } from '../../../../spec/cluster/cluster.js';
import { makeSetup, type Setup } from '../../../../spec/cluster/setup.js';
import { Walk } from '../../../../spec/cluster/walk.js';
import { MAX_PAST_WRITES } from '../../../../spec/replication/past.js';
import { type Disk, makeDisk } from '../../../../spec/server/disk.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { isDecided, type View } from '../../../../spec/server/server.js';
import { makeVote, notificationOf } from '../../../../spec/server/vote.js';
import {
  counterOf,
  describeZxid,
  epochOf,
  highestZxid,
  makeZxid,
  type Zxid,
} from '../../../../spec/server/zxid.js';
import { deliverStray } from '../../../ensemble/traces/replay.js';
import { InputError } from '../../../text/input-error.js';
import { firstMove } from './owed-steps.js';

const UP_TO_SYNC = ['report-epoch', 'answer-epoch', 'ack-epoch', 'sync'] as const;
// biome-ignore format: a list
const AFTER_SYNC = [
  'store-epoch', 'ack-new-leader', 'up-to-date', 'log', 'ack-write', 'read-packet', 'read-ack', 'apply',
] as const;

export interface StagedPast {
  readonly setup: Setup;
  readonly disks: readonly Disk[];
  /** From those disks to the ensemble that the run resumes. Servers that it does not resume still run at the end. */
  readonly actions: readonly Action[];
}

/**
 * Every server takes part, and is told by made-up votes whom to follow, since the leader need not be the one that
 * would win. The handshake and the epoch's writes are real.
 */
export function stagedPast(
  { setup: later, cluster }: Walk,
  leaderId: ServerId,
  past: readonly Zxid[],
): StagedPast {
  const views = cluster.servers.map(({ view }) => view);
  const resumed = views.filter(isDecided);
  const leader = views[later.ids.indexOf(leaderId)];
  const epoch = leader.disk.currentEpoch;
  const earlier = past.findLast((zxid) => epochOf(zxid) < epoch) ?? 0n;
  const last = highestZxid([earlier, ...[leader, ...resumed].map(({ disk }) => disk.zxid)]);
  for (const view of resumed) refuseIf(whyNeverSo(view, epoch, earlier));
  const writes = epochOf(last) === epoch ? counterOf(last) : 0;
  if (writes > MAX_PAST_WRITES)
    refuseIf(`it would take ${writes} writes, and the limit is ${MAX_PAST_WRITES}`);

  const setup = makeSetup(
    { ...later, until: later.until === 'elected' ? 'established' : later.until, down: [] },
    later.ruleSet,
  );
  const disks = setup.ids.map(() => makeDisk(earlier, epoch - 1));
  const walk = new Walk(coldCluster(setup, disks), setup);
  const vote = { leader: leaderId, zxid: makeZxid(epoch - 1, 0), peerEpoch: epoch - 1 };
  for (const server of setup.ids) {
    walk.take({ action: 'start', server });
    for (const from of setup.quorum.voters) {
      const message = notificationOf(from, makeVote(vote, 1, from === leaderId ? 'LEADING' : 'FOLLOWING'));
      if (serverOf(walk.cluster, server)?.view.state === 'LOOKING')
        walk.take({ action: 'deliver', server, message }, deliverStray);
    }
  }
  const takeAll = (names: readonly ActionName[], ids: readonly ServerId[]): void => {
    const nextMove = (): Action | undefined =>
      walk.cluster.servers
        .map((one) => ids.includes(one.view.id) && firstMove(walk, one, names))
        .find(Boolean) || undefined;
    for (let next = nextMove(); next; next = nextMove()) walk.take(next);
  };
  // All sync before the leader is established. A later one could be sent a snapshot, which would move its zxid.
  takeAll(UP_TO_SYNC, setup.ids);
  takeAll(AFTER_SYNC, setup.ids);
  for (let counter = 1; counter <= writes; counter++) {
    const zxid = makeZxid(epoch, counter);
    const holders = views.filter((view) => view === leader || !isDecided(view) || view.disk.zxid >= zxid);
    walk.take({ action: 'write', server: leaderId });
    takeAll(
      AFTER_SYNC,
      holders.map(({ id }) => id),
    );
  }
  const isCommitted = walk.cluster.history.committed.length === writes;
  if (isDecided(leader) && (!isCommitted || last > leader.disk.zxid))
    refuseIf(`no quorum has all of leader ${leaderId}'s log, or a learner has more`);
  for (const { id, disk, lastZxid } of resumed) {
    const staged = serverOf(walk.cluster, id)?.view;
    if (staged?.disk.zxid !== disk.zxid || (staged.memory && staged.lastZxid !== lastZxid))
      refuseIf(`server ${id} cannot have come to ${describeZxid(disk.zxid)}`);
  }
  return { setup, disks, actions: walk.actions };
}

function whyNeverSo({ id, disk }: View, epoch: number, earlier: Zxid): string | undefined {
  if (epoch < 1) return 'no leader is ever established in epoch 0';
  if (disk.currentEpoch !== epoch || disk.acceptedEpoch !== epoch)
    return `server ${id}'s epochs are not its leader's`;
  return disk.zxid < earlier
    ? `a sync would have brought server ${id} to ${describeZxid(earlier)}`
    : undefined;
}

function refuseIf(reason: string | undefined): void {
  if (reason)
    throw new InputError(
      `--live: real servers cannot be brought to the ensemble that this run resumes: ${reason}`,
    );
}
