// What keeps the servers of a manifest from forming the ensemble that they list.
import { sortIds } from '../../../spec/server/ensemble.js';
import { counted, grouped, listOf, named } from '../../text/wording.js';
import type { Source } from './sources.js';
import type { Member } from './zoo-cfg/members.js';

export interface Conflict {
  readonly code: 'duplicate-id' | 'short-list' | 'unlisted' | 'replicas';
  readonly message: string;
}

/** Each manifest is judged by itself, since two of them may be the same servers before and after an edit. */
export function findConflicts(sources: readonly Source[]): Conflict[] {
  const contained = sources.filter(({ container }) => container);
  return [...grouped(contained, ({ input }) => `${input}`).values()].flatMap((own) => [
    ...shortLists(own),
    ...duplicateIds(own),
    ...own.flatMap(unlisted),
    ...[...grouped(own, ({ container }) => container?.workload?.name ?? '').values()].flatMap(replicas),
  ]);
}

const nameOf = ({ container, file }: Source): string => container?.name ?? file;

function shortLists(sources: readonly Source[]): Conflict[] {
  const all = sortIds(new Set(sources.flatMap(({ servers }) => servers.map(({ id }) => id))));
  return sources.flatMap((source) => {
    const lacking = all.filter((id) => !source.servers.some((server) => server.id === id));
    if (lacking.length === 0) return [];
    const message = `${nameOf(source)} lists only ${source.servers.length} of the ${all.length} servers: it lacks ${named('server', lacking)}`;
    return { code: 'short-list', message };
  });
}

function duplicateIds(sources: readonly Source[]): Conflict[] {
  const known = sources.filter(({ myId }) => myId);
  return [...grouped(known, ({ myId }) => `${myId?.id}`)].flatMap(([id, same]) => {
    if (same.length === 1) return [];
    return {
      code: 'duplicate-id',
      message: `${listOf(same.map(nameOf))} ${same.length === 2 ? 'both' : 'all'} have id ${id}`,
    };
  });
}

function unlisted(source: Source): Conflict[] {
  const { myId, servers } = source;
  if (!myId) return [];
  const names = source.container?.hostNames ?? [nameOf(source)];
  const lines = servers.filter((server) => names.includes(podOf(server)));
  const own = lines.find(({ id }) => id === myId.id) ?? lines[0];
  const isListed = servers.some(({ id }) => id === myId.id);
  if (isListed && (own?.id ?? myId.id) === myId.id) return [];
  const fault = own ? `but its list calls it server ${own.id}` : 'which its list lacks';
  return [{ code: 'unlisted', message: `${nameOf(source)} has id ${myId.id}, ${fault}` }];
}

/** A pod or a service is reached by a name that begins with its own. */
function podOf({ addresses }: Member): string {
  return addresses[0].host.split('.')[0];
}

function replicas(pods: readonly Source[]): Conflict[] {
  const [{ container, servers, standalone }] = pods;
  if (!container?.workload) return [];
  const { name, replicas: count } = container.workload;
  const conflict = (fault: string): Conflict[] => [
    { code: 'replicas', message: `${name} has ${counted(count, 'replica')}, ${fault}` },
  ];
  if (standalone) return count > 1 ? conflict('and each runs standalone, with its own data') : [];
  const names = pods.map(nameOf);
  const listed = servers.map(podOf).filter((pod) => pod.replace(/-\d+$/, '-') === `${name}-`);
  const [absent, extra] = [
    listed.filter((pod) => !names.includes(pod)),
    names.filter((pod) => !listed.includes(pod)),
  ];
  if (absent.length > 0) return conflict(`but its list also names ${listOf(absent)}`);
  if (count > servers.length || (listed.length === servers.length && extra.length > 0))
    return conflict(
      `but its list has only ${counted(servers.length, 'server')}${listed.length > 0 ? `: it lacks ${listOf(extra)}` : ''}`,
    );
  return [];
}
