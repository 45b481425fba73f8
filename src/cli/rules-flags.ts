// The flags that say which rules each server runs.
import type { InferredOptionTypes } from 'yargs';
import type { Job } from '../ensemble/job/job.js';
import { pathsIn } from '../features/flags/values.js';
import { DEFAULT_RULES } from '../features/rules/load-run-rules.js';
import { CHANGE_GROUP, single, valued } from './flags.js';

export const RULES_FLAGS = {
  rules: valued('A release or a rules file', DEFAULT_RULES),
  'server-rules': valued('A release or a rules file for each server, in id order'),
  'next-rules': {
    ...valued('Upgrade: restart one server at a time into this release or rules file'),
    group: CHANGE_GROUP,
  },
};

/** The same flags, for a command whose `input` names rules of its own. */
export function rulesFlagsOver(input: string): Record<keyof typeof RULES_FLAGS, ReturnType<typeof valued>> {
  const own = `the ${input}'s own`;
  return {
    rules: { ...RULES_FLAGS.rules, defaultDescription: own },
    'server-rules': { ...RULES_FLAGS['server-rules'], defaultDescription: own },
    'next-rules': valued('In an upgrade, the release or rules file that a restart leads to', own),
  };
}

export function rulesOf(
  flags: Partial<InferredOptionTypes<typeof RULES_FLAGS>>,
): Pick<Job, 'rules' | 'serverRules' | 'nextRules'> {
  return {
    rules: single('rules', flags.rules),
    serverRules: pathsIn('server-rules', flags['server-rules']),
    nextRules: single('next-rules', flags['next-rules']),
  };
}
