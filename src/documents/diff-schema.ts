import { z } from 'zod';
import { idSchema } from './event-schema.js';
import { causeSchema, reportSchema, unreachedRuleSchema } from './report-schema.js';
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

const verdictChangeSchema = z.object({
  name: z.string(),
  left: verdictSchema.nullable(),
  right: verdictSchema.nullable(),
});

const chosenBoundsSchema = z.object({
  name: z.string(),
  flags: z.string().describe("Those that it adds to the user's"),
  bounds: z.record(z.string(), z.unknown()).describe('The same, as the fields of a job'),
});

const widerStepSchema = chosenBoundsSchema.extend({
  result: z
    .enum(['same', 'different', 'unfinished', 'sampled', 'not-tried'])
    .describe('Only `same` is a proof. `sampled` is for bounds in which no search compares every step'),
});

const rungSchema = chosenBoundsSchema.extend({
  result: z.enum(['finished', 'unfinished', 'not-tried']),
  hasNewFault: z
    .boolean()
    .describe('The right side has an uncatalogued failure that the left was not seen to have'),
  reachedRules: z.array(z.string()).describe("The right side's own rules that were put to the test there"),
  verdicts: z.array(verdictChangeSchema),
  causes: z.array(
    causeChangeSchema.extend({
      change: z
        .enum(['appears', 'goes', 'both', 'left', 'right'])
        .describe('`left` and `right`: seen on that side, and not ruled out on the other'),
      trace: traceSchema.optional(),
    }),
  ),
});

const mixedFaultSchema = z.object({
  property: z.string(),
  cause: causeSchema
    .omit({ trace: true })
    .optional()
    .describe('Absent for what should be possible and is not'),
  alone: z
    .enum(['neither', 'left', 'right', 'unknown'])
    .describe('A side that has it by itself too. `unknown`: none was seen to, and a search did not finish'),
  trace: traceSchema.optional().describe('Absent if a side has the fault by itself'),
});

const mixedCheckSchema = chosenBoundsSchema.extend({
  result: z
    .enum(['finished', 'unfinished', 'not-tried', 'not-modelled', 'left-out'])
    .describe("`left-out`: it cannot go with the user's own bounds"),
  why: z.string().optional().describe('It is not modelled, or is left out'),
  faults: z.array(mixedFaultSchema),
  safeOrder: z
    .array(idSchema)
    .optional()
    .describe('For an upgrade that finished with no fault at all: the order to follow'),
  notChecked: reportSchema.shape.notChecked,
});

export const diffSchema = z.object({
  format: z.literal('flecheck-diff'),
  version: z.literal(1),
  same: z.boolean().nullable().describe('Every reachable step agrees. Null if there is no answer'),
  complete: z.boolean(),
  undecided: z
    .enum(['stopped', 'steps-not-compared', 'rule-unreached', 'rule-disputed', 'verdict-open'])
    .optional()
    .describe('Why `same` is null'),
  changedRules: z.array(z.string()).describe('The rules that the two sides define differently'),
  unreachedRules: z.array(unreachedRuleSchema),
  disputedRules: z
    .array(z.string())
    .optional()
    .describe('Those that answered differently, though no step differs'),
  verdicts: z.array(verdictChangeSchema),
  causes: z.array(causeChangeSchema).optional().describe('The causes of violations that only one side has'),
  onlyLeft: z.array(z.string()),
  onlyRight: z.array(z.string()),
  trace: traceSchema.nullable().describe('On the left rules, up to the first step on which the two differ'),
  rightTrace: traceSchema.nullable().describe('On the right rules: without its last step if they forbid it'),
  decisiveRules: z.array(z.string()).describe('The rules that answered differently in that step'),
  differences: z.array(stepDifferenceSchema).optional().describe('What that step leaves different, in words'),
  widened: z.array(widerStepSchema).optional().describe('The wider bounds that were chosen, in order'),
  ladder: z
    .array(rungSchema)
    .optional()
    .describe('Each further configuration that both sides were checked in'),
  mixed: z
    .array(mixedCheckSchema)
    .optional()
    .describe(
      'With `thorough`: each check of the two sides in one ensemble. Empty if they have the same rules',
    ),
  unmodelledFixes: z
    .array(
      z.object({
        issues: z.array(z.int()),
        says: z.string(),
        needs: z.string(),
        side: z.enum(['left', 'right']),
      }),
    )
    .optional()
    .describe("Fixes that only one side's release has, and that no rule stands for"),
  notes: z.array(z.string()),
  left: reportSchema,
  right: reportSchema,
});

export type Diff = z.infer<typeof diffSchema>;
export type CauseChange = z.infer<typeof causeChangeSchema>;
export type WiderStep = z.infer<typeof widerStepSchema>;
export type Rung = z.infer<typeof rungSchema>;
export type MixedCheck = z.infer<typeof mixedCheckSchema>;
export type MixedFault = z.infer<typeof mixedFaultSchema>;
export type StepDifference = z.infer<typeof stepDifferenceSchema>;
