import type { Disk, Log } from './disk.js';
import type { ServerId } from './ensemble.js';
import { logOf, type Memory } from './replica.js';
import type { Session } from './session.js';
import {
  type Candidate,
  type DecidedVote,
  EMPTY_CANDIDATE,
  makeVote,
  type PeerState,
  type Tally,
  type Vote,
} from './vote.js';
import type { Zxid } from './zxid.js';

export interface Server {
  readonly view: View;
  readonly ballots: Ballots;
}

/** Everything about a server but its ballots. Rules get it as `self`, and properties see nothing else. */
export interface View {
  readonly id: ServerId;
  readonly state: PeerState | 'DOWN';
  /** `logicalclock`. */
  readonly round: number;
  /** Whom it proposes, or has decided for. */
  readonly proposal: Candidate;
  /** `QuorumPeer.currentVote`: its last decision, which a return to LOOKING does not clear. */
  readonly currentVote: DecidedVote;
  /**
   * `getLastLoggedZxid`, which in spite of its name is the zxid in memory. It is ahead of the disk's once a
   * leader has been established, and behind it while there is an `applied`, or after a TRUNC that has left
   * an entry above its target.
   */
  readonly lastZxid: Zxid;
  /** The history in memory, only while the disk holds a DIFF that memory lacks. */
  readonly applied?: Log;
  /** Only at the depth `replicated`, and only while it runs. */
  readonly memory?: Memory;
  readonly disk: Disk;
  /** Null while it is LOOKING or down, and whenever the handshake is not modelled. */
  readonly session: Session | null;
  /** A notification that it could not parse has ended its receiver thread. Only a restart brings that back. */
  readonly deaf?: true;
  /** Which of the higher ids that cannot read its opening message have dialled it since it started. Not on `tcp`. */
  readonly calledBy?: readonly ServerId[];
  /** `QuorumOracleMaj.needOracle`, which is true from boot. It is present only while it is false. */
  readonly needOracle?: false;
}

/** The local variables of `lookForLeader`. */
export interface Ballots {
  readonly recvset: Tally;
  readonly outOfElection: Tally;
  /** Only a server with an oracle remembers that its wait was `interrupted`. */
  readonly wait: 'none' | 'finalizing' | 'interrupted';
  /** `voteSet`, the tally of the last LOOKING vote, is no majority. It is kept only where a grant could make up for that. */
  readonly needsGrant?: true;
  /** Who has sent it a vote for itself. No rule reads this: it is evidence for `elected-by-quorum`. */
  readonly supporters: readonly ServerId[];
}

export const NO_BALLOTS: Ballots = {
  recvset: new Map(),
  outOfElection: new Map(),
  wait: 'none',
  supporters: [],
};

export function downServer(id: ServerId, disk: Disk): Server {
  const view: View = {
    id,
    state: 'DOWN',
    round: 0,
    proposal: EMPTY_CANDIDATE,
    currentVote: makeVote(EMPTY_CANDIDATE, -1),
    lastZxid: disk.zxid,
    disk,
    session: null,
  };
  return { view, ballots: NO_BALLOTS };
}

export function isRunning(view: View): boolean {
  return view.state !== 'DOWN';
}

export function isDecided(view: View): boolean {
  return view.state !== 'DOWN' && view.state !== 'LOOKING';
}

/** The history that a server would lead with, and that a leader takes it to have. */
export function historyInMemory({ applied, memory, disk }: View): Log {
  return memory ? logOf(memory.writes) : (applied ?? disk.log);
}

/** `ZKDatabase.loadDataBase` and `fastForwardDataBase`: memory takes all that is on disk. */
export function withDiskInMemory<T extends View>(view: T): T {
  const { applied: _applied, ...rest } = view;
  return { ...rest, lastZxid: view.disk.zxid } as T;
}

/** The proposal as the vote that a tally is searched for. */
export function proposalVote(view: View): Vote {
  return makeVote(view.proposal, view.round);
}
