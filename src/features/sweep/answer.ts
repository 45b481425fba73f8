import { z } from 'zod';
import type { Report } from '../../documents/report-schema.js';
import { stopSchema, verdictSchema } from '../../documents/verdict-schema.js';
import { resultOf } from '../check/text/report-text.js';

const order = z.array(z.int({ abort: true }));
const ids = order.nullable();

/** What a sweep keeps of a report: nothing that depends on the machine, or on how the search went about it. */
export const answerSchema = z.object({
  result: z.enum(['passed', 'failed', 'incomplete']),
  stoppedBy: stopSchema.nullable(),
  verdicts: z.record(z.string(), verdictSchema),
  failed: z.array(z.string()).describe('The properties whose verdicts fail the job'),
  vacuous: z.array(z.string()).describe('The properties that could not have failed'),
  possibleLeaders: ids.describe('Null if the search was stopped'),
  establishedLeaders: ids.describe('Null if the search was stopped, or leaves out the handshake'),
  outcomes: z
    .int()
    .nonnegative()
    .nullable()
    .describe('How many; null if the search was stopped, or pooled its mail'),
  noQuorum: z.literal(true).optional().describe('No quorum is up, so a pass says little'),
  safeOrders: z
    .int()
    .nonnegative()
    .optional()
    .describe('Of a rolling restart or an upgrade, if every order has a verdict'),
  orders: z.int().nonnegative().optional().describe('In an upgrade: how many there are'),
  safeOrder: order.optional().describe('In an upgrade: the order to follow, if one proved safe'),
});

export type Answer = z.infer<typeof answerSchema>;

export function answerOf(report: Report): Answer {
  const { stoppedBy, properties, orders, safeOrder, config } = report;
  const hasAllOrders = orders?.every(({ verdict }) => verdict !== 'incomplete');
  return {
    result: resultOf(report),
    stoppedBy,
    verdicts: Object.fromEntries(properties.map(({ name, verdict }) => [name, verdict])),
    failed: properties.filter(({ fails }) => fails).map(({ name }) => name),
    vacuous: properties.filter(({ vacuous }) => vacuous).map(({ name }) => name),
    possibleLeaders: stoppedBy ? null : report.possibleLeaders,
    establishedLeaders: stoppedBy ? null : (report.establishedLeaders ?? null),
    outcomes: stoppedBy || report.reductions.used.includes('pooled-mail') ? null : report.stats.outcomes,
    ...(report.noQuorum !== undefined && { noQuorum: true }),
    ...(hasAllOrders && { safeOrders: orders?.filter(({ verdict }) => verdict === 'safe').length }),
    ...(config.nextRules !== undefined && { orders: orders?.length, ...(safeOrder && { safeOrder }) }),
  };
}

/** For a job that never ran to an answer. */
export function noAnswer(properties: readonly string[]): Answer {
  return {
    result: 'incomplete',
    stoppedBy: 'interrupt',
    verdicts: Object.fromEntries(properties.map((name) => [name, 'incomplete'])),
    failed: [],
    vacuous: [],
    possibleLeaders: null,
    establishedLeaders: null,
    outcomes: null,
  };
}

/** Whether the job ended as it asked to, so that more time or memory would change nothing. */
export function isFinal({ stoppedBy }: Answer): boolean {
  return stoppedBy === null || stoppedBy === 'violation';
}
