// Who votes, as well as it is known, and whether some servers are sure to be a quorum.
import { sameValue } from '../../../spec/server/canonical-key.js';
import { subsetsOf } from '../../../spec/server/quorum.js';
import { type QuorumTable, quorumTable } from '../config/quorum-table.js';
import { requireListable } from '../config/sources.js';
import { parseMembership, type ZooCfg } from '../config/zoo-cfg/read-zoo-cfg.js';
import { serverKey } from './answers/group-answers.js';
import type { KnownServer } from './answers/known-server.js';

export interface Voters {
  readonly count: number;
  /** From `mntr` the kind of quorum is a guess, and from `answers` the count is one too. */
  readonly from: 'config' | 'conf' | 'servers' | 'mntr' | 'answers';
  /** With these the voters have ids. Without them, they are a plain majority. */
  readonly config?: ZooCfg;
  readonly table?: QuorumTable;
}

/** What the user says comes first. `withOtherVoters` tells which servers go by something else. */
export function votersOf(servers: readonly KnownServer[], given?: ZooCfg, count?: number): Voters {
  const leaderFirst = servers.toSorted((a, b) => Number(b.mode === 'leader') - Number(a.mode === 'leader'));
  const reported = leaderFirst.map(ownConfig).find(Boolean);
  const config =
    given ?? (count === undefined || count === reported?.ensemble.voters.length ? reported : undefined);
  if (config) {
    requireListable(config);
    const { ensemble } = config;
    return {
      count: ensemble.voters.length,
      from: given ? 'config' : 'conf',
      config,
      table: quorumTable(ensemble),
    };
  }
  if (count !== undefined) return { count, from: 'servers' };
  const counted = leaderFirst.find(({ voterCount }) => voterCount)?.voterCount;
  if (counted) return { count: counted, from: 'mntr' };
  const asked = servers.filter(({ mode }) => mode);
  const seen = (asked.length > 0 ? asked : servers).filter(({ mode }) => mode !== 'observer').length;
  const synced = servers.map((server) => (votingFollowers(server) ?? 0) + 1);
  return { count: Math.max(seen, ...synced), from: 'answers' };
}

export function ownConfig({ membership, name }: KnownServer): ZooCfg | undefined {
  return membership === undefined ? undefined : parseMembership(membership, name);
}

/** How many voters a leader says that it has in step, other than itself. */
export function votingFollowers({
  syncedFollowers,
  nonVotingFollowers = 0,
}: KnownServer): number | undefined {
  return syncedFollowers === undefined ? undefined : syncedFollowers - nonVotingFollowers;
}

export function withOtherVoters(servers: readonly KnownServer[], { count, config }: Voters): KnownServer[] {
  return servers.filter((server) => {
    const own = ownConfig(server)?.ensemble;
    if ((own?.voters.length ?? server.voterCount ?? count) !== count) return true;
    return (
      own && config && !sameValue([own.voters, own.groups], [config.ensemble.voters, config.ensemble.groups])
    );
  });
}

/**
 * Gives a server the id of the one line that has its name for a host. A number in a name is never taken for
 * an id, since pod zk-0 is usually server 1.
 */
export function identified(server: KnownServer, { config }: Voters): KnownServer {
  if (!config || server.id !== undefined) return server;
  const [, name, port] = /^(.*?)(?::(\d+))?$/s.exec(server.name) ?? [];
  const keys = [name, ...name.split(/[/\\]/)].map(serverKey);
  const onHost = config.servers.filter(({ addresses }) =>
    addresses.some(({ host }) => {
      const short = /^[\d.]+$/.test(host) ? host : host.split('.')[0];
      return keys.includes(serverKey(host)) || keys.includes(serverKey(short));
    }),
  );
  const lines = onHost.length > 1 ? onHost.filter(({ clientPort }) => clientPort === Number(port)) : onHost;
  return lines.length === 1 ? { ...server, id: lines[0].id } : server;
}

/** Servers whose ids are unknown count only if they make a quorum whichever voters they are. */
export function areQuorum(
  some: readonly KnownServer[],
  all: readonly KnownServer[],
  { count, table }: Voters,
): boolean {
  if (!table?.ensemble.groups) return some.length > count / 2;
  const { voters } = table.ensemble;
  const known = some.flatMap(({ id }) => id ?? []);
  const unclaimed = voters.filter((id) => !all.some((server) => server.mode && server.id === id));
  const guesses = subsetsOf(unclaimed).filter(({ length }) => length === some.length - known.length);
  const survives = (guess: readonly number[]): boolean =>
    table.survives(voters.filter((id) => !known.includes(id) && !guess.includes(id)));
  return guesses.length > 0 ? guesses.every(survives) : survives([]);
}
