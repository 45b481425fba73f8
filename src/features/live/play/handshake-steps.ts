import type { Transition } from '../../../../spec/cluster/cluster.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { SyncMode } from '../../../../spec/server/session.js';
import type { Link } from '../servers/link.js';
import type { Packet } from '../servers/packets.js';
import type { Controls } from './controls.js';
import type { LeftOut } from './departure.js';

const MODES: Partial<Record<Packet['type'], SyncMode>> = { DIFF: 'diff', TRUNC: 'trunc', SNAP: 'snap' };

export async function reportEpoch(controls: Controls, { action }: Transition): Promise<void> {
  if (action.peer === undefined) return controls.release(action.server, 'report');
  const link = controls.linkOf(action.server);
  await controls.until(action.peer, 'listens for learners', () => controls.real.connect(link));
  link.pass('learner', 1);
}

export async function answerEpoch(controls: Controls, { action, step }: Transition): Promise<void> {
  await controls.passThrough(action.server, 'leader', 'LEADERINFO');
  const result = 'result' in step.event && step.event.result;
  if (result === 'accepted') await controls.releaseWrite(action.server, 'accept');
  if (result === 'refused') await controls.heldAt(action.server, 'end');
}

export async function ackEpoch(controls: Controls, { action, step }: Transition): Promise<void> {
  const link = controls.linkOf(action.server);
  await controls.passThrough(action.server, 'learner', 'ACKEPOCH');
  if ('result' in step.event && step.event.result === 'ahead')
    await controls.until(link.leader, `hangs up on ${action.server}`, () => link.isClosedByLeader);
}

/**
 * Lets the leader choose how to sync this learner, and queue all up to NEWLEADER. Nothing is passed on yet.
 * Undefined if the leader hangs up instead.
 */
export async function chooseSync(controls: Controls, learner: ServerId): Promise<SyncMode | undefined> {
  const link = controls.linkOf(learner);
  await controls.release(link.leader, 'sync', String(link.port));
  const hasChosen = (): boolean => link.waiting.leader.some(({ type }) => type === 'NEWLEADER');
  await controls.until(link.leader, 'sends NEWLEADER', () => hasChosen() || link.isClosedByLeader);
  return hasChosen() ? MODES[link.waiting.leader[0].type] : undefined;
}

/**
 * A learner cannot give up between reading NEWLEADER and writing currentEpoch, so NEWLEADER is kept back unless
 * the step needs it. It does if it stores anything but the cut of a TRUNC.
 */
export async function sync(controls: Controls, { action, step }: Transition): Promise<LeftOut | undefined> {
  const link = controls.linkOf(action.server);
  const count = await controls.countBefore(action.server, 'leader', 'NEWLEADER');
  const packets = link.waiting.leader.slice(0, count);
  const leftOut = leftOutOf(controls, action.server, packets[0], step.server.view.disk.zxid);
  const bringsWrites = packets.some(({ type }) => type === 'SNAP' || type === 'COMMIT');
  const needsNewLeader = leftOut || (bringsWrites && 'stored' in step.event && step.event.stored);
  link.pass('leader', needsNewLeader ? count + 1 : count);
  const server = controls.processOf(action.server);
  if (needsNewLeader)
    await controls.until(
      action.server,
      'stores the history',
      () => server.heldAt('epoch') ?? server.heldAt('end'),
    );
  return leftOut;
}

function leftOutOf(
  { real }: Controls,
  id: ServerId,
  { type, zxid }: Packet,
  expected: bigint,
): LeftOut | undefined {
  const disk = real.diskOf(id);
  if (type === 'SNAP' ? disk.zxid > zxid : type === 'TRUNC' && disk.snapshot > zxid) return 'sync-below-disk';
  // The spec knows what is left when the history is empty, and then has a later zxid on disk too.
  const isAbsent = type === 'TRUNC' && !disk.logged.includes(zxid);
  return isAbsent && !disk.logged.some((entry) => entry > zxid && entry === expected)
    ? 'trunc-target-absent'
    : undefined;
}

export async function storeEpoch(controls: Controls, { action }: Transition): Promise<void> {
  if (action.peer === undefined) return controls.release(action.server, 'epoch');
  await controls.passThrough(action.server, 'leader', 'NEWLEADER');
  await controls.releaseWrite(action.server, 'epoch');
}

export function ackNewLeader(controls: Controls, { action }: Transition): Promise<void> {
  return controls.passThrough(action.server, 'learner', 'ACK');
}

export async function upToDate(controls: Controls, { action }: Transition): Promise<LeftOut | undefined> {
  const { server: id } = action;
  await controls.passThrough(id, 'leader', 'UPTODATE');
  if (!hasBareCommit(controls.linkOf(id))) return undefined;
  const outcome = await controls.until(id, 'serves', async () =>
    controls.processOf(id).heldAt('end') ? 'gave up' : (await controls.stateOf(id)).serving,
  );
  return outcome === 'gave up' ? 'commit-during-sync' : undefined;
}

/** Whether a COMMIT came between NEWLEADER and UPTODATE, with no PROPOSAL between NEWLEADER and it. */
function hasBareCommit({ passed }: Link): boolean {
  const types = passed.leader.map(({ type }) => type);
  return types[types.indexOf('NEWLEADER') + 1] === 'COMMIT';
}
