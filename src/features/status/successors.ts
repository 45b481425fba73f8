import { quorumOf } from '../../../spec/server/quorum.js';
import { type Candidate, compareCandidates } from '../../../spec/server/vote.js';
import { epochOf } from '../../../spec/server/zxid.js';
import type { KnownServer } from './answers/known-server.js';
import type { Problem } from './problems.js';
import { isBlocking } from './restarts.js';
import { areQuorum, type Voters } from './voters.js';

/**
 * Who wins the next election if all hear each other in time: among the followers, or among the data
 * directories if no server was asked. There are several if only their unknown ids set them apart, none if too
 * few are left to elect, and null if the input cannot tell.
 */
export function successorsOf(
  servers: readonly KnownServer[],
  voters: Voters,
  problems: readonly Problem[],
): string[] | null {
  const areFolders = servers.every(({ mode }) => !mode);
  const quorum = voters.config && quorumOf(voters.config.ensemble);
  if (problems.some(isBlocking) || servers.some(({ mode }) => mode === 'standalone')) return null;
  if (
    areFolders &&
    (servers.some(({ folder }) => !folder?.hasLogs) || (voters.from === 'answers' && voters.count === 1))
  )
    return null;
  const electors = servers.filter(({ mode, id, folder }) =>
    areFolders
      ? folder?.faults.length === 0 && (id === undefined || (quorum?.voters.includes(id) ?? true))
      : mode === 'follower',
  );
  if (!areQuorum(electors, servers, voters)) return [];
  const candidates = electors.filter(({ id }) => id === undefined || quorum?.weight(id) !== 0);
  // Followers that `mntr` gives no zxid for are taken to be level.
  const hasZxids = candidates.every(({ zxid }) => zxid !== undefined);
  const voteOf = ({ zxid, folder }: KnownServer): Candidate =>
    areFolders && folder
      ? { leader: 0, zxid: folder.zxid, peerEpoch: folder.currentEpoch ?? epochOf(folder.zxid) }
      : { leader: 0, zxid: (hasZxids && zxid) || 0n, peerEpoch: 0 };
  const beats = (a: KnownServer, b: KnownServer): boolean =>
    (compareCandidates(voteOf(a), voteOf(b)) || (a.id ?? Number.NaN) - (b.id ?? Number.NaN)) > 0;
  return candidates
    .filter((server) => !candidates.some((other) => beats(other, server)))
    .map(({ name }) => name);
}
