import { differencesOf } from '../releases/releases.js';
import { buildRuleSet, type RuleSet } from '../releases/rule-set.js';
import { emptyServerVotes } from './261.js';
import { epochIsNotStored } from './335.js';
import { followersAreNotCounted } from './480.js';
import { weightlessGroupCounts } from './498.js';
import { leaderWritesEarly } from './790.js';
import { decidesWithoutAgreement } from './975.js';
import { epochIsReused } from './1343.js';
import { votesBeatEachOther } from './1419.js';
import { leaderGoesBack } from './1514.js';
import { snapshotOutrunsEpoch } from './1653.js';
import { ensembleCannotBeJoined } from './1732.js';
import { wildcardIsNeverReached } from './2164.js';
import { observerKeepsItsRole } from './2212.js';
import { observerAgreesEpoch } from './2959.js';
import { followsStranger } from './2988.js';
import { latecomerRefusesLeader } from './4040.js';
import { epochOutrunsHistory } from './4643.js';
import { ackOutrunsHistory } from './4646.js';
import type { Bug, Search } from './bug.js';

/** In the order of their numbers. */
export const BUGS: readonly Bug[] = [
  emptyServerVotes,
  epochIsNotStored,
  followersAreNotCounted,
  weightlessGroupCounts,
  leaderWritesEarly,
  decidesWithoutAgreement,
  epochIsReused,
  votesBeatEachOther,
  leaderGoesBack,
  snapshotOutrunsEpoch,
  ensembleCannotBeJoined,
  wildcardIsNeverReached,
  observerKeepsItsRole,
  observerAgreesEpoch,
  followsStranger,
  latecomerRefusesLeader,
  epochOutrunsHistory,
  ackOutrunsHistory,
];

export type Stage = 'before' | 'after';

/** A `check` job, as plain data. */
export interface BugJob extends Search {
  readonly rules: string;
  readonly properties: readonly [string];
}

/** By its number, or by that of another report of it. */
export function findBug(issue: number): Bug | undefined {
  return BUGS.find((bug) => bug.issue === issue || bug.also?.includes(issue));
}

/** What `--rules` calls the rules before the fix, or after it. */
function rulesNameOf({ issue }: Bug, stage: Stage): string {
  return `ZOOKEEPER-${issue}${stage === 'after' ? '-fixed' : ''}`;
}

export function bugRuleSet(bug: Bug, stage: Stage): RuleSet {
  const own = (stage === 'before' ? bug.fault : bug.fix) ?? [];
  return buildRuleSet(rulesNameOf(bug, stage), bug.release, [...differencesOf(bug.release), ...own]);
}

/** The two stages differ in their rules and in nothing else. */
export function jobOf(bug: Bug, stage: Stage): BugJob {
  const property = typeof bug.property === 'string' ? bug.property : bug.property.name;
  return { rules: rulesNameOf(bug, stage), ...bug.search, properties: [property] };
}
