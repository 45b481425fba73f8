import { agreeing } from '../election/rules.js';
import type { Group, ServerId } from '../server/ensemble.js';
import { quorumOf } from '../server/quorum.js';
import type { Bug } from './bug.js';

// biome-ignore format: a table
const GROUPS: readonly Group[] = [
  { id: 1, members: [{ id: 1, weight: 1 }, { id: 2, weight: 1 }] },
  { id: 2, members: [{ id: 3, weight: 0 }] },
];

/** A rule is not told the groups, so this one knows them. A group of weight 0 counts, and is never won. */
function winsMostGroups(ids: readonly ServerId[]): boolean {
  const won = GROUPS.filter((group) =>
    quorumOf({ voters: [], observers: [], groups: [group] }).contains(ids),
  );
  return won.length > GROUPS.length / 2;
}

/** Servers do decide, on having heard from every voter. But no leader is ever established. */
export const weightlessGroupCounts: Bug = {
  issue: 498,
  title: 'A group of weight 0 makes a quorum impossible',
  fixedIn: '3.2.1',
  release: '3.3.6',
  fault: [
    {
      overrides: (_base, rules) => ({
        termPredicate: (tally, vote) => winsMostGroups(agreeing(tally, vote, rules)),
        newLeaderQuorum: winsMostGroups,
        commitQuorum: winsMostGroups,
      }),
    },
  ],
  property: 'recovers',
  search: { ensemble: { voters: [1, 2, 3], observers: [], groups: GROUPS }, zxids: ['1.1', '1.1', '1.1'] },
};
