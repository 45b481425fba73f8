// What keeps an ensemble from being healthy. docs/reference/status.md explains each code.
import { epochOf, zxidToHex } from '../../../spec/server/zxid.js';
import { counted, grouped, listOf, named } from '../../text/wording.js';
import { isWildcard, WILDCARD_RELEASES } from '../config/zoo-cfg/address-warnings.js';
import type { KnownServer } from './answers/known-server.js';
import type { DiskFault } from './disk/inspect-folder.js';
import { hasDiverged, isLearner, lagOf } from './lag.js';
import { ownConfig, type Voters, votingFollowers, withOtherVoters } from './voters.js';

/** With one of these, the answers are not those of one ensemble that a count of voters can vouch for. */
export const BLOCKING = [
  'two-leaders',
  'no-leader',
  'standalone',
  'stale-leader',
  'diverged',
  'duplicate-id',
  'membership',
  'not-synced',
  'wildcard-address',
] as const;

export interface Problem {
  readonly code: (typeof BLOCKING)[number] | 'not-serving' | 'silent' | 'unseen' | 'lag' | DiskFault['code'];
  /** The names of the servers that it is about. */
  readonly servers: readonly string[];
  readonly message: string;
}

export function findProblems(servers: readonly KnownServer[], voters: Voters, maxLag: number): Problem[] {
  const asked = servers.filter(({ mode }) => mode);
  const leaders = asked.filter(({ mode }) => mode === 'leader');
  return [
    ...leadership(asked, leaders, voters),
    ...(leaders.length === 1 ? behindLeader(asked, leaders[0], maxLag) : []),
    ...identities(servers, voters),
    ...asked.flatMap(outOfService),
    ...unseen(asked, voters),
    ...wildcards(asked, voters),
    ...servers.flatMap(diskProblems),
  ];
}

function problem(code: Problem['code'], servers: readonly KnownServer[], message: string): Problem {
  return { code, servers: servers.map(({ name }) => name), message };
}

const namesOf = (servers: readonly KnownServer[]): string => listOf(servers.map(({ name }) => name));

function leadership(
  asked: readonly KnownServer[],
  leaders: readonly KnownServer[],
  { count }: Voters,
): Problem[] {
  const alone = asked.filter(({ mode }) => mode === 'standalone');
  if (asked.length === 0 || (asked.length === 1 && alone.length === 1 && count === 1)) return [];
  const found = alone.map((server) =>
    problem(
      'standalone',
      [server],
      `${server.name} runs standalone: it takes writes that no other server sees`,
    ),
  );
  if (leaders.length > 1) {
    const each = leaders.map(({ name, zxid, nodeCount }) => {
      const facts = [
        zxid !== undefined && `epoch ${epochOf(zxid)}`,
        nodeCount !== undefined && counted(nodeCount, 'node'),
      ];
      return facts.some(Boolean) ? `${name} (${facts.filter(Boolean).join(', ')})` : name;
    });
    const cause =
      'the servers are split into separate ensembles, unless the leader changed between the answers';
    found.push(
      problem(
        'two-leaders',
        leaders,
        `${leaders.length === 2 ? 'two' : leaders.length} leaders, ${listOf(each)}: ${cause}`,
      ),
    );
  }
  if (leaders.length === 0 && alone.length < asked.length) {
    const hint = asked.some(isLearner) ? ', though one is followed: ask that server too' : '';
    found.push(problem('no-leader', [], `no server answered as the leader${hint}`));
  }
  return found;
}

function behindLeader(asked: readonly KnownServer[], leader: KnownServer, maxLag: number): Problem[] {
  const found = asked.filter(isLearner).flatMap((server) => {
    const { name, zxid = 0n } = server;
    const lag = lagOf(server, leader, asked);
    if (lag && epochOf(zxid) > epochOf(leader.zxid ?? 0n)) {
      const message = `${name} is in epoch ${epochOf(zxid)}, later than that of ${leader.name}, so it follows another leader`;
      return problem('stale-leader', [server, leader], message);
    }
    if (lag && (lag.isEpochBehind || lag.writes > maxLag)) {
      const gap = `${lag.isEpochBehind ? 'an epoch or more, and at least ' : ''}${counted(lag.writes, 'write')}`;
      return problem('lag', [server], `${name} lags by ${gap}: it is at ${zxidToHex(zxid)}`);
    }
    if (!hasDiverged(server, leader)) return [];
    const message = `${name} has ${server.nodeCount} nodes and the leader ${leader.nodeCount}, with no write between them`;
    return problem('diverged', [server, leader], message);
  });
  const followers = asked.filter(({ mode }) => mode === 'follower');
  const synced = votingFollowers(leader) ?? followers.length;
  if (synced >= followers.length) return found;
  const message = `the leader has ${counted(synced, 'voter')} in step with it, but ${followers.length} answered as followers`;
  return [...found, problem('not-synced', followers, message)];
}

