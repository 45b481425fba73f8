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
import { snapshotOutlivesTrunc } from './1558.js';
import { openingIsTakenForId } from './1633.js';
import { snapshotOutrunsEpoch } from './1653.js';
import { ensembleCannotBeJoined } from './1732.js';
import { raisedVoteShutsOutOldJoiner } from './1805.js';
import { peerEpochsSplit } from './1818.js';
import { wildcardIsNeverReached } from './2164.js';
import { observerKeepsItsRole } from './2212.js';
import { zxidOutrunsDiff } from './2355.js';
import { voteOmitsLoggedWrite } from './2845.js';
import { logHasHole } from './2846.js';
import { observerAgreesEpoch } from './2959.js';
import { followsStranger } from './2988.js';
import { memoryKeepsPartialSnap } from './3642.js';
import { severalAddressesAreRefused } from './3720.js';
import { receiverDies } from './3769.js';
import { diffWaitsForUpToDate } from './3911.js';
import { latecomerRefusesLeader } from './4040.js';
import { commitFindsNoProposal } from './4394.js';
import { epochOutrunsHistory } from './4643.js';
import { ackOutrunsHistory } from './4646.js';
import { writeAckComesFirst } from './4685.js';
import { queueIsNotDrained } from './4712.js';
import { committedLogHasHole } from './4925.js';
import { memoryKeepsPartialTrunc } from './5094.js';
import { type Bug, type CatalogueEntry, type Finding, OWN_RULES, type Search } from './bug.js';
import { voteOmitsLoggedDiff } from './cut-before-uptodate.js';
import { survivorNeverAsks } from './oracle-not-asked.js';
import { tickCommitsUnlogged } from './oracle-unlogged-commit.js';
import { observerCountsWithoutHistory } from './promoted-observer.js';
import { ackOutlivesTrunc } from './trunc-loss.js';
import { truncFindsNoEntry } from './trunc-past-log.js';
import { truncKeepsEntry } from './trunc-target-absent.js';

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
  snapshotOutlivesTrunc,
  openingIsTakenForId,
  snapshotOutrunsEpoch,
  ensembleCannotBeJoined,
  raisedVoteShutsOutOldJoiner,
  peerEpochsSplit,
  wildcardIsNeverReached,
  observerKeepsItsRole,
  zxidOutrunsDiff,
  voteOmitsLoggedWrite,
  logHasHole,
  observerAgreesEpoch,
  followsStranger,
  memoryKeepsPartialSnap,
  severalAddressesAreRefused,
  receiverDies,
  diffWaitsForUpToDate,
  latecomerRefusesLeader,
  commitFindsNoProposal,
  epochOutrunsHistory,
  ackOutrunsHistory,
  writeAckComesFirst,
  queueIsNotDrained,
  committedLogHasHole,
  memoryKeepsPartialTrunc,
];

export const FINDINGS: readonly Finding[] = [
  ackOutlivesTrunc,
  observerCountsWithoutHistory,
  voteOmitsLoggedDiff,
  truncKeepsEntry,
  truncFindsNoEntry,
  survivorNeverAsks,
  tickCommitsUnlogged,
];

export const CATALOGUE: readonly CatalogueEntry[] = [...BUGS, ...FINDINGS];

export type Stage = 'before' | 'after';

/** A `check` job, as plain data. */
export interface BugJob extends Search {
  /** Absent if it has `serverRules`. */
  readonly rules?: string;
  readonly properties: readonly [string];
}

/** By its number, or by that of another report of it. */
export function findBug(issue: number): Bug | undefined {
  return BUGS.find((bug) => bug.issue === issue || bug.also?.includes(issue));
}

/** By `ZOOKEEPER-N`, or by the name of a finding, in any letter case. */
export function findEntry(name: string): CatalogueEntry | undefined {
  const issue = /^ZOOKEEPER-(\d+)$/i.exec(name)?.[1];
  return issue ? findBug(Number(issue)) : FINDINGS.find((finding) => finding.name === name.toLowerCase());
}

/** What the rules before its fix, and the file of its trace, are called. */
export function nameOf(entry: Pick<Bug, 'issue'> | Pick<Finding, 'name'>): string {
  return 'issue' in entry ? `ZOOKEEPER-${entry.issue}` : entry.name;
}

/** What `--rules` calls the rules before the fix, or after it. */
function rulesNameOf(entry: CatalogueEntry, stage: Stage): string {
  return `${nameOf(entry)}${stage === 'after' ? '-fixed' : ''}`;
}

/** The entry and the stage that a name of rules stands for, if it stands for any. */
export function entryOfRules(rules: string): { entry: CatalogueEntry; stage: Stage } | undefined {
  const name = rules.replace(/-fixed$/i, '');
  const entry = findEntry(name);
  return entry && { entry, stage: name === rules ? 'before' : 'after' };
}

export function bugRuleSet(bug: CatalogueEntry, stage: Stage): RuleSet {
  const own = (stage === 'before' ? bug.fault : bug.fix) ?? [];
  return buildRuleSet(rulesNameOf(bug, stage), bug.release, [...differencesOf(bug.release), ...own]);
}

/** The two stages differ in their rules and in nothing else. */
export function jobOf(bug: CatalogueEntry, stage: Stage): BugJob {
  const property = typeof bug.property === 'string' ? bug.property : bug.property.name;
  const rules = rulesNameOf(bug, stage);
  const serverRules = bug.search.serverRules?.map((name) => (name === OWN_RULES ? rules : name));
  return { ...bug.search, ...(serverRules ? { serverRules } : { rules }), properties: [property] };
}
