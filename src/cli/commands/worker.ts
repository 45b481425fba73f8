import { loadRules } from '../../features/rules/load-rules.js';
import { Checkers } from '../../features/sweep/checkers.js';
import { serve } from '../../features/sweep/redis/serve.js';
import { InputError } from '../../text/input-error.js';
import { isRulesFile } from '../../text/is-rules-file.js';
import { printable } from '../../text/printable.js';
import { defineCommand, EXIT } from '../command.js';
import { single, valued } from '../flags.js';
import { longRun } from '../long-run.js';
import { CAPACITY_FLAGS, capacityOf, QUEUE_FLAG } from '../sweep-flags.js';

export default defineCommand({
  flags: (yargs) =>
    yargs.options({
      redis: { ...valued('The redis:// URL that the sweep was given'), demandOption: true },
      queue: QUEUE_FLAG,
      rules: { ...valued("This machine's copies of the plan's rules files"), array: true },
      ...CAPACITY_FLAGS,
    }),

  async run(flags) {
    const address = { url: single('redis', flags.redis) ?? '', queue: single('queue', flags.queue) };
    const checkers = new Checkers(capacityOf(flags));
    const rulesFiles = new Map<string, string>();
    for (const file of flags.rules ?? []) {
      if (!isRulesFile(file))
        throw new InputError(`--rules: "${file}" is not a .ts or .js file; releases need no flag`);
      rulesFiles.set((await loadRules(file)).digest, file);
    }
    const log = (line: string): void => void process.stderr.write(`${printable(line)}\n`);
    await longRun(({ signal }) => serve(address, { checkers, rulesFiles, signal, log }));
    return EXIT.ok;
  },
});
