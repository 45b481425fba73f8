// What `flecheck recipe` stores. A trace has every state in full, so it can be shown without its recipe.
import { z } from 'zod';
import { DUTIES, FAULTS } from '../../spec/recipes/moves.js';
import { ERROR_CODES } from '../../spec/recipes/service/requests.js';
import { stopSchema, verdictSchema } from './verdict-schema.js';

export const MAX_CLIENTS = 8;

const count = z.int({ abort: true }).nonnegative({ abort: true });
const clientId = count.min(1, { abort: true }).max(MAX_CLIENTS, { abort: true });
const kind = z.enum(['always', 'eventually', 'sometimes']);
const json = z.unknown().describe('Any JSON');

const configSchema = z.object({
  recipe: z.string().describe("A built-in recipe's name, or a file"),
  about: z.string().optional(),
  clients: clientId,
  connectionLosses: count,
  expiries: count,
});

const requestSchema = z
  .object({
    op: z.string(),
    path: z.string().optional(),
    data: z.string().optional(),
    version: z.int().optional(),
    ephemeral: z.boolean().optional(),
    sequential: z.boolean().optional(),
    watch: z.boolean().optional(),
    sorted: z.boolean().optional(),
    retry: z.boolean().optional(),
    value: json.optional(),
    error: z.enum(ERROR_CODES).optional(),
  })
  .describe('`op` is a method of the client, or `end`');

const callSchema = requestSchema.extend({ operations: z.array(requestSchema).optional() });

const stateSchema = z.object({
  znodes: z
    .array(z.object({ path: z.string(), data: z.string(), version: count, owner: z.string().nullable() }))
    .describe('The tree at the leader. `owner` is the session of an ephemeral node'),
  clients: z.array(
    z.object({
      session: z.string(),
      connection: z.enum(['connected', 'disconnected', 'expired']).describe('What the client believes'),
      live: z.boolean().describe('The leader has not expired the session'),
      behind: count.describe('How many writes its server has yet to apply'),
      inFlight: count.describe('How many of its writes have lost their replies, and have yet to commit'),
      watches: z.array(z.object({ kind: z.string(), path: z.string() })),
      report: json,
      stage: z.string().nullable(),
      next: callSchema.nullable().describe('Null once it has ended'),
    }),
  ),
});

const stepSchema = stateSchema.extend({
  action: z.enum([...DUTIES, ...FAULTS]),
  client: clientId,
  session: z.string().optional().describe('Of a commit, or of the expiry of an abandoned session'),
  behind: count.optional().describe('Of a reconnection: how many writes the new server lacks'),
  order: count.optional().describe('Of an unsorted getChildren: which order the reply has'),
  request: callSchema.optional().describe('The request that the step answers, loses or commits'),
  reply: z.object({ value: json.optional(), error: z.enum(ERROR_CODES).optional() }).optional(),
  events: z
    .array(z.object({ client: clientId, type: z.string(), path: z.string().optional() }))
    .describe('The events that reach clients in this step'),
});

export const recipeTraceSchema = z.object({
  format: z.literal('flecheck-recipe-trace'),
  version: z.literal(1),
  property: z.string(),
  kind,
  claim: z.string(),
  config: configSchema,
  start: stateSchema,
  steps: z.array(stepSchema).describe('Each has the state after it'),
  loop: count.optional().describe('The index of the first of the steps that repeat for ever'),
  passes: count.optional().describe('If suffixes or versions grow with each pass: how many passes were run'),
});

const liveSchema = z.object({
  version: z.string().describe("ZooKeeper's"),
  property: z.string().nullable().describe('Whose counterexample was played. Null if none could be'),
  steps: count.describe('How many steps the real servers took as the model does'),
  reproduced: z.boolean(),
  why: z.string().optional().describe('Why it was not reproduced'),
});

export const recipeReportSchema = z.object({
  format: z.literal('flecheck-recipe-report'),
  version: z.literal(1),
  complete: z.boolean(),
  stoppedBy: stopSchema.nullable(),
  config: configSchema,
  reductions: z.array(z.string()),
  stats: z.object({ states: count, transitions: count, depth: count, seconds: z.number() }),
  properties: z.array(
    z.object({
      name: z.string(),
      kind,
      claim: z.string(),
      verdict: verdictSchema,
      fails: z.boolean().describe('This verdict fails the run'),
      trace: recipeTraceSchema.optional(),
    }),
  ),
  live: liveSchema.optional().describe('With --live'),
});

export type RecipeConfig = z.infer<typeof configSchema>;
export type RecipeTrace = z.infer<typeof recipeTraceSchema>;
export type RecipeTraceState = z.infer<typeof stateSchema>;
export type RecipeStep = z.infer<typeof stepSchema>;
export type RecipeReport = z.infer<typeof recipeReportSchema>;
export type RecipeDocument = RecipeTrace | RecipeReport;
export type LiveRecipeRun = z.infer<typeof liveSchema>;
