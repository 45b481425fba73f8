import { isIPv6 } from 'node:net';
import { wildcardIsNeverReached } from '../../../../spec/bugs/2164.js';
import { DIFFERENCES } from '../../../../spec/releases/history.js';
import { describeReleases, isWithin, RELEASES } from '../../../../spec/releases/versions.js';
import type { Member } from './members.js';
import { quoted, type Warning, warningAt } from './warning.js';

export function isWildcard(host: string): boolean {
  return host === '0.0.0.0' || (isIPv6(host) && /^[0:]+$/.test(host));
}

/** The releases that call back the wildcard which a server announces, and so reach themselves. */
export const WILDCARD_RELEASES: readonly string[] = RELEASES.filter((release) =>
  DIFFERENCES.some(
    ({ endedBy, spans }) => endedBy === wildcardIsNeverReached.issue && isWithin(release, spans),
  ),
);

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|[0:]+:0*1)$/i.test(host);
}

/** What the server lines show by themselves. No name is resolved, so two names for one host go unseen. */
export function addressWarnings(members: readonly Member[]): Warning[] {
  const hosts = members.flatMap(({ addresses }) => addresses.map(({ host }) => host));
  const spansMachines = hosts.some((host) => !isLoopback(host) && !isWildcard(host));
  return [
    ...members.flatMap((member) =>
      member.addresses.flatMap(({ host }) => hostWarning(member, host, spansMachines)),
    ),
    ...sharedAddresses(members),
    ...members.flatMap(idWarning),
  ];
}

function hostWarning(member: Member, host: string, spansMachines: boolean): Warning[] {
  const server = `server ${member.id}`;
  if (isWildcard(host)) {
    const message =
      `${server} has the wildcard address ${host}, which stops failover on ${describeReleases(WILDCARD_RELEASES)} ` +
      `(ZOOKEEPER-${wildcardIsNeverReached.issue}), and on other releases works only in its own copy of this file; ` +
      'its real name and quorumListenOnAllIPs=true suit every copy';
    return [warningAt(member, 'wildcard-address', message)];
  }
  if (isLoopback(host) && spansMachines) {
    const message = `${server} has the loopback address ${host}, which servers on other machines cannot reach`;
    return [warningAt(member, 'loopback-address', message)];
  }
  if (isIPv6(host) || /^[\w.-]+$/.test(host)) return [];
  return [
    warningAt(member, 'bad-host', `the host of ${server}, ${quoted(host)}, is not a name or an address`),
  ];
}

function sharedAddresses(members: readonly Member[]): Warning[] {
  const owners = new Map<string, Member>();
  return members.flatMap((member) => {
    const sockets = member.addresses
      .filter(({ host }) => !isWildcard(host))
      .flatMap(({ host, quorumPort, electionPort }) => [`${host}:${quorumPort}`, `${host}:${electionPort}`])
      .map((socket) => socket.toLowerCase());
    const shared = sockets.find((socket) => owners.has(socket));
    const owner = shared && owners.get(shared);
    for (const socket of sockets) owners.set(socket, member);
    if (!owner) return [];
    const message = `servers ${owner.id} and ${member.id} both use ${quoted(shared)}, so only one of them can run`;
    return warningAt(member, 'shared-address', message);
  });
}

function idWarning(member: Member): Warning[] {
  if (member.id >= 0 && member.id <= 255) return [];
  const message = `the id ${member.id} does not fit the one byte that a session id has for its server`;
  return [warningAt(member, 'id-range', message)];
}
