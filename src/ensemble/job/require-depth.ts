import type { Conditions } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import type { RunRules } from '../../../spec/releases/mix.js';
import { isWithin } from '../../../spec/releases/versions.js';
import { whyNoHandshake } from '../../../spec/releases/wire-of.js';
import { MAX_PAST_WRITES, pastWrites } from '../../../spec/replication/past.js';
import type { Disk } from '../../../spec/server/disk.js';
import { counterOf, describeZxid, type Zxid } from '../../../spec/server/zxid.js';
import { InputError } from '../../text/input-error.js';

/** Refuses a start that its depth cannot model. */
export function requireFitForDepth(
  { conditions, disks }: Pick<Start, 'conditions' | 'disks'>,
  release: string,
): void {
  const { until, committed, change, upgrade, network } = conditions;
  if (until !== 'replicated') return;
  const why = [
    isWithin(release, [['3.3.6', '3.3.6']]) && 'needs 3.4.0 or later',
    (change?.by === 'rolling' || upgrade) && 'has no rolling restarts',
    network === 'tcp' && 'has no tcp network',
    committed > 0n &&
      counterOf(committed) === 0 &&
      `needs what was committed to end in a write, and ${describeZxid(committed)} is none`,
  ].find(Boolean);
  if (why) throw new InputError(`the depth replicated ${why}`);
  requirePast('the depth replicated', committed, disks);
}

/** Refuses a mix that the model can follow only as far as its election. */
export function requireHandshake({ until }: Pick<Conditions, 'until'>, rules: RunRules): void {
  const refusal = until !== 'elected' && whyNoHandshake(rules);
  if (refusal) throw new InputError(refusal);
}

/** The history from before the run, write by write. `who` is what needs it. */
export function requirePast(who: string, committed: Zxid, disks: readonly Disk[]): Zxid[] {
  const past = pastWrites([committed, ...disks.map(({ zxid }) => zxid)]);
  if (past) return past;
  throw new InputError(
    `${who} spells out each log, and these would have over ${MAX_PAST_WRITES} writes; use zxids that are closer together`,
  );
}
