import { TODAY } from '../../../spec/releases/rule-set.js';
import { resolveRelease } from '../../../spec/releases/versions.js';
import { UNKNOWN_RELEASE } from '../../features/rules/built-in.js';
import { writeStarter } from '../../features/rules/starter.js';
import { InputError } from '../../text/input-error.js';
import { printable } from '../../text/printable.js';
import { shellWord } from '../../text/shell-word.js';
import { defineCommand, EXIT } from '../command.js';
import { JSON_FLAG, single, valued } from '../flags.js';
import { printAnswer } from '../output.js';

export default defineCommand({
  flags: (yargs) =>
    yargs
      .positional('file', { type: 'string', default: 'rules.ts', describe: 'It must not exist yet' })
      .option('rules', valued('The release to build on', TODAY.name))
      .option('json', JSON_FLAG),

  async run({ file, json, ...flags }) {
    const rules = single('rules', flags.rules) ?? TODAY.name;
    const release = resolveRelease(rules);
    if (!release) throw new InputError(`--rules: ${rules} ${UNKNOWN_RELEASE}`);
    const written = await writeStarter(file, release);
    const [starter, types] = written.map(printable);
    const text = [
      `Wrote ${starter}${types ? `, and ${types} for your editor` : ''}.`,
      `Change a rule in it, then run: flecheck diff ${release} ${printable(shellWord(file))}`,
    ];
    printAnswer(json, { format: 'flecheck-init', version: 1, written }, () => text.join('\n'));
    return EXIT.ok;
  },
});
