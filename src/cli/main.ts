#!/usr/bin/env node
import yargs from 'yargs';
import { hideBin } from 'yargs/helpers';
import { InputError } from '../text/input-error.js';
import { VERSION } from '../text/version.js';
import { type Command, EXIT, type ExitCode } from './command.js';
import { runToExit } from './exit.js';
import { PARSING, usageFault } from './flags.js';
import { print } from './output.js';

const COMMANDS: Record<string, string> = {
  check: 'Explore every interleaving: which properties hold, and who can win?',
  'config [files..]': 'Who votes, what are the quorums, and what looks like a mistake?',
  'status [files..]': 'Who leads, who lags, and which servers can be restarted now?',
  'run <scenario>': 'Play one scripted story',
  'show <file>': 'Explain a trace, a report or a diff, step by step',
  'replay <trace>': 'Does a trace still happen under these rules, or on a real build?',
  'diff <left> <right>': 'What does a change of rules change?',
  'rules [rules]': 'List the rules that can be changed, beside their Java methods',
  'init [file]': 'Write a starter rules file or recipe',
  'bugs [issues..]': "Find ZooKeeper's reported bugs by search, and clear their fixes",
  'recipe [recipe]': 'Does a lock, a queue or another client recipe survive lost connections?',
  conform: 'Does a build of ZooKeeper behave as the spec says?',
  'logs [files..]': 'Explain real elections from their logs',
  simulate: 'Search at random, beyond exhaustive reach',
  'sweep <plan>': 'Run a matrix of checks',
  worker: "Take a sweep's jobs from Redis",
};

/** A command's code is loaded only when it runs, which keeps every start quick. */
async function load(usage: string): Promise<Command<unknown>> {
  return (await import(`./commands/${usage.split(' ')[0]}.js`)).default;
}

let exitCode: ExitCode = EXIT.ok;

const parser = yargs()
  .scriptName('flecheck')
  .usage("$0 <command>\n\nA model checker for ZooKeeper's leader election.")
  .locale('en')
  .updateStrings({ 'Did you mean %s?': 'there is no such command; did you mean %s?' })
  .version(VERSION)
  .alias('help', 'h')
  .parserConfiguration(PARSING)
  .strict()
  .recommendCommands()
  .demandCommand(1, 'name a command; `flecheck --help` lists them')
  .wrap(Math.min(100, process.stdout.columns ?? 100))
  .fail((message, error) => {
    throw error && error.name !== 'YError' ? error : new InputError(usageFault(message));
  });

for (const [usage, summary] of Object.entries(COMMANDS)) {
  parser.command(
    usage,
    summary,
    async (builder) => (await load(usage)).flags(builder),
    async (flags) => {
      // yargs lays out a command's help even if nobody asked for it, and wrapping the lines is slow.
      parser.wrap(null);
      // yargs neither uses nor refuses what follows `--`.
      if (flags._.length > 1)
        throw new InputError(
          `${flags._[1]}: nothing may follow --; write a name that begins with - as ./-NAME`,
        );
      exitCode = await (await load(usage)).run(flags);
    },
  );
}

await runToExit(async () => {
  await parser.parseAsync(
    hideBin(process.argv),
    {},
    (_error, _flags, output) => void (output && print(output)),
  );
  return exitCode;
});
