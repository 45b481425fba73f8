// What may keep the servers of a manifest apart. None of it is a conflict, since the rest of an ensemble may
// run elsewhere, and a name may come from outside the manifest.
import { named } from '../../text/wording.js';
import type { Source } from './sources.js';
import { isLoopback } from './zoo-cfg/address-warnings.js';
import { quoted, type Warning, warningAt } from './zoo-cfg/warning.js';

export function manifestWarnings(sources: readonly Source[]): Warning[] {
  if (!sources.every(({ container, myId }) => container && myId)) return [];
  return [...absentServers(sources), ...sources.flatMap((source) => unreachableHosts(source, sources))];
}

function absentServers(sources: readonly Source[]): Warning[] {
  const absent = sources[0].servers.filter(({ id }) => !sources.some(({ myId }) => myId?.id === id));
  if (absent.length === 0) return [];
  const ids = absent.map(({ id }) => id);
  return [
    warningAt(absent[0], 'absent-server', `no service or pod here has the id of ${named('server', ids)}`),
  ];
}

/** Compose resolves only the names of its services, and in a container `localhost` is that container. */
function unreachableHosts({ container, myId, servers }: Source, sources: readonly Source[]): Warning[] {
  if (!container?.hostNames) return [];
  const known = sources
    .flatMap((other) => other.container?.hostNames ?? [])
    .map((name) => name.toLowerCase());
  const isKnown = (host: string): boolean => known.includes(host.toLowerCase());
  const goesByServices = servers.some(({ addresses }) => isKnown(addresses[0].host));
  return servers.flatMap((server) => {
    const [{ host }] = server.addresses;
    const other = sources.find((source) => source.myId?.id === server.id)?.container;
    if (server.id === myId?.id || !other?.hostNames) return [];
    const dials = `${container.name} dials server ${server.id} at ${quoted(host)}`;
    if (isLoopback(host))
      return warningAt(server, 'loopback-address', `${dials}, which is its own container`);
    const isMisspelt = goesByServices && /^[\w-]+$/.test(host) && !isKnown(host);
    return isMisspelt ? warningAt(server, 'bad-host', `${dials}, which is not a name of ${other.name}`) : [];
  });
}
