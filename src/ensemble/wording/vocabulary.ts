import type { RunConfig, TraceServer, TraceStep } from '../../documents/trace-schema.js';
import type { Lifeline, Mark, Vocabulary } from '../../render/story.js';

export const LIFELINES: Record<TraceServer['state'], Lifeline> = {
  DOWN: 'dotted',
  LOOKING: 'thin',
  FOLLOWING: 'medium',
  OBSERVING: 'dashed',
  LEADING: 'thick',
};

export const MARKS: Partial<Record<TraceStep['action'], Mark>> = {
  start: 'start',
  resume: 'start',
  finalize: 'timer',
  timeout: 'timer',
  write: 'write',
  'give-up': 'give-up',
  crash: 'crash',
  wipe: 'wipe',
  reconfig: 'operator',
  restart: 'operator',
  transmit: 'queue',
  poll: 'queue',
  break: 'fault',
  hang: 'fault',
  block: 'fault',
  'lose-port': 'fault',
  grant: 'operator',
  revoke: 'operator',
  tick: 'timer',
};

const VOCABULARY = {
  node: 'server',
  abbreviations: ['z is a zxid (EPOCH.COUNTER), e an epoch and r a round.'],
  lifelines: Object.fromEntries(Object.entries(LIFELINES).map(([state, lifeline]) => [lifeline, state])),
  arrows: { delivered: 'vote', packet: 'handshake' },
  faintArrow: 'no more than a tally',
  notation: {
    '1.6': 'A zxid: epoch 1, counter 6.',
    '{1, 2}': 'A set of servers.',
    '{1, 2} + {3} v1.0': 'A configuration: its voters, its observers, and its version, which is a zxid.',
    '1:FOLLOWING/-1/2':
      'In an outcome: a server, its state, its round, and the leader that it proposes or has settled on. Round -1 is that of a decided vote in some old releases. A server that joins on such votes takes it.',
    '1 votes 3': "On an arrow: 1's notification, in which it is LOOKING and proposes 3.",
    'waits 3': 'It has a quorum for 3, and waits 200 ms for a better vote.',
    'LEADS e2': 'It leads, and is established in epoch 2.',
    'accepted 2, current 2': 'The acceptedEpoch and currentEpoch on its disk.',
    'recvset 1→3': "The votes of its own round: here 1's vote for 3.",
    outofelection: 'The votes of servers that have decided.',
    'history up to 1.1, 2.1':
      'How far its disk holds the history from before the run, and then the writes of this run.',
    pending: 'A configuration that it has heard of, and has not activated.',
    'queue, wire':
      'What it has yet to write to a peer, and what it has written that the peer has yet to receive.',
    recvqueue: 'What it has received, and its election loop has yet to read.',
    dead: 'A socket that looks open to both ends, and carries nothing.',
    looped:
      'A socket that it dialled for a peer, and that leads back to itself. It looks open, and the peer gets nothing.',
  },
} satisfies Vocabulary;

const REPLICA_NOTATION = {
  'log 1.1-1.4, 2.1': 'The writes in its transaction log. A dash stands for all that lie between.',
  'memory 1.1 (at 2.0)':
    "The writes that it has applied, and memory's zxid if that is not the last one's. A snapshot is given likewise.",
  committedLog: 'The applied writes from which it would make a DIFF.',
  proposals: 'What it has read in its sync, and has neither logged nor applied.',
  'to log, to log late': 'What waits for its logging thread, or for one that has outlived its session.',
  'to apply': 'What a leader has committed, and has yet to apply.',
  'to 1, from 1':
    'What is on its way to learner 1 and from it. An old ACK is on a connection that has closed.',
  'ACK 2.0': 'With counter 0, the ACK of NEWLEADER.',
};

export function vocabularyOf({ change, until, oracle }: RunConfig): Vocabulary {
  const isReplicated = until === 'replicated';
  const abbreviations = [
    ...VOCABULARY.abbreviations,
    ...(change ? ['v is the version of a configuration, and + adds its observers.'] : []),
    ...(oracle ? ['A server is granted while its oracle says 1. It asks while its needOracle is true.'] : []),
    ...(isReplicated ? ['In a column, log, snap (a snapshot) and memory are each given by their zxid.'] : []),
  ];
  if (!isReplicated) return { ...VOCABULARY, abbreviations };
  const { 'history up to 1.1, 2.1': _, ...notation } = VOCABULARY.notation;
  return {
    ...VOCABULARY,
    abbreviations,
    arrows: { ...VOCABULARY.arrows, packet: 'packet' },
    notation: { ...notation, ...REPLICA_NOTATION },
  };
}
