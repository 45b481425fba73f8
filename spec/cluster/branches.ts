import type { Event } from './action.js';

export interface BranchInfo {
  readonly part: 'election' | 'handshake';
  readonly does: string;
  /** What a search needs in order to reach it. */
  readonly needs: string;
}

const election = (does: string, needs: string): BranchInfo => ({ part: 'election', does, needs });
const handshake = (does: string, needs: string): BranchInfo => ({ part: 'handshake', does, needs });
const QUORUM_UP = 'a quorum of three or more servers';
const GIVE_UP = '--give-ups 1';
const WRITE = '--writes 1';

/** Every way through the rules that an event can report. */
export const BRANCHES = {
  'reply-to-non-voter': election('answer an observer', '--config with an observer'),
  'reply-while-looking': election('answer a vote of a lower round', GIVE_UP),
  'reply-when-decided': election('tell a LOOKING server the decision', QUORUM_UP),
  'invalid-candidate': election('ignore a vote for a non-voter', 'servers whose configurations differ'),
  'no-data': election('skip a vote because of zxid -1', '--zxids with a -1'),
  'observer-vote': election('ignore an OBSERVING notification', 'servers whose configurations differ'),
  'lower-round': election('ignore a vote of a lower round', GIVE_UP),
  'higher-round-adopt': election("join a higher round with the sender's vote", GIVE_UP),
  'higher-round-keep': election('join a higher round with its own vote', GIVE_UP),
  'adopt-by-epoch': election('adopt a vote for its epoch', '--epochs that differ'),
  'adopt-by-zxid': election('adopt a vote for its zxid', '--zxids all'),
  'adopt-by-id': election('adopt a vote for its id', '--zxids all'),
  'weight-zero': election('refuse a candidate of weight 0', '--config with a weight of 0'),
  'keep-proposal': election('count a vote that is no better', QUORUM_UP),
  'begin-wait': election('begin the finalize wait', QUORUM_UP),
  'discard-in-wait': election('discard a vote during the wait', QUORUM_UP),
  'interrupt-wait': election('end the wait for a better vote', QUORUM_UP),
  'note-same-round': election('record a settled vote of its round', QUORUM_UP),
  'note-other-round': election('record a settled vote of another round', GIVE_UP),
  'decide-finalize': election('decide after the wait', QUORUM_UP),
  'decide-at-once': election('decide with no wait', '--rules 3.3.6'),
  'decide-same-round': election('join a leader of its round', QUORUM_UP),
  'decide-out-of-election': election('join a sitting leader of any round', GIVE_UP),
  'decide-oracle': election("decide on an oracle's word", '--oracle POLICY'),
  timeout: election('time out on silence', '--network any'),
  'epoch-fixed': handshake('fix the new epoch', QUORUM_UP),
  'epoch-late-report': handshake('take a report after the epoch is fixed', QUORUM_UP),
  'epoch-accepted': handshake('accept a new epoch', QUORUM_UP),
  'epoch-repeated': handshake('answer -1 to an epoch accepted before', '--crashes 1'),
  'epoch-refused': handshake('refuse a lower epoch', '--give-ups 2'),
  'ack-not-counted': handshake('leave an epoch ack uncounted', '--crashes 1'),
  'ack-ahead': handshake('drop a follower that is ahead', '--zxids all'),
  'sync-diff': handshake('sync by DIFF', QUORUM_UP),
  'sync-trunc': handshake('sync by TRUNC', '--zxids all'),
  'sync-snap': handshake('sync by SNAP', QUORUM_UP),
  established: handshake('establish a leader', QUORUM_UP),
  'boot-refused': handshake('refuse to boot', '--crashes 1'),
  proposed: handshake('propose a write', WRITE),
  committed: handshake('commit a write', WRITE),
  'rolled-over': handshake(
    'step down at the last counter',
    `--from a scenario at the last counter, ${WRITE}`,
  ),
} as const satisfies Record<string, BranchInfo>;

export type Branch = keyof typeof BRANCHES;

export function branchesOf(event: Event): Branch[] {
  const branches: (Branch | false | undefined)[] = [
    'reply' in event && event.reply && `reply-${event.reply}`,
    'interrupted' in event && event.interrupted && 'interrupt-wait',
    ...ownBranches(event),
  ];
  return branches.filter((branch): branch is Branch => Boolean(branch));
}

function ownBranches(event: Event): (Branch | false)[] {
  switch (event.kind) {
    case 'ignored':
      return [event.why === 'observer' ? 'observer-vote' : event.why];
    case 'discarded':
      return ['discard-in-wait'];
    case 'counted': {
      const { round, adopted, basis } = event;
      return [
        round === 'higher' ? `higher-round-${adopted ? 'adopt' : 'keep'}` : !adopted && 'keep-proposal',
        adopted && (basis === 'epoch' || basis === 'zxid' || basis === 'id') && `adopt-by-${basis}`,
        basis === 'weight' && 'weight-zero',
        event.quorum !== null && 'begin-wait',
      ];
    }
    case 'noted':
      return [event.sameRound ? 'note-same-round' : 'note-other-round'];
    case 'decided':
      return [`decide-${event.how}`];
    case 'timed-out':
      return ['timeout'];
    case 'epoch-reported':
      return [event.result === 'fixed' && 'epoch-fixed', event.result === 'late' && 'epoch-late-report'];
    case 'epoch-answered':
      return [`epoch-${event.result}`];
    case 'epoch-acked':
      return [(event.result === 'not-counted' || event.result === 'ahead') && `ack-${event.result}`];
    case 'synced':
    case 'sync-begun':
      return [`sync-${event.mode}`];
    case 'ticked':
      return [event.committed.length > 0 && 'committed'];
    case 'established':
    case 'boot-refused':
    case 'proposed':
    case 'committed':
    case 'rolled-over':
      return [event.kind];
    default:
      return [];
  }
}
