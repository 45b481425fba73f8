// The steps of the depth `replicated`, where they differ from the coarser ones. Each is one packet or one hold.
import type { ActionName } from '../../../../spec/cluster/action.js';
import { serverOf, type Transition } from '../../../../spec/cluster/cluster.js';
import { broadcastOf } from '../../../../spec/replication/handlers.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { Leader } from '../../../../spec/server/roles.js';
import { describeZxid } from '../../../../spec/server/zxid.js';
import type { Link } from '../servers/link.js';
import type { Hold, Place } from '../servers/server-process.js';
import { type Controls, type Drive, STEP_SECONDS } from './controls.js';
import { isCompared } from './expected-packets.js';
import { logNext, untilClientIsTold, zxidOf } from './write-steps.js';

export const FINER_DRIVES: Partial<Record<ActionName, Drive>> = {
  async sync(controls, { action, step }) {
    // Otherwise the leader has made its choice already, and the learner reads it in later steps.
    if (step.event.kind !== 'sync-refused') return;
    const link = controls.linkOf(action.server);
    await controls.release(link.leader, 'sync', String(link.port));
    await controls.until(link.leader, `hangs up on ${action.server}`, () => link.isClosedByLeader);
  },
  'read-packet': readPacket,
  // A learner does all of its disk writes at NEWLEADER but the epoch's without a pause.
  'store-history': async () => {},
  async 'store-epoch'(controls, { action, step }) {
    if (step.server.view.state === 'LEADING') return controls.release(action.server, 'epoch');
    await controls.releaseWrite(action.server, 'epoch');
    await controls.heldAt(action.server, 'send-ack');
  },
  'ack-new-leader': (controls, { action }) => controls.release(action.server, 'send-ack'),
  log: (controls, { step }) => logNext(controls, step.server.view),
  'log-late': logLate,
  'ack-write': (controls, { action }) => controls.release(action.server, 'ack'),
  'read-ack': readAck,
  'read-old-ack': readAck,
  async apply(controls, transition) {
    await controls.release(transition.action.server, 'apply');
    await untilClientIsTold(controls, transition.action.server, zxidOf(transition));
  },
};

async function readPacket(controls: Controls, { action, step: { event } }: Transition): Promise<void> {
  const { server: id } = action;
  const link = controls.linkOf(id);
  const server = controls.processOf(id);
  link.pass('leader', 1 + link.waiting.leader.findIndex(isCompared));
  if (event.kind === 'failed' && event.exits) {
    if (!(await controls.real.supervisor.waitFor(STEP_SECONDS, () => server.isDown))) return;
    await controls.real.kill(id);
    controls.real.exited.add(id);
  } else if (event.kind === 'failed') {
    await controls.heldAt(id, 'end');
    // It is held before it closes its socket, so its leader goes on sending what will never be read.
    link.isIgnored.leader = true;
  } else if (event.kind === 'packet-read' && event.type === 'NEWLEADER')
    await controls.until(id, 'stores the history', () => server.heldAt('epoch') ?? server.heldAt('send-ack'));
}

/** ACKs that the spec has dropped, because they can change nothing, are passed on with the next that can. */
async function readAck(controls: Controls, { action, before }: Transition): Promise<void> {
  const learner = action.peer as ServerId;
  const isClosed = action.action === 'read-old-ack';
  const leader = serverOf(before, action.server)?.view as Leader;
  const zxid = broadcastOf(leader).handlers.find(
    (one) => one.id === learner && isClosed === Boolean(one.isClosed) && one.phase !== 'acked',
  )?.acks[0];
  // The link of a learner that has thrown is closed in the spec, but becomes an old one only at its give-up.
  const { oldLinks, links: current } = controls.real;
  const links = [...(isClosed ? oldLinks : []), ...current.values()].filter(
    (link) => link.learner === learner,
  );
  const placeOn = ({ waiting }: Link): number =>
    waiting.learner.findIndex((packet) => packet.type === 'ACK' && packet.zxid === zxid);
  const link = await controls.until(learner, `has sent ACK ${describeZxid(zxid ?? 0n)}`, () =>
    links.find((one) => one.leader === leader.id && placeOn(one) >= 0),
  );
  link.pass('learner', 1 + placeOn(link));
}

function lateHold(controls: Controls, id: ServerId, place: Place, detail?: string): Hold | undefined {
  return controls
    .processOf(id)
    .holdsOf('late')
    .find((hold) => hold.place === place && hold.detail === detail);
}

/** Such a thread dies as it acknowledges its first flush on a closed socket. Only a batch gets further. */
export function canLogLate(controls: Controls, transition: Transition | null): boolean {
  return Boolean(
    transition && lateHold(controls, transition.action.server, 'append', String(zxidOf(transition))),
  );
}

async function logLate(controls: Controls, transition: Transition): Promise<void> {
  const { server: id } = transition.action;
  for (const [place, detail] of [['append', String(zxidOf(transition))], ['flush']] as const) {
    const hold = await controls.until(id, 'logs a write of its last session', () =>
      lateHold(controls, id, place, detail),
    );
    await controls.processOf(id).release(hold);
  }
}
