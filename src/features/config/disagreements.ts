import { type ServerId, sortIds } from '../../../spec/server/ensemble.js';
import type { Source } from './sources.js';
import { isWildcard } from './zoo-cfg/address-warnings.js';
import { javaTrim } from './zoo-cfg/java-text.js';
import type { Member } from './zoo-cfg/members.js';
import { describeAddress } from './zoo-cfg/server-line.js';
import { quoted, type Warning, warningAt } from './zoo-cfg/warning.js';

export interface Disagreement {
  /** `mode`, `quorum`, `server.N` or `group.N`. */
  readonly about: string;
  /** In the order of the files. A value is null where the line is absent. */
  readonly values: readonly { readonly value: string | null; readonly files: readonly string[] }[];
}

/** Settings that leave the quorums alone, but that every server should share. */
const SHARED_SETTINGS = ['tickTime', 'initLimit', 'syncLimit', 'sslQuorum', 'reconfigEnabled'];

/** Where the files differ on who takes part, how each is reached, and how votes are counted. */
export function findDisagreements(sources: readonly Source[]): Disagreement[] {
  const compare = (about: string, valueIn: (source: Source) => string | null): Disagreement => {
    const values = sources.map(valueIn);
    const filesWith = (value: string | null): string[] =>
      sources.filter((_, index) => values[index] === value).map(({ file }) => file);
    return { about, values: [...new Set(values)].map((value) => ({ value, files: filesWith(value) })) };
  };
  const idsOf = (listed: readonly { id: number }[]): number[] => sortIds(new Set(listed.map(({ id }) => id)));
  const servers = sources.flatMap((source) => source.servers);
  const groups = sources.flatMap(({ ensemble }) => ensemble.groups ?? []);
  return [
    compare('mode', ({ standalone }) => (standalone ? 'standalone' : 'ensemble')),
    compare('quorum', quorumKind),
    ...idsOf(servers).map((id) => compare(`server.${id}`, serverText(id, servers))),
    ...idsOf(groups).map((id) => compare(`group.${id}`, (source) => groupText(id, source))),
  ].filter(({ values }) => values.length > 1);
}

function quorumKind({ ensemble }: Source): string {
  if (ensemble.groups) return 'hierarchical';
  return ensemble.oracle ? 'majority with an oracle' : 'majority';
}

function groupText(groupId: number, { ensemble }: Source): string | null {
  const members = ensemble.groups?.find(({ id }) => id === groupId)?.members;
  return (
    members?.map(({ id, weight }) => (weight === 1 ? id : `${id} (weight ${weight})`)).join(', ') ?? null
  );
}

/** How a file lists this server. In what may be its own file, a wildcard counts as the host that the others name. */
function serverText(id: ServerId, inAllFiles: readonly Member[]): (source: Source) => string | null {
  const realHost = inAllFiles
    .filter((server) => server.id === id)
    .flatMap(({ addresses }) => addresses)
    .find(({ host }) => !isWildcard(host))?.host;
  return ({ servers, myId }) => {
    const server = servers.find((listed) => listed.id === id);
    if (!server) return null;
    const mayBeOwn = (myId?.id ?? id) === id;
    const addresses = server.addresses.map((address) => {
      const host = mayBeOwn && isWildcard(address.host) ? (realHost ?? address.host) : address.host;
      return describeAddress({ ...address, host: host.toLowerCase() });
    });
    return `${addresses.sort().join('|')}:${server.role}`;
  };
}

/** A file that leaves a setting out may be an excerpt, so only values that are written are compared. */
export function settingWarnings(sources: readonly Source[]): Warning[] {
  return SHARED_SETTINGS.flatMap((key) => {
    const [first, ...rest] = sources.flatMap(({ settings }) => {
      const setting = settings.get(key);
      return setting ? { ...setting, value: javaTrim(setting.value).toLowerCase() } : [];
    });
    return rest
      .filter(({ value }) => value !== first.value)
      .map((setting) => {
        const message = `${key} is ${quoted(setting.value)} here, but ${quoted(first.value)} in ${first.file}`;
        return warningAt(setting, 'settings-differ', message);
      });
  });
}
