import type { ServerId } from '../../../spec/server/ensemble.js';
import { listOf } from '../../text/wording.js';
import type { Source } from './sources.js';
import { isWildcard } from './zoo-cfg/address-warnings.js';
import { quoted, type Warning, warningAt } from './zoo-cfg/warning.js';

export interface FatalHost {
  readonly host: string;
  readonly voters: readonly ServerId[];
}

/** The hosts that run several voters, and take the quorum with them when they fail. */
export function fatalHosts({ servers, table }: Source): FatalHost[] {
  if (!table.survives([])) return [];
  const voters = servers
    .filter(({ role }) => role === 'participant')
    .map(({ id, addresses }) => ({ id, host: addresses[0].host.toLowerCase() }));
  return [...new Set(voters.map(({ host }) => host))]
    .map((host) => ({ host, voters: voters.filter((voter) => voter.host === host).map(({ id }) => id) }))
    .filter(({ host, voters }) => voters.length > 1 && !isWildcard(host) && !table.survives(voters));
}

/** There is no warning if all voters share one host, since that is an ensemble for testing. */
export function hostWarnings(source: Source): Warning[] {
  return fatalHosts(source)
    .filter(({ voters }) => voters.length < source.ensemble.voters.length)
    .map(({ host, voters }) => {
      const place = source.servers.find(({ id }) => id === voters[1]) ?? source;
      const message = `servers ${listOf(voters)} share the host ${quoted(host)}, and its loss leaves no quorum`;
      return warningAt(place, 'shared-host', message);
    });
}
