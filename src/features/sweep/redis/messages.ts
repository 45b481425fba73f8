// What travels through the queue. Anyone who can write to Redis can write these, so both ends check them.
import { z } from 'zod';
import { DEPTHS, NETWORKS } from '../../../../spec/cluster/setup.js';
import { CONNECTION_FAULTS } from '../../../../spec/connections/events.js';
import { type Job, MAX_SERVERS, NAMED_ORDERS, REDUCTIONS, SCHEDULES } from '../../../ensemble/job/job.js';
import { isRulesFile } from '../../../text/is-rules-file.js';
import { MAX_SCENARIO_BYTES } from '../../scenario/read/parse-scenario.js';
import { answerSchema } from '../answer.js';

const MAX_LIST = 1000;
const word = z.string().max(200);
const rulesName = word.refine((name) => !isRulesFile(name), 'a worker loads no file that a job names');
const perServer = <Item extends z.ZodType>(item: Item) => z.array(item).max(MAX_SERVERS);
const list = <Item extends z.ZodType>(item: Item) => z.array(item).max(MAX_LIST);

const ensembleSchema = z.strictObject({
  voters: perServer(z.int()),
  observers: perServer(z.int()),
  groups: list(
    z.strictObject({ id: z.number(), members: list(z.strictObject({ id: z.int(), weight: z.number() })) }),
  ).optional(),
  oracle: z.boolean().optional(),
});

/** Only the shape: `check` tests the ranges. Threads and memory are not for the sender to choose. */
const JOB_FIELDS = {
  rules: rulesName,
  serverRules: perServer(rulesName),
  nextRules: rulesName,
  servers: z.int(),
  ensemble: ensembleSchema,
  oracle: word,
  from: z.strictObject({ name: word, text: z.string().max(MAX_SCENARIO_BYTES) }),
  zxids: z.union([z.literal('all'), perServer(word)]),
  epochs: perServer(z.int()),
  acceptedEpochs: perServer(z.int()),
  committed: word,
  down: list(z.int()),
  leaderLost: z.int(),
  nextServers: z.int(),
  nextEnsemble: ensembleSchema,
  rolling: z.boolean(),
  order: z.union([list(z.int()), z.enum(NAMED_ORDERS)]),
  leader: z.int(),
  joiners: z.enum(['next', 'alone']),
  network: z.enum(NETWORKS),
  crashes: z.int(),
  giveUps: z.int(),
  writes: z.int(),
  wipes: z.int(),
  connectionFaults: z.int(),
  faultKinds: list(z.enum(CONNECTION_FAULTS)),
  wildcardAddresses: z.boolean(),
  until: z.enum(DEPTHS),
  schedules: z.enum(SCHEDULES),
  properties: list(word),
  skip: list(word),
  reductions: z.enum(['auto', 'generic', 'none']),
  without: list(z.enum(REDUCTIONS)),
  stopAtViolation: z.boolean(),
  ignoreKnown: z.boolean(),
  maxSeconds: z.number(),
  maxStates: z.int(),
} satisfies Partial<Record<keyof Job, z.ZodType>>;

export const taskSchema = z.strictObject({
  build: word,
  job: z.strictObject(JOB_FIELDS).partial(),
  nonce: word.optional(),
});

export const replySchema = z.union([z.object({ answer: answerSchema }), z.object({ badInput: z.string() })]);
