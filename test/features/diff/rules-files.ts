import { join } from 'node:path';
import { scratch } from '../../support/cli.js';

export const BY_ID = 'totalOrderPredicate: (candidate, current) => candidate.leader > current.leader';
export const REFACTORING = `termPredicate: (tally, vote, quorum) =>
  quorum.contains([...tally.keys()].filter((id) => base.sameVote(vote, tally.get(id))))`;

/** The path of a file that overrides these rules of 3.9, for the length of a test. */
export function rulesFile(overrides, name = 'rules.ts') {
  const text = `import { defineRules } from 'flecheck';
export default defineRules('3.9', (base) => ({ ${overrides} }));`;
  return join(scratch({ [name]: text }), name);
}
