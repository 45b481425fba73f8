import type { Configuration } from './configuration.js';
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
/** `Notification.CURRENTVERSION`. */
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
