// What is compared after each step.

import { needsOracle } from '../../../../spec/oracle/verifier.js';
import { type ServerId, sortIds } from '../../../../spec/server/ensemble.js';
import type { Entry, Files, Memory } from '../../../../spec/server/replica.js';
import { isLeader, isLearner, type Leader } from '../../../../spec/server/roles.js';
import type { Server, View } from '../../../../spec/server/server.js';
import type { Candidate, Envelope } from '../../../../spec/server/vote.js';
import { describeZxid, highestZxid, type Zxid } from '../../../../spec/server/zxid.js';
import { encodeMessage } from '../../../documents/encode.js';
import { messageText } from '../../../ensemble/wording/message-text.js';
import { idText } from '../../../ensemble/wording/values.js';
import { idSet } from '../../../text/wording.js';
import type { RealDisk } from '../../status/disk/data-folder.js';
import type { RealEnsemble, SentPacket } from '../servers/real-ensemble.js';
import type { RealState } from '../servers/server-process.js';
import type { Difference } from './departure.js';
import { isCompared, packetText } from './expected-packets.js';

type Row = readonly [what: string, spec: unknown, real: unknown];
type Outstanding = readonly { readonly zxid: Zxid; readonly acks: readonly ServerId[] }[];

export async function serverDifferences(
  { view, ballots }: Server,
  real: RealEnsemble,
): Promise<Difference[]> {
  const process = real.running.get(view.id);
  const state = (await process?.state()) ?? null;
  const disk = real.diskOf(view.id);
  const rows: Row[] = [
    ['state', view.state, state?.state ?? 'DOWN'],
    ['acceptedEpoch on disk', view.disk.acceptedEpoch, disk.acceptedEpoch],
    ['currentEpoch on disk', view.disk.currentEpoch, disk.currentEpoch],
    ['last zxid on disk', describeZxid(view.disk.zxid), describeZxid(disk.zxid)],
  ];
  if (view.disk.files) rows.push(...fileRows(view.disk.files, disk));
  if (state?.state === view.state) {
    if (view.memory) rows.push(...replicaRows(view, view.memory, state, process?.heldAt('append')?.detail));
    rows.push(...memoryRows(view, state), ...(isLeader(view) ? leaderRows(view, state) : []));
    const waits = { none: 'loop', interrupted: 'loop', finalizing: 'wait' }[ballots.wait];
    if (view.state === 'LOOKING')
      rows.push(['election', pollText(waits), pollText(process?.heldAt('poll')?.detail)]);
  }
  return rows
    .map(([what, spec, jar]) => ({ server: view.id, what, spec: String(spec), jar: String(jar) }))
    .filter(({ spec, jar }) => spec !== jar);
}

function memoryRows(view: View, state: RealState): Row[] {
  const isLooking = view.state === 'LOOKING';
  const rows: Row[] = [
    ['round', view.round, state.round],
    ['needOracle', needsOracle(view), state.needOracle],
    [
      'vote',
      voteText(isLooking ? view.proposal : view.currentVote),
      voteText(isLooking ? state.proposal : state.vote),
    ],
  ];
  const phase = view.session?.phase;
  if (view.memory) return rows;
  if (isLearner(view)) {
    const serves =
      phase === 'serving' ||
      phase === 'orphaned' ||
      (phase === 'syncing' && !view.session.plan['up-to-date']);
    rows.push(['serving of clients', serves, state.serving]);
  }
  // From its sync on, a learner applies each write when its COMMIT comes, which is no step of the spec.
  if (phase !== 'syncing' && phase !== 'serving' && phase !== 'orphaned') {
    const zxid = isLeader(view) && phase === 'established' ? view.session.committedZxid : view.lastZxid;
    rows.push(['last zxid in memory', describeZxid(zxid), describeZxid(state.lastZxid)]);
  }
  return rows;
}

function fileRows({ log, snapshot }: Files, disk: RealDisk): Row[] {
  return [
    ['log', zxidsText(log.map(({ zxid }) => zxid)), zxidsText(disk.logged)],
    // A disk that has been wiped gets its empty snapshot only as the server boots.
    [
      'highest snapshot',
      zxidsText([highestZxid([snapshot?.zxid ?? 0n, 0n])]),
      zxidsText([highestZxid([disk.snapshot, 0n])]),
    ],
  ];
}

