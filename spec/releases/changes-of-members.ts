import type { MembershipChange } from '../membership/change.js';
import { isWithin } from './versions.js';

export function hasReconfig(release: string): boolean {
  return isWithin(release, [['3.5.0', 'master']]);
}

/** Why this kind of change cannot be modelled on the release, if it cannot. */
export function whyNoChange(release: string, change?: Pick<MembershipChange, 'by'>): string | undefined {
  if (change?.by === 'reconfig' && !hasReconfig(release))
    return `${release} has no reconfig, which came with 3.5.0`;
  // In these, `setLastSeenQuorumVerifier` does not ask whether reconfig is enabled.
  if (
    change?.by === 'rolling' &&
    isWithin(release, [
      ['3.5.0', '3.5.8'],
      ['3.6.0', '3.6.1'],
    ])
  )
    return `a rolling change is not modelled on ${release}, whose leader hands its file to its followers even with reconfig disabled (until 3.5.9 and 3.6.2)`;
  return undefined;
}
