// What a report on an upgrade or a mix assumes, and what it leaves out.

import { RECOVERS } from '../../../spec/properties/handshake.js';
import { UPGRADE_PROPERTIES } from '../../../spec/properties/upgrade.js';
import { isMix, type RunRules, releasesOf } from '../../../spec/releases/mix.js';
import { isWithin } from '../../../spec/releases/versions.js';
import { isInLaterRound } from '../../ensemble/job/later-round.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { checksOneOfAlikeStages } from '../../ensemble/search/stage.js';
import { listOf, named } from '../../text/wording.js';
import { leaderAt } from './orders.js';
import { uncheckedAmong } from './untested.js';

const OPERATOR =
  'The operator restarts a server only once every server serves and has caught up, and no vote is on its way. The elections that follow cost no give-ups.';

const LATER_ROUND =
  "The search also begins after each leader's second election, since a restarted server joins a later round by other rules. The faults and writes that lead there are not counted.";

const SHARED_RECOVERY =
  'Of the stages that differ only in their zxids, recovers was checked in every state of one, and in the others, up to a renaming of the servers, just after the restart and at the end. --without shared-recovery checks every state, and takes several times as long.';

export function upgradeNotes(plan: Plan): string[] {
  return [
    OPERATOR,
    ...(plan.job.from ? [] : startNotes(plan)),
    ...(checksOneOfAlikeStages(plan) ? [SHARED_RECOVERY] : []),
  ];
}

function startNotes({ starts }: Plan): string[] {
  const again = new Set([...starts].filter(isInLaterRound).map(leaderAt));
  const once = [...starts].map(leaderAt).filter((leader) => !again.has(leader));
  return [
    again.size > 0 && LATER_ROUND,
    once.length > 0 &&
      `Behind ${named('server', once)} the search begins only in round 1, because the second election did not come to rest behind the same leader. Joining a later round may go untested there.`,
  ].filter((note) => note !== false);
}

export const ALWAYS_UNCHECKED = [
  'the formats of snapshots and logs',
  'settings and their defaults',
  'SASL and TLS',
  'clients and their sessions',
];
/** Real servers have shown both of these between 3.4.14 and 3.8.0. */
const NO_SNAPSHOT =
  'that each server has a snapshot, without which a later release may not start (ZOOKEEPER-3056)';
const NEWER_TRANSACTIONS =
  'kinds of transaction that 3.4 cannot parse, such as a create that asks for a Stat';

/** Each completes the sentence "Not checked: …". */
export function notCheckedIn(plan: Plan): string[] {
  const properties = uncheckedAmong([...UPGRADE_PROPERTIES, RECOVERS], plan);
  return [...(properties.length > 0 ? [listOf(properties)] : []), ...uncheckedBetween(plan.ruleSet)];
}

/** Releases that run together for good can fail each other in the same ways as during an upgrade. */
export function mixNotes({ ruleSet }: Plan): string[] {
  return releasesOf(ruleSet).length > 1
    ? [`Not checked between these releases: ${uncheckedBetween(ruleSet).join('; ')}.`]
    : [];
}

function uncheckedBetween(rules: RunRules): string[] {
  const isEarly = (release: string): boolean => isWithin(release, [['3.3.6', '3.4.14']]);
  const releases = releasesOf(rules);
  if (!isMix(rules) || !releases.some(isEarly) || releases.every(isEarly)) return ALWAYS_UNCHECKED;
  const goesUp = rules.next !== undefined && !isEarly(rules.next.release);
  return [...ALWAYS_UNCHECKED, NEWER_TRANSACTIONS, ...(goesUp ? [NO_SNAPSHOT] : [])];
}
