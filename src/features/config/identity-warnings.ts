import type { Source } from './sources.js';
import { isWildcard } from './zoo-cfg/address-warnings.js';
import { javaTrim } from './zoo-cfg/java-text.js';
import { type Warning, warningAt } from './zoo-cfg/warning.js';

/** What is wrong with a file, given whose it is. */
export function identityWarnings(source: Source, sources: readonly Source[]): Warning[] {
  const { myId, file, servers, settings } = source;
  if (!myId) return [];
  const own = servers.find(({ id }) => id === myId.id);
  // In a manifest, an id that is unlisted or taken twice is a conflict instead.
  if (!own && source.container) return [];
  if (!own)
    return [warningAt(myId, 'myid', `myid is ${myId.id}, which ${file} does not list, so it cannot start`)];

  const warnings: Warning[] = [];
  const first = sources.find((other) => other.myId?.id === myId.id);
  if (first && first.file !== file && !source.container)
    warnings.push(warningAt(myId, 'myid', `${first.file} and ${file} both have myid ${myId.id}`));
  for (const server of servers) {
    if (server === own || !server.addresses.some(({ host }) => isWildcard(host))) continue;
    const message = `this is the file of server ${own.id}, which cannot reach server ${server.id} at a wildcard address`;
    warnings.push(warningAt(server, 'myid', message));
  }
  // With no observer in the list at all, the reader has already said that peerType does nothing.
  const peerType = source.ensemble.observers.length > 0 ? settings.get('peerType') : undefined;
  const otherRole = own.role === 'observer' ? 'participant' : 'observer';
  if (peerType && javaTrim(peerType.value).toLowerCase() === otherRole) {
    const message = `peerType is ${otherRole}, but the line of server ${own.id} says ${own.role}, and that wins`;
    warnings.push(warningAt(peerType, 'peer-type', message));
  }
  return warnings;
}
