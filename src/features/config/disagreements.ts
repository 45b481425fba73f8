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
  const members = sources.map(({ servers }) => new Map(servers.map((server) => [server.id, server])));
  const groups = sources.map(groupTexts);
  const idsIn = (maps: readonly ReadonlyMap<number, unknown>[]): number[] =>
    sortIds(new Set(maps.flatMap((map) => [...map.keys()])));
  const compare = (about: string, values: readonly (string | null)[]): Disagreement => ({
    about,
    values: [...new Set(values)].map((value) => ({
      value,
      files: sources.filter((_, index) => values[index] === value).map(({ file }) => file),
    })),
  });
  return [
    compare(
      'mode',
      sources.map(({ standalone }) => (standalone ? 'standalone' : 'ensemble')),
    ),
    compare('quorum', sources.map(quorumKind)),
    ...idsIn(members).map((id) =>
      compare(
        `server.${id}`,
        serverTexts(
          members.map((map) => map.get(id)),
          sources,
        ),
      ),
    ),
    ...idsIn(groups).map((id) =>
      compare(
        `group.${id}`,
        groups.map((map) => map.get(id) ?? null),
      ),
    ),
  ].filter(({ values }) => values.length > 1);
}

function quorumKind({ ensemble }: Source): string {
  if (ensemble.groups) return 'hierarchical';
  return ensemble.oracle ? 'majority with an oracle' : 'majority';
}

function groupTexts({ ensemble }: Source): Map<number, string> {
  const memberText = (id: ServerId, weight: number): string =>
    weight === 1 ? `${id}` : `${id} (weight ${weight})`;
  return new Map(
    ensemble.groups?.map(({ id, members }) => [
      id,
      members.map(({ id, weight }) => memberText(id, weight)).join(', '),
    ]),
  );
}

/** One server as each file lists it. A wildcard in what may be its own file stands for the host in the others. */
function serverTexts(
  listings: readonly (Member | undefined)[],
  sources: readonly Source[],
): (string | null)[] {
  const realHost = listings
    .flatMap((server) => server?.addresses ?? [])
    .find(({ host }) => !isWildcard(host))?.host;
  return listings.map((server, index) => {
    if (!server) return null;
    const mayBeOwn = (sources[index].myId?.id ?? server.id) === server.id;
    const addresses = server.addresses.map((address) => {
      const host = mayBeOwn && isWildcard(address.host) ? (realHost ?? address.host) : address.host;
      return describeAddress({ ...address, host: host.toLowerCase() });
    });
    return `${addresses.sort().join('|')}:${server.role}`;
  });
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
