import { closestMatch } from 'leven';
import { z } from 'zod';

/** As a number, release 3.10 would be 3.1, zxid 1.10 would be 1.1, and a long zxid would be rounded. */
const text = axis([z.string()], 'text in quotes');
const numberOrText = axis([z.number(), z.string()], 'a number or text');
const onOrOff = axis([z.boolean()], 'true, false');

/** A flag takes what would follow it on the command line, null to leave it out, or an array of those. */
function axis<const Kinds extends readonly z.ZodType<string | number | boolean>[]>(
  kinds: Kinds,
  what: string,
) {
  const value = z.union([...kinds, z.null()]);
  const error = `expected ${what}, null, or an array of those with one for each job; write a list as "1,2,3"`;
  return z.union([value, z.array(value)], { error }).optional();
}

/** In the order in which a result lists them. */
const FLAGS = {
  rules: text,
  'server-rules': text,
  'next-rules': text,
  servers: numberOrText,
  config: text,
  from: text,
  oracle: text,
  zxids: text,
  epochs: numberOrText,
  'accepted-epochs': numberOrText,
  committed: text,
  down: numberOrText,
  'leader-lost': numberOrText,
  'next-servers': numberOrText,
  'next-config': text,
  rolling: onOrOff,
  order: numberOrText,
  leader: numberOrText,
  joiners: text,
  network: text,
  crashes: numberOrText,
  'give-ups': numberOrText,
  writes: numberOrText,
  wipes: numberOrText,
  'connection-faults': numberOrText,
  'fault-kinds': text,
  'wildcard-addresses': onOrOff,
  until: text,
  schedules: text,
  property: text,
  skip: text,
  'ignore-known': onOrOff,
  reductions: text,
  without: text,
  'stop-at-violation': onOrOff,
  'max-seconds': numberOrText,
  'max-states': numberOrText,
};

export type PlanFlag = keyof typeof FLAGS;
export const PLAN_FLAGS = Object.keys(FLAGS) as readonly PlanFlag[];

export function isSwitch(flag: string): boolean {
  return FLAGS[flag as PlanFlag] === onOrOff;
}

function unknownFlag(key: string): string {
  if (key === 'workers' || key === 'max-memory')
    return `this belongs to the machine, so give --${key} to sweep or worker`;
  const nearest = closestMatch(key.slice(0, 40).toLowerCase(), [...PLAN_FLAGS, 'name', 'cases'], {
    maxDistance: 4,
  });
  const hint = nearest ? `did you mean "${nearest}"?` : `they are ${PLAN_FLAGS.join(', ')}`;
  return `not a flag that a plan takes; ${hint}`;
}

const NO_OTHER_KEYS: z.core.$ZodObjectParams = {
  error: (issue) => (issue.code === 'unrecognized_keys' ? unknownFlag(issue.keys[0]) : undefined),
};

const axesSchema = z.strictObject(FLAGS, NO_OTHER_KEYS);
export type Axes = z.infer<typeof axesSchema>;

const matrixSchema = z.strictObject(
  {
    name: z.string().min(1).optional(),
    cases: z.array(axesSchema).min(1, 'an empty array would leave the matrix with no job').optional(),
    ...FLAGS,
  },
  NO_OTHER_KEYS,
);

export const planSchema = z.strictObject({
  format: z.literal('flecheck-plan'),
  version: z.literal(1),
  matrices: z.array(matrixSchema).min(1, 'a plan needs at least one matrix'),
});