function identities(servers: readonly KnownServer[], voters: Voters): Problem[] {
  const { config, count } = voters;
  const withId = servers.filter(({ id }) => id !== undefined);
  const twins = [...grouped(withId, ({ id }) => `${id}`)].filter(([, same]) => same.length > 1);
  const misplaced = withId.flatMap((server) => {
    if (!config) return [];
    const { name, id, mode } = server;
    const role = config.servers.find((line) => line.id === id)?.role;
    const isActive = mode === 'leader' || isLearner(server);
    if (role && (!isActive || (role === 'observer') === (mode === 'observer'))) return [];
    const fault = role
      ? `is ${mode}, but ${config.file} lists it as ${role}`
      : `is not listed in ${config.file}`;
    return problem('membership', [server], `${name}, server ${id}, ${fault}`);
  });
  const voting = servers.filter(({ mode }) => mode === 'leader' || mode === 'follower');
  const synced = Math.max(0, ...servers.map((server) => votingFollowers(server) ?? 0));
  const most = Math.max(voting.length, synced + 1);
  const others = withOtherVoters(servers, voters);
  return [
    ...twins.map(([id, same]) => problem('duplicate-id', same, `${namesOf(same)} have the same id, ${id}`)),
    ...misplaced,
    ...(most > count
      ? [
          problem(
            'membership',
            voting,
            `${most} servers lead or follow, but there are only ${counted(count, 'voter')}`,
          ),
        ]
      : []),
    ...others.map((server) =>
      problem(
        'membership',
        [server],
        `${server.name} goes by other voters or groups than the ${count} that are counted here`,
      ),
    ),
  ];
}

function outOfService(server: KnownServer): Problem[] {
  const { name, mode, cause } = server;
  if (mode === 'silent') return [problem('silent', [server], `the state of ${name} is unknown: ${cause}`)];
  if (mode === 'read-only')
    return [problem('not-serving', [server], `${name} is cut off, and serves only reads`)];
  if (mode !== 'not-serving') return [];
  return [
    problem(
      'not-serving',
      [server],
      `${name} is not serving: it runs, but has no leader or is still syncing`,
    ),
  ];
}

function unseen(asked: readonly KnownServer[], { count, from, config }: Voters): Problem[] {
  if (asked.length === 0) return [];
  if (from === 'answers' && count === 1 && asked.some(({ mode }) => mode === 'leader'))
    return [
      problem('unseen', [], 'no follower answered; if the leader is the only voter, say so with --servers 1'),
    ];
  const isObserver = ({ mode, id }: KnownServer): boolean =>
    mode === 'observer' || (id !== undefined && config?.ensemble.observers.includes(id) === true);
  const missing = count - asked.filter((server) => !isObserver(server)).length;
  if (missing <= 0) return [];
  const ids = config?.ensemble.voters.filter((id) => !asked.some((one) => one.id === id));
  const who = ids?.length === missing ? named('server', ids) : `${missing} of the ${count} voters`;
  return [problem('unseen', [], `there is no answer from ${who}`)];
}

function wildcards(asked: readonly KnownServer[], { config }: Voters): Problem[] {
  const old = asked.find(({ release = '' }) => WILDCARD_RELEASES.includes(release));
  const lines = [config, ...asked.map(ownConfig)].flatMap((own) => own?.servers ?? []);
  if (!old || !lines.some(({ addresses }) => addresses.some(({ host }) => isWildcard(host)))) return [];
  const message = `a server line has a wildcard address, and on ${old.release} a server that restarts may then never rejoin (ZOOKEEPER-2164)`;
  return [problem('wildcard-address', [], message)];
}

function diskProblems(server: KnownServer): Problem[] {
  return (server.folder?.faults ?? []).map(({ code, message }) => problem(code, [server], message));
}
