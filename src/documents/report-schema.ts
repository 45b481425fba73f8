import { z } from 'zod';
import { idSchema, zxidSchema } from './event-schema.js';
import { runConfigSchema, traceSchema } from './trace-schema.js';
import { stopSchema, verdictSchema } from './verdict-schema.js';

const count = z.int({ abort: true }).nonnegative({ abort: true });

export const causeSchema = z.object({
  name: z.string().describe('Its hazards joined by +, or no-known-hazard'),
  hazards: z.array(z.string()).describe('Those of its run. For recovers, how the calm run fails'),
  known: z.boolean().describe("It has hazards, and each is a catalogued bug of the rules' release"),
  bugs: z.array(z.string()).describe('Those bugs'),
  looksLike: z.array(z.string()).describe('The bugs of other releases that have its other hazards'),
  says: z.string(),
  trace: traceSchema,
});

const propertyResultSchema = z.object({
  name: z.string(),
  kind: z.enum(['always', 'eventually', 'sometimes']),
  claim: z.string(),
  verdict: verdictSchema,
  fails: z.boolean().describe('This verdict fails the run'),
  vacuous: z.string().optional().describe('Why it could not have failed in this search'),
  note: z.string().optional(),
  trace: traceSchema.optional(),
  causes: z
    .array(causeSchema)
    .optional()
    .describe('Of a violation, the uncatalogued ones first. `trace` is that of the first'),
  causesComplete: z.boolean().optional().describe('The search ruled out every other cause'),
});

const orderResultSchema = z.object({
  order: z.array(idSchema),
  verdict: z
    .enum(['safe', 'stalls', 'unsafe', 'incomplete'])
    .describe('An order stalls if it breaks nothing, but behind some leader can never complete'),
  violation: z
    .object({
      property: z.string(),
      leader: idSchema.describe('Who led before the change'),
      after: z.array(idSchema).describe('The restarts that it takes'),
    })
    .optional(),
  safeBehind: z
    .array(idSchema)
    .optional()
    .describe('In an upgrade, for any other verdict than safe: the leaders behind which it is'),
});

const leaderTraceSchema = z.object({
  stage: z.enum(['elected', 'established']),
  server: idSchema,
  trace: traceSchema.describe('Its last step elects or establishes the server'),
});

export const unreachedRuleSchema = z.object({ rule: z.string(), needs: z.string() });

export const reportSchema = z.object({
  format: z.literal('flecheck-report'),
  version: z.literal(1),
  complete: z.boolean(),
  stoppedBy: stopSchema.nullable(),
  config: runConfigSchema.extend({
    zxids: z.union([z.literal('all'), z.array(zxidSchema)]),
    epochs: z.array(count).optional(),
    acceptedEpochs: z.array(count).optional(),
    committed: zxidSchema.nullable().describe('Null if it differs from one start state to the next'),
    leaderLost: idSchema.optional(),
    leader: idSchema.optional().describe('Who leads before a change. Each voter, if absent'),
    from: z.string().optional(),
    schedules: z.literal('all').optional().describe('recovers follows every calm schedule'),
    ignoreKnown: z
      .literal(true)
      .optional()
      .describe('A violation fails the run only for an uncatalogued cause'),
    limits: z.object({
      seconds: z.number().optional(),
      states: count.optional(),
      memoryMb: z.number().optional(),
    }),
  }),
  reductions: z.object({
    requested: z.enum(['auto', 'generic', 'none']),
    used: z.array(z.string()),
    fallbacks: z.array(z.string()).describe('Why a reduction was given up'),
  }),
  stats: z.object({
    states: count,
    transitions: count,
    outcomes: count,
    depth: count,
    startStates: count,
    searches: count,
    seconds: z.number(),
  }),
  possibleLeaders: z.array(idSchema).describe('Who can turn LEADING'),
  establishedLeaders: z.array(idSchema).optional().describe('Who can be established'),
  leaderTraces: z
    .array(leaderTraceSchema)
    .optional()
    .describe('A run for each of those leaders, but for one that only leads from before the search'),
  noQuorum: z
    .string()
    .optional()
    .describe('Why no quorum is up at the start, if none is. In a change, that of the next ensemble'),
  unconfirmed: z
    .object({
      count: count.describe('Of outcomes'),
      leaders: z.array(idSchema).describe('Who may also be elected, or established'),
      outcomes: z.array(z.string()).optional(),
    })
    .optional()
    .describe('On `tcp`: what its cover reaches, and no real steps were found for'),
  properties: z.array(propertyResultSchema),
  orders: z.array(orderResultSchema).optional().describe('Each order of a rolling restart or an upgrade'),
  safeOrder: z
    .array(idSchema)
    .nullable()
    .optional()
    .describe(
      'With `firstSafe`, the order that the report is about. In an upgrade, the order to follow. Null if none proved safe',
    ),
  notChecked: z.array(z.string()).optional().describe('In an upgrade: what else can go wrong in one'),
  unreached: z.array(z.object({ branch: z.string(), does: z.string(), needs: z.string() })),
  unreachedRules: z
    .array(unreachedRuleSchema)
    .optional()
    .describe("The user's rules that no real run was seen to call, if a finished search has any"),
  notes: z.array(z.string()),
  warnings: z.array(z.string()),
  outcomes: z.array(z.string()).optional(),
});

export type Report = z.infer<typeof reportSchema>;
export type PropertyResult = z.infer<typeof propertyResultSchema>;
export type CauseResult = z.infer<typeof causeSchema>;
export type LeaderTrace = z.infer<typeof leaderTraceSchema>;
export type UnreachedRule = z.infer<typeof unreachedRuleSchema>;
export type OrderResult = z.infer<typeof orderResultSchema>;
