import { z } from 'zod';
import { ACTION_NAMES } from '../../spec/cluster/action.js';
import { DEPTHS, NETWORKS } from '../../spec/cluster/setup.js';
import { FLIPPING_POLICIES } from '../../spec/oracle/policy.js';
import {
  connectionFaultSchema,
  eventSchema,
  idSchema,
  notificationFormatSchema,
  packetTypeSchema,
  syncModeSchema,
  zxidSchema,
} from './event-schema.js';

const ids = z.array(idSchema);
const count = z.int().nonnegative();
const peerState = z.enum(['LOOKING', 'FOLLOWING', 'LEADING', 'OBSERVING']);

const ensembleSchema = z.object({
  voters: ids.min(1),
  observers: ids,
  groups: z
    .array(z.object({ id: z.number(), members: z.array(z.object({ id: idSchema, weight: z.number() })) }))
    .optional(),
  oracle: z.boolean().optional(),
});

const configurationSchema = ensembleSchema.extend({ version: zxidSchema });

const changeSchema = z.object({
  by: z.enum(['reconfig', 'rolling']),
  from: ensembleSchema,
  to: ensembleSchema,
  joiners: z.enum(['next', 'alone']).optional().describe("What a new server's first file lists"),
  order: ids.optional().describe('The only order of restarts that was tried'),
});

/** The fields of an observer's empty vote are null. */
const candidate = z.object({
  leader: idSchema.nullable(),
  zxid: zxidSchema.nullable(),
  peerEpoch: z.int().nullable(),
});
const messageSchema = z.object({
  from: idSchema,
  state: peerState,
  ...candidate.shape,
  round: z.int(),
  config: configurationSchema.optional().describe("The sender's, if it has a version"),
});
const messages = z.array(messageSchema).optional();
const diskSchema = z.object({ zxid: zxidSchema, currentEpoch: count, acceptedEpoch: count });

const zxids = z.array(zxidSchema);

/** Each write is its zxid. */
const replicaSchema = z.object({
  log: zxids.describe('In the order of their appending'),
  snapshot: z
    .object({ zxid: zxidSchema, writes: zxids })
    .nullable()
    .describe('The one with the highest label'),
  memory: zxids.optional().describe('The writes that it has applied. Absent while it is down'),
  committedLog: zxids.optional(),
  queue: zxids.optional().describe('What waits to be logged'),
  lateQueue: zxids.optional().describe('The queue of a logging thread that has outlived its session'),
  pending: zxids.optional().describe('Proposals that a learner has read in its sync, and holds'),
  toBeApplied: zxids.optional().describe("A leader's committed writes that are not yet in its memory"),
  links: z
    .array(
      z.object({
        learner: idSchema,
        packets: z.array(z.object({ type: packetTypeSchema, zxid: zxidSchema.optional() })),
        acks: zxids,
        closed: z.boolean().optional().describe('The learner has gone, and only these ACKs are left'),
      }),
    )
    .optional()
    .describe("A leader's: what is on its way in each direction, oldest first"),
});

const serverSchema = z.object({
  id: idSchema,
  state: z.enum([...peerState.options, 'DOWN']),
  round: z.int(),
  leader: idSchema.nullable().describe('Whom it proposes or has settled on'),
  zxid: candidate.shape.zxid.optional().describe('Of that vote'),
  peerEpoch: candidate.shape.peerEpoch.optional().describe('Of that vote'),
  waiting: z.boolean().optional().describe('It is in the finalize wait'),
  recvset: messages,
  outOfElection: messages,
  lastZxid: zxidSchema.optional(),
  disk: diskSchema
    .extend({
      base: zxidSchema.describe('How far it holds the history from before the run'),
      writes: z.array(zxidSchema).describe('The writes of this run that it holds'),
    })
    .optional(),
  replica: replicaSchema
    .optional()
    .describe('At the depth `replicated`. An empty list but `log` and `memory` is left out'),
  deaf: z.boolean().optional().describe('Its receiver thread has died'),
  phase: z.string().optional().describe('Where it is in the handshake'),
  epoch: z.int().optional().describe("A leader's new epoch"),
  granted: z.literal(true).optional().describe("Its oracle's file says 1"),
  needOracle: z.literal(false).optional().describe('It does not ask its oracle, having led a follower'),
  config: configurationSchema.optional().describe('What it goes by, during a change of membership'),
  pending: configurationSchema.optional().describe('A newer one, of which it needs a quorum too'),
});

const linkSchema = z.object({
  to: idSchema,
  socket: z.enum(['none', 'open', 'dead', 'looped']).describe('The last two look open, and carry nothing'),
  dialling: z.boolean().optional(),
  blocked: z.boolean().optional().describe('It cannot open a connection to this peer'),
  queue: messages.describe('The send queue, oldest first'),
  last: messageSchema.optional().describe('The last message sent, which a new connection may repeat'),
  wire: messages.describe("Written, and not yet handled by the peer's receiver thread"),
});

