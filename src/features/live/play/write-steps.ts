import type { Transition } from '../../../../spec/cluster/cluster.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { View } from '../../../../spec/server/server.js';
import { describeZxid, type Zxid, zxidFromHex } from '../../../../spec/server/zxid.js';
import type { Controls } from './controls.js';

export function zxidOf({ step: { event } }: Transition): Zxid {
  return zxidFromHex(('zxid' in event && event.zxid) || '0x0');
}

export function write({ real }: Controls, transition: Transition): Promise<void> {
  return real.write(transition.action.server, zxidOf(transition));
}

/** For `log`, and for a `store-history` that the logging thread does. */
export function log(controls: Controls, transition: Transition): Promise<void> {
  return logThrough(controls, transition.step.server.view, zxidOf(transition));
}

export async function ackWrite(controls: Controls, transition: Transition): Promise<void> {
  const { action, step } = transition;
  const zxid = zxidOf(transition);
  if (action.peer === undefined) await controls.release(action.server, 'ack');
  else {
    // A follower that had the write on disk already logs it again before it acknowledges it.
    await logThrough(controls, step.server.view, zxid);
    await controls.passThrough(action.server, 'learner', 'ACK', zxid);
  }
  if (step.event.kind === 'committed') await untilClientIsTold(controls, action.peer ?? action.server, zxid);
}

export async function untilClientIsTold(controls: Controls, leader: ServerId, zxid: Zxid): Promise<void> {
  const does = `tells its client that ${describeZxid(zxid)} succeeded`;
  await controls.until(leader, does, () => controls.real.acknowledged.includes(zxid));
}

/** Lets the logging thread append and flush every write that it has queued, up to this one. */
async function logThrough(controls: Controls, view: View, last: Zxid): Promise<void> {
  const { id, state } = view;
  if (state !== 'LEADING') {
    const link = controls.linkOf(id);
    const isInDiff = link.passed.leader.some(({ type, zxid }) => type === 'PROPOSAL' && zxid === last);
    if (!isInDiff)
      await controls.passThrough(id, 'leader', state === 'OBSERVING' ? 'INFORM' : 'PROPOSAL', last);
  }
  while ((controls.logged.get(id) ?? -1n) < last) await logNext(controls, view);
}

export async function logNext(controls: Controls, { id, state, proposal }: View): Promise<void> {
  const server = controls.processOf(id);
  // The spec has no step for a leader's acknowledging a write that the others have committed meanwhile.
  const late = controls.logged.has(id) && server.heldAt('ack');
  if (late) await server.release(late);
  const zxid = BigInt((await controls.releaseWrite(id, 'append')).detail ?? 0);
  controls.logged.set(id, zxid);
  await controls.releaseWrite(id, 'flush');
  if (state === 'FOLLOWING') controls.expected.push({ from: id, to: proposal.leader, type: 'ACK', zxid });
  if (state === 'LEADING') await controls.heldAt(id, 'ack');
}
