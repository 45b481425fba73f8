// Zab's broadcast: `Leader.propose`, the logging of a proposal, and `Leader.processAck`.
import { castDraft } from 'immer';
import { activateOnLeader } from '../membership/activation.js';
import { lastSeen, versionOf } from '../server/configuration.js';
import { hasWrite, type Log, lastZxidOf, type Write, withWrites } from '../server/disk.js';
import { type ServerId, withId } from '../server/ensemble.js';
import { produce } from '../server/produce.js';
import type { Leader } from '../server/roles.js';
import type { View } from '../server/server.js';
import { counterOf, LAST_COUNTER, zxidToHex } from '../server/zxid.js';
import { withSession } from './epochs.js';
import type { HandshakeContext, HandshakeStep } from './step.js';

export function takesWrites({ session }: Leader, { rules }: HandshakeContext): boolean {
  return (
    session.phase === 'established' || (session.phase !== 'epoch-reports' && rules.servesBeforeEstablished())
  );
}

/** Whether the leader, whose `context` it is, heeds this server's acknowledgements and pings. */
export function countsInBroadcast({ id, state }: View, { rules, quorum }: HandshakeContext): boolean {
  return rules.countsInBroadcast(id, quorum, state === 'OBSERVING');
}

/** The last counter is never used: the leader shuts down instead, so that a new epoch begins. */
export function propose(leader: Leader): HandshakeStep {
  const { outstanding, committedZxid } = leader.session;
  const zxid = (outstanding.at(-1)?.write.zxid ?? committedZxid) + 1n;
  if (counterOf(zxid) === LAST_COUNTER) return { leader, event: { kind: 'rolled-over' } };
  return {
    leader: produce(leader, ({ session }) => {
      session.outstanding.push({ write: { zxid, by: leader.id }, acks: [] });
    }),
    event: { kind: 'proposed', zxid: zxidToHex(zxid) },
  };
}

/** A server's log after its next disk write, if it lacks anything. Observers are sent only commits. */
export function nextLog(leader: Leader, { state, disk }: View): Log | null {
  const { committed, outstanding } = leader.session;
  if (disk.zxid < committed.base && disk.log.base < committed.base)
    return { base: committed.base, writes: disk.log.writes };
  const proposed = state === 'OBSERVING' ? [] : outstanding.map(({ write }) => write);
  // A proposal that a TRUNC has left in the log is sent again. Its second copy changes nothing, and is no step.
  const lacks = (write: Write): boolean => !hasWrite(disk.log, write);
  const next =
    committed.writes.find((write) => write.zxid > disk.zxid && lacks(write)) ?? proposed.find(lacks);
  // A reconfig reaches the files before it reaches the log.
  const reconfig = versionOf(lastSeen(leader.disk));
  const waits = next?.zxid === reconfig && versionOf(lastSeen(disk)) < reconfig;
  return next && !waits ? withWrites(disk.log, [next]) : null;
}

/** Whether this server has yet to log something that its leader has committed. */
export function lagsCommits(leader: Leader, view: View): boolean {
  return nextLog(withSession(leader, { outstanding: [] }), view) !== null;
}

export function appendLog<T extends View>(view: T, log: Log): T {
  const zxid = lastZxidOf(log);
  return produce(view, (draft) => {
    draft.disk.log = castDraft(log);
    draft.disk.zxid = zxid;
    draft.lastZxid = zxid;
  });
}

/** The oldest write that this server has logged and the leader has no acknowledgement of. */
export function unackedWrite(leader: Leader, { id, disk }: View): Write | undefined {
  return leader.session.outstanding.find(({ write, acks }) => !acks.includes(id) && hasWrite(disk.log, write))
    ?.write;
}

/** Writes commit in order, so only the oldest outstanding one can. */
export function ackWrite(
  leader: Leader,
  from: ServerId,
  write: Write,
  context: HandshakeContext,
): HandshakeStep {
  const zxid = zxidToHex(write.zxid);
  const acked = produce(leader, ({ session }) => {
    for (const entry of session.outstanding)
      if (entry.write.zxid === write.zxid) entry.acks = [...withId(entry.acks, from)];
  });
  const [oldest, ...later] = acked.session.outstanding;
  if (oldest.write.zxid !== write.zxid || !context.rules.commitQuorum(oldest.acks, context.quorum)) {
    return { leader: acked, event: { kind: 'write-acked', zxid } };
  }
  const committed = withWrites(leader.session.committed, [write]);
  const after = withSession(leader, { committed, committedZxid: write.zxid, outstanding: later });
  const isReconfig = write.zxid === leader.disk.pending?.version;
  return {
    leader: isReconfig ? activateOnLeader(after, oldest.acks, later.at(-1)?.write.zxid ?? write.zxid) : after,
    event: { kind: 'committed', zxid, quorum: oldest.acks },
  };
}
