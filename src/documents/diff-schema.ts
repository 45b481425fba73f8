import { z } from 'zod';
import { idSchema } from './event-schema.js';
import { causeSchema, reportSchema } from './report-schema.js';
import { traceSchema } from './trace-schema.js';
import { verdictSchema } from './verdict-schema.js';

const stepDifferenceSchema = z.object({
  server: idSchema,
  field: z.string().describe('A part of the server, such as currentVote.round, or `sends`'),
  left: z.string(),
  right: z.string(),
});

const causeChangeSchema = causeSchema.omit({ trace: true }).extend({
  property: z.string(),
  change: z.enum(['appears', 'goes']),
});

export const diffSchema = z.object({
  format: z.literal('flecheck-diff'),
  version: z.literal(1),
  same: z.boolean().nullable().describe('Every reachable step agrees. Null if there is no answer'),
  complete: z.boolean(),
  changedRules: z.array(z.string()).describe('The rules that the two sides define differently'),
  unreachedRules: z.array(z.object({ rule: z.string(), needs: z.string() })),
  verdicts: z.array(
    z.object({ name: z.string(), left: verdictSchema.nullable(), right: verdictSchema.nullable() }),
  ),
  causes: z.array(causeChangeSchema).optional().describe('The causes of violations that only one side has'),
  onlyLeft: z.array(z.string()),
  onlyRight: z.array(z.string()),
  trace: traceSchema.nullable().describe('On the left rules, up to the first step on which the two differ'),
  rightTrace: traceSchema.nullable().describe('On the right rules: without its last step if they forbid it'),
  decisiveRules: z.array(z.string()).describe('The rules that answered differently in that step'),
  differences: z.array(stepDifferenceSchema).optional().describe('What that step leaves different, in words'),
  notes: z.array(z.string()),
  left: reportSchema,
  right: reportSchema,
});

export type Diff = z.infer<typeof diffSchema>;
export type CauseChange = z.infer<typeof causeChangeSchema>;
export type StepDifference = z.infer<typeof stepDifferenceSchema>;
