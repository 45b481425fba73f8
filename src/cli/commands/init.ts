import { TODAY } from '../../../spec/releases/rule-set.js';
import { resolveRelease } from '../../../spec/releases/versions.js';
import { RECIPE_STARTER } from '../../features/recipe/starter.js';
import { UNKNOWN_RELEASE } from '../../features/rules/built-in.js';
import { rulesStarter, writeStarter } from '../../features/rules/starter.js';
import { InputError } from '../../text/input-error.js';
import { printable } from '../../text/printable.js';
import { shellWord } from '../../text/shell-word.js';
import { defineCommand, EXIT } from '../command.js';
import { JSON_FLAG, single, toggle, valued } from '../flags.js';
import { printAnswer } from '../output.js';

export default defineCommand({
  flags: (yargs) =>
    yargs
      .positional('file', {
        type: 'string',
        defaultDescription: 'rules.ts or recipe.ts',
        describe: 'It must not exist yet',
      })
      .option('rules', valued('The release to build on', TODAY.name))
      .option('recipe', toggle('Write a client recipe, for flecheck recipe'))
      .option('json', JSON_FLAG),

  async run({ recipe, json, file = recipe ? 'recipe.ts' : 'rules.ts', ...flags }) {
    if (recipe && flags.rules !== undefined) throw new InputError('give --recipe or --rules, not both');
    const rules = single('rules', flags.rules) ?? TODAY.name;
    const release = resolveRelease(rules);
    if (!release) throw new InputError(`--rules: ${rules} ${UNKNOWN_RELEASE}`);
    const written = await (recipe
      ? writeStarter(file, RECIPE_STARTER, 'recipe')
      : writeStarter(file, rulesStarter(release)));
    const next = recipe
      ? 'Find its bug with: flecheck recipe'
      : `Change a rule in it, then run: flecheck diff ${release}`;
    const [starter, types] = written.map(printable);
    const text = [
      `Wrote ${starter}${types ? `, and ${types} for your editor` : ''}.`,
      `${next} ${printable(shellWord(file))}`,
    ];
    printAnswer(json, { format: 'flecheck-init', version: 1, written }, () => text.join('\n'));
    return EXIT.ok;
  },
});
