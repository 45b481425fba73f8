import type { Configuration } from './configuration.js';
import type { Disk } from './disk.js';
import type { ServerId } from './ensemble.js';
import type { Zxid } from './zxid.js';

export type PeerState = 'LOOKING' | 'FOLLOWING' | 'LEADING' | 'OBSERVING';

/** Who is proposed, and the data that it had when it proposed itself. */
export interface Candidate {
  readonly leader: ServerId;
  readonly zxid: Zxid;
  readonly peerEpoch: number;
}

export interface Vote extends Candidate {
  /** `electionEpoch` in a message, `logicalclock` on a server. */
  readonly round: number;
  readonly state: PeerState;
  /** The message format, or 0 for a vote that was stored without it. */
  readonly version: number;
}

export interface Notification extends Vote {
  readonly from: ServerId;
  /** The sender's, if it has a version. One without can never be the newer. */
  readonly config?: Configuration;
  /** In an upgrade: its sender ran the next release, and so wrote that release's bytes. */
  readonly upgraded?: true;
}

/** `QuorumPeer.currentVote`. */
export interface DecidedVote extends Vote {
  /** The vote as it was elected, once a sync has raised its peerEpoch. Only a mix of releases needs it. */
  readonly bcVote?: Vote;
}

export interface Envelope {
  readonly to: ServerId;
  readonly message: Notification;
}

/** The latest vote of each sender, in id order. */
export type Tally = ReadonlyMap<ServerId, Vote>;

/** `Long.MIN_VALUE`, which a double holds exactly. */
export const NOBODY = -(2 ** 63);
export const EMPTY_CANDIDATE: Candidate = { leader: NOBODY, zxid: BigInt(NOBODY), peerEpoch: NOBODY };
/** `Notification.CURRENTVERSION`. Every message is made with it, and spec/wire says what a reader finds. */
export const MESSAGE_VERSION = 2;

export function candidateOf({ leader, zxid, peerEpoch }: Candidate): Candidate {
  return { leader, zxid, peerEpoch };
}

export function makeVote(
  candidate: Candidate,
  round: number,
  state: PeerState = 'LOOKING',
  version = 0,
): Vote {
  return {
    leader: candidate.leader,
    zxid: candidate.zxid,
    peerEpoch: candidate.peerEpoch,
    round,
    state,
    version,
  };
}

/** The vote alone, without the sender that a notification also has. */
export function voteOf(vote: Vote): Vote {
  return makeVote(vote, vote.round, vote.state, vote.version);
}

export function notificationOf(from: ServerId, vote: Vote, config?: Configuration): Notification {
  const { leader, zxid, peerEpoch, round, state } = vote;
  const notification = { from, leader, zxid, peerEpoch, round, state, version: MESSAGE_VERSION };
  return config?.version ? { ...notification, config } : notification;
}

/** What a server with this disk sends. */
export function notificationFrom({ id, disk }: { id: ServerId; disk: Disk }, vote: Vote): Notification {
  const notification = notificationOf(id, vote, disk.config);
  return disk.upgraded ? { ...notification, upgraded: true } : notification;
}

export function withVote(tally: Tally, from: ServerId, vote: Vote): Tally {
  const entries = new Map<ServerId, Vote>();
  for (const [sender, entry] of tally) if (sender < from) entries.set(sender, entry);
  entries.set(from, voteOf(vote));
  for (const [sender, entry] of tally) if (sender > from) entries.set(sender, entry);
  return entries;
}

/** Positive when `a` is better: by epoch, then history, then id. */
export function compareCandidates(a: Candidate, b: Candidate): number {
  return a.peerEpoch - b.peerEpoch || Number(a.zxid - b.zxid) || a.leader - b.leader;
}
