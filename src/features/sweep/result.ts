import { z } from 'zod';
import { MEBIBYTE } from '../../text/files.js';
import { shellWord } from '../../text/shell-word.js';
import { answerSchema } from './answer.js';
import { isSwitch } from './plan/plan-schema.js';
import { readJson } from './plan/read-json.js';

const rowSchema = z.object({
  matrix: z.string(),
  flags: z.record(z.string(), z.string()).describe('Those of check, as the plan has them'),
  release: z
    .string()
    .describe("The release that the rules are, or are built on. Each server's, if they differ"),
  nextRelease: z.string().optional().describe('The same of the next rules, in an upgrade'),
  ...answerSchema.shape,
});

const resultSchema = z.object({
  format: z.literal('flecheck-sweep'),
  version: z.literal(1),
  jobs: z.array(rowSchema),
});

export type Row = z.infer<typeof rowSchema>;
export type SweepResult = z.infer<typeof resultSchema>;

export async function readResult(file: string): Promise<SweepResult> {
  return (await readJson(file, resultSchema, 64 * MEBIBYTE)).value;
}

/** A plan's rolling change or upgrade has no write unless it asks for one, so the command line must be told that. */
export function flagsForCheck(flags: Row['flags']): Row['flags'] {
  return flags.rolling || flags['next-rules'] ? { ...flags, writes: flags.writes ?? '0' } : flags;
}

/** The command that runs one job, from the plan's folder. */
export function commandOf(flags: Row['flags']): string {
  return commandWith(flagsForCheck(flags));
}

export function commandWith(flags: Row['flags']): string {
  const words = Object.entries(flags).map(([flag, value]) => {
    if (isSwitch(flag)) return `--${flag}`;
    // `shellWord` would take a negative number for a path.
    return /^-[\d,. -]+$/.test(value) ? `'--${flag}=${value}'` : `--${flag} ${shellWord(value)}`;
  });
  return ['flecheck check', ...words].join(' ');
}