/** One server's side of `tcp`. What is empty or false is left out, as is a link that was never used. */
const hostSchema = z.object({
  id: idSchema,
  recvqueue: messages.describe('What waits for the election loop, oldest first'),
  cannotBind: z.boolean().optional().describe('Its quorum port will not bind'),
  links: z.array(linkSchema),
});

const misreadingSchema = z.object({
  format: notificationFormatSchema.describe("The sender's"),
  fields: z.array(
    z.object({
      field: z.enum(['peerEpoch', 'version']),
      sent: z.number().nullable().describe("Null if the sender's format lacks it"),
      read: z.number().nullable().describe("Null if the reader's release lacks it"),
    }),
  ),
});

const stepSchema = z.object({
  action: z.enum(ACTION_NAMES),
  server: idSchema,
  peer: idSchema.optional().describe('The leader in a joint step, or the other end of a connection'),
  mode: syncModeSchema.optional(),
  message: messageSchema.optional(),
  misreading: misreadingSchema
    .optional()
    .describe('Where the message was read as something other than was sent'),
  stray: z.boolean().optional().describe('No server of this trace sent the message'),
  reason: z.string().optional().describe('The event as a sentence'),
  event: eventSchema.optional(),
  sent: z.array(messageSchema.extend({ to: idSchema })).optional(),
  servers: z.array(serverSchema).describe('The state after the step'),
  connections: z.array(hostSchema).optional().describe('On `tcp`, after the step'),
});

const budgetsSchema = z.object({ crashes: count, giveUps: count, writes: count, wipes: count });

/** What a trace and a report both say of their run. */
export const runConfigSchema = ensembleSchema.extend({
  oraclePolicy: z
    .union([z.enum(FLIPPING_POLICIES), z.templateLiteral(['fixed:', z.int()])])
    .optional()
    .describe('How the oracle grants. If absent, it never does'),
  minimalQuorums: z.array(ids).optional(),
  rules: z.string().describe('A release, or the rules file. With `serverRules`, those joined by commas'),
  release: z.string().optional().describe('The release that the rules are, or are built on'),
  serverRules: z
    .array(z.string())
    .optional()
    .describe("Each server's at the start, in id order, if they differ"),
  nextRules: z.string().optional().describe('In an upgrade: what a server runs from its `restart` on'),
  order: ids.optional().describe('In an upgrade: the only order of restarts that was tried'),
  changedRules: z.array(z.string()).optional().describe('What a rules file overrides'),
  network: z.enum(NETWORKS),
  wildcardAddresses: z.boolean().optional().describe('On `tcp`: every server announces 0.0.0.0'),
  until: z.enum(DEPTHS).optional().describe('`elected` if absent'),
  down: ids.optional(),
  change: changeSchema.optional().describe('With one, `voters` and `observers` are all who take part'),
  budgets: budgetsSchema.optional().describe('No limit if absent'),
  connectionFaults: z
    .object({ budget: count, kinds: z.array(connectionFaultSchema) })
    .optional()
    .describe('On `tcp`. No limit if absent'),
});

export const traceSchema = z.object({
  format: z.literal('flecheck-trace'),
  version: z.literal(1),
  property: z.string().nullable().describe('Null for a story that is about no property'),
  kind: z.enum(['always', 'eventually', 'sometimes']).optional(),
  claim: z.string().optional(),
  diagnosis: z.string().optional().describe('What is wrong at the end, in a sentence'),
  config: runConfigSchema.extend({
    committed: zxidSchema.optional(),
    disks: z.array(diskSchema.extend({ id: idSchema })),
  }),
  searchFrom: count
    .optional()
    .describe('The steps before this index set up the start state, outside the budgets'),
  stopped: ids.optional().describe('Servers stopped just before the calm schedule, outside the budgets'),
  calmFrom: count.optional().describe('The index of the first step of the calm schedule'),
  calmOrder: ids.optional().describe('The order in which the calm schedule serves the servers, if not by id'),
  calmChosen: z
    .literal(true)
    .optional()
    .describe('The calm schedule is the one of `--schedules all` that fails, and goes in no fixed order'),
  loop: count.optional().describe('The index of the step where the final cycle begins'),
  steps: z.array(stepSchema),
});

export type Trace = z.infer<typeof traceSchema>;
export type RunConfig = z.infer<typeof runConfigSchema>;
export type TraceStep = z.infer<typeof stepSchema>;
export type TraceServer = z.infer<typeof serverSchema>;
export type TraceReplica = z.infer<typeof replicaSchema>;
export type TraceLink = NonNullable<TraceReplica['links']>[number];
export type TraceHost = z.infer<typeof hostSchema>;
export type TraceDisk = z.infer<typeof diskSchema>;
export type TraceCandidate = z.infer<typeof candidate>;
export type TraceMessage = z.infer<typeof messageSchema>;
export type TraceEnsemble = z.infer<typeof ensembleSchema>;
export type TraceConfiguration = z.infer<typeof configurationSchema>;
export type TraceChange = z.infer<typeof changeSchema>;
