// What is compared after each step.
import { type ServerId, sortIds } from '../../../../spec/server/ensemble.js';
import { isLeader, isLearner, type Leader } from '../../../../spec/server/roles.js';
import type { Server, View } from '../../../../spec/server/server.js';
import type { Candidate, Envelope } from '../../../../spec/server/vote.js';
import { describeZxid, type Zxid } from '../../../../spec/server/zxid.js';
import { encodeMessage } from '../../../documents/encode.js';
import { messageText } from '../../../ensemble/wording/message-text.js';
import { idText } from '../../../ensemble/wording/values.js';
import { idSet } from '../../../text/wording.js';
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
  if (state?.state === view.state) {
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
    [
      'vote',
      voteText(isLooking ? view.proposal : view.currentVote),
      voteText(isLooking ? state.proposal : state.vote),
    ],
  ];
  const phase = view.session?.phase;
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