/** At the depth `replicated`. `appending` is the zxid that its logging thread is held with. */
function replicaRows(view: View, memory: Memory, state: RealState, appending: string | undefined): Row[] {
  const textOf = (entries: readonly Entry[] = []): string => zxidsText(entries.map(({ zxid }) => zxid));
  const rows: Row[] = [
    ['last zxid in memory', describeZxid(view.lastZxid), describeZxid(state.lastZxid)],
    ['writes in memory', textOf(memory.writes), zxidsText(state.appliedZxids)],
    ['committedLog', textOf(memory.committedLog), zxidsText(state.committedLogZxids)],
  ];
  if (isLeader(view))
    rows.push([
      'toBeApplied',
      textOf(view.session.broadcast?.toBeApplied),
      zxidsText(state.leader?.toBeAppliedZxids ?? []),
    ]);
  if (isLearner(view))
    rows.push(
      ['serving of clients', view.session.intake?.stage === 'serving', state.serving],
      [
        'next write to log',
        textOf(memory.queue.slice(0, 1)),
        zxidsText(appending ? [BigInt(appending)] : []),
      ],
    );
  return rows;
}

/** A write that is there twice counts once. */
function zxidsText(zxids: readonly Zxid[]): string {
  return (
    [...new Set(zxids)]
      .sort((a, b) => Number(a - b))
      .map(describeZxid)
      .join(', ') || 'none'
  );
}

function leaderRows({ session }: Leader, { leader }: RealState): Row[] {
  if (leader?.phase !== session.phase) return [['phase', session.phase, leader?.phase ?? 'none']];
  const outstanding = session.outstanding.map(({ write, acks }) => ({ zxid: write.zxid, acks }));
  return [
    ['new epoch', session.epoch, leader.epoch],
    ['count towards a quorum', idSet(session.counted), idSet(sortIds(leader.counted ?? session.counted))],
    ['outstanding writes', outstandingText(outstanding), outstandingText(leader.outstanding)],
  ];
}

function pollText(detail: string | undefined): string {
  if (detail === undefined) return 'busy';
  return detail === 'wait' ? 'in the finalize wait' : 'waiting for votes';
}

function voteText({ leader, zxid, peerEpoch }: Candidate): string {
  return idText(leader) === '-' ? 'nobody' : `${leader} (zxid ${describeZxid(zxid)}, epoch ${peerEpoch})`;
}

function outstandingText(writes: Outstanding): string {
  const each = writes.map(
    ({ zxid, acks }) => `${describeZxid(zxid)} acknowledged by ${idSet(sortIds(acks))}`,
  );
  return each.join(', ') || 'none';
}

export function voteDifferences(expected: readonly Envelope[], sent: readonly Envelope[]): Difference[] {
  const linesOf = (votes: readonly Envelope[]): Sent[] =>
    votes.map(({ to, message }) => [message.from, `to ${to} (${messageText(encodeMessage(message))})`]);
  return sentDifferences('votes sent', linesOf(expected), linesOf(sent));
}

export function packetDifferences(
  expected: readonly SentPacket[],
  sent: readonly SentPacket[],
): Difference[] {
  const linesOf = (packets: readonly SentPacket[]): Sent[] =>
    packets.filter(isCompared).map((packet) => [packet.from, packetText(packet)]);
  return sentDifferences('packets sent', linesOf(expected), linesOf(sent));
}

type Sent = readonly [from: ServerId, text: string];

/** Threads race, so the order of what one step sends is not compared. */
function sentDifferences(what: string, expected: readonly Sent[], sent: readonly Sent[]): Difference[] {
  const textOf = (all: readonly Sent[], server: ServerId): string =>
    all
      .flatMap(([from, text]) => (from === server ? text : []))
      .sort()
      .join(', ') || 'none';
  return sortIds(new Set([...expected, ...sent].map(([from]) => from)))
    .map((server) => ({ server, what, spec: textOf(expected, server), jar: textOf(sent, server) }))
    .filter(({ spec, jar }) => spec !== jar);
}
