import type { ArgumentsCamelCase, Argv } from 'yargs';

export const EXIT = { ok: 0, finding: 1, badInput: 2, noAnswer: 3 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** The default export of each file in `commands/`. */
export interface Command<Flags> {
  flags(yargs: Argv): Argv<Flags>;
  run(flags: ArgumentsCamelCase<Flags>): Promise<ExitCode>;
}

export function defineCommand<Flags>(command: Command<Flags>): Command<Flags> {
  return command;
}
