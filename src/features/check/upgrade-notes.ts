// What a report on an upgrade assumes, and what it leaves out.

import { RECOVERS } from '../../../spec/properties/handshake.js';
import { UPGRADE_PROPERTIES } from '../../../spec/properties/upgrade.js';
import { isMix } from '../../../spec/releases/mix.js';
import { isWithin } from '../../../spec/releases/versions.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { checksOneOfAlikeStages } from '../../ensemble/search/stage.js';
import { uncheckedNote } from './untested.js';

const OPERATOR =
  'The operator restarts a server only once every server serves and has caught up, and no vote is on its way. The elections that follow cost no give-ups.';

const SHARED_RECOVERY =
  'Of the stages that differ only in their zxids, recovers was checked in every state of one, and in the others just after the restart and at the end. --without shared-recovery checks every state, and takes several times as long.';

export function upgradeNotes(plan: Plan): string[] {
  const unchecked = uncheckedNote([...UPGRADE_PROPERTIES, RECOVERS], plan);
  return [unchecked, OPERATOR, checksOneOfAlikeStages(plan) && SHARED_RECOVERY].filter(
    (note) => note !== false,
  );
}

/** Each completes the sentence "Not checked: …". */
export function notCheckedIn({ ruleSet }: Plan): string[] {
  const isEarly = ({ release }: { readonly release: string }): boolean =>
    isWithin(release, [['3.3.6', '3.4.14']]);
  const leaves3_4 = isMix(ruleSet) && ruleSet.servers.some(isEarly) && ruleSet.next && !isEarly(ruleSet.next);
  return [
    'the formats of snapshots and logs',
    'settings and their defaults',
    'SASL and TLS',
    'clients and their sessions',
    ...(leaves3_4
      ? ['that each server has a snapshot, without which a later release may not start (ZOOKEEPER-3056)']
      : []),
  ];
}
