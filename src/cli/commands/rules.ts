import { TODAY } from '../../../spec/releases/rule-set.js';
import { listRules, rulesText } from '../../inputs/rules/list-rules.js';
import { InputError } from '../../text/input-error.js';
import { defineCommand, EXIT } from '../command.js';
import { print, printJson } from '../output.js';

export default defineCommand({
  flags: (yargs) =>
    yargs
      .positional('rules', { type: 'string', default: TODAY.name, describe: 'A release or a rules file' })
      .option('json', { type: 'boolean', describe: 'Print one JSON document' }),

  async run({ rules, json }) {
    if (Array.isArray(rules)) throw new InputError('rules: give one value');
    const listing = await listRules(rules);
    if (json) printJson(listing);
    else print(rulesText(listing));
    return EXIT.ok;
  },
});
