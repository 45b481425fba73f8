import { TODAY } from '../../../spec/releases/rule-set.js';
import { listRules, rulesText } from '../../features/rules/list-rules.js';
import { defineCommand, EXIT } from '../command.js';
import { JSON_FLAG, single } from '../flags.js';
import { printAnswer } from '../output.js';

export default defineCommand({
  flags: (yargs) =>
    yargs
      .positional('rules', { type: 'string', default: TODAY.name, describe: 'A release or a rules file' })
      .option('json', JSON_FLAG),

  async run({ rules, json }) {
    const listing = await listRules(single('rules', rules) ?? TODAY.name);
    printAnswer(json, listing, () => rulesText(listing));
    return EXIT.ok;
  },
});
