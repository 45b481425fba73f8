import type { ArgumentsCamelCase, Argv } from 'yargs';

export const EXIT = { ok: 0, finding: 1, badInput: 2, noAnswer: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** The exit code for the result of a check or a scenario. */
export const EXIT_OF = { passed: EXIT.ok, failed: EXIT.finding, incomplete: EXIT.noAnswer } as const;

/** The default export of each file in `commands/`. */
export interface Command<Flags> {
  flags(yargs: Argv): Argv<Flags>;
  run(flags: ArgumentsCamelCase<Flags>): Promise<ExitCode>;
}

export function defineCommand<Flags>(command: Command<Flags>): Command<Flags> {
  return command;
}
