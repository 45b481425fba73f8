// What each rule must return. jiti strips a file's types without checking them.
import { z } from 'zod';
import { REACTIONS } from '../../../spec/handshake/rules.js';
import type { RuleName, Rules } from '../../../spec/releases/rule-set.js';
import { SHUTDOWN_STEPS } from '../../../spec/replication/rules.js';
import { NEW_LEADER_TASKS } from '../../../spec/server/replica.js';
import { SYNC_TASKS } from '../../../spec/server/session.js';
import {
  LEARNER_INFO_FORMATS,
  NOTIFICATION_FORMATS,
  OPENING_FORMATS,
  OPENING_READERS,
} from '../../../spec/wire/rules.js';
import { syncModeSchema } from '../../documents/event-schema.js';

export interface Answer<T = unknown> {
  readonly expected: string;
  /** Parsing also copies, and drops any field that the spec does not have. */
  readonly schema: z.ZodType<T>;
}

/** Not `z.int()`, which refuses the `Long.MIN_VALUE` of an observer's vote. */
const long = z.number().refine(Number.isInteger, 'expected a whole number');
const zxid = z.int64();
const epoch = z.int().nonnegative();
const candidate = z.object({ leader: long, zxid, peerEpoch: long });
const vote = candidate.extend({
  round: z.int(),
  state: z.enum(['LOOKING', 'FOLLOWING', 'LEADING', 'OBSERVING']),
  version: z.int().nonnegative(),
});
const disk = z.object({
  zxid,
  currentEpoch: epoch,
  acceptedEpoch: epoch,
  log: z.object({ base: zxid, writes: z.array(z.object({ zxid, by: z.int() })) }),
});
const entry = z.object({ zxid, by: long, place: z.int().positive().optional() });
const tasks = z.enum(SYNC_TASKS);

export const BOOLEAN = { expected: 'true or false', schema: z.boolean() };
const CANDIDATE = { expected: 'a leader, zxid and peerEpoch', schema: candidate };
const VOTE = { expected: 'a vote', schema: vote };
const VOTE_OR_NULL = { expected: 'a vote or null', schema: vote.nullable() };

function oneOf<const Word extends string>(...words: Word[]): Answer<Word> {
  return { expected: `one of '${words.join("', '")}'`, schema: z.enum(words) };
}

type NonBooleanRule = {
  [Name in RuleName]: ReturnType<Rules[Name]> extends boolean ? never : Name;
}[RuleName];

const ANSWERS: { readonly [Name in NonBooleanRule]: Answer<ReturnType<Rules[Name]>> } = {
  initialVote: CANDIDATE,
  proposalInHigherRound: CANDIDATE,
  recvsetEntry: VOTE_OR_NULL,
  outOfElectionEntry: VOTE,
  decidedVote: VOTE,
  replyToNonVoter: VOTE_OR_NULL,
  replyWhileLooking: VOTE_OR_NULL,
  replyWhenDecided: VOTE_OR_NULL,
  nextEpoch: {
    expected: 'an epoch',
    schema: z
      .int()
      .min(-1)
      .max(2 ** 31 - 1),
  },
  reactToLateReport: oneOf(...REACTIONS),
  reactToTimeout: oneOf('resend', 'dial', 'both'),
  answerEpoch: oneOf('accepted', 'repeated', 'refused'),
  checkEpochAck: oneOf('counted', 'not-counted', 'ahead'),
  syncModes: {
    expected: "a list of one or more of 'diff', 'trunc', 'snap'",
    schema: z.array(syncModeSchema).min(1),
  },
  syncPlan: { expected: 'a list of earlier tasks for each task', schema: z.record(tasks, z.array(tasks)) },
  syncChoices: {
    expected: 'a list of syncs, each with a mode of its own, a zxid and writes',
    schema: z
      .array(z.object({ mode: z.enum(['diff', 'trunc', 'snap']), zxid, writes: z.array(entry) }))
      .refine(
        (choices) => new Set(choices.map(({ mode }) => mode)).size === choices.length,
        'a mode is repeated',
      ),
  },
  newLeaderTasks: {
    expected: `a list of '${NEW_LEADER_TASKS.join("', '")}', with one 'ack'`,
    schema: z
      .array(z.enum(NEW_LEADER_TASKS))
      .refine((list) => list.filter((task) => task === 'ack').length === 1),
  },
  shutdownSteps: {
    expected: `a list of '${SHUTDOWN_STEPS.join("', '")}'`,
    schema: z.array(z.enum(SHUTDOWN_STEPS)),
  },
  updateElectionVote: VOTE,
  boot: { expected: 'a disk or null', schema: disk.nullable() },
  wipedDisk: { expected: 'a disk', schema: disk },
  sendCapacity: { expected: 'a whole number of at least 1', schema: z.int().min(1) },
  notificationFormat: oneOf(...NOTIFICATION_FORMATS),
  openingFormat: oneOf(...OPENING_FORMATS),
  openingReader: oneOf(...OPENING_READERS),
  learnerInfoFormat: oneOf(...LEARNER_INFO_FORMATS),
};

export function expectedAnswerOf(rule: RuleName): Answer {
  return ANSWERS[rule as NonBooleanRule] ?? BOOLEAN;
}
