// Which servers can be restarted now. Whatever is not known counts against a restart.
import type { KnownServer } from './answers/known-server.js';
import { BLOCKING, type Problem } from './problems.js';
import { areQuorum, type Voters } from './voters.js';

export interface Restarts {
  /** Any one of these can be restarted, and the rest keep a quorum. The leader comes last. */
  readonly restartable: readonly string[];
  /** More that can be, if something holds that the answers do not show. */
  readonly restartableIf?: { readonly condition: string; readonly servers: readonly string[] };
  readonly notRestartable: readonly { readonly server: string; readonly why: string }[];
}

/** The voters that serve, and against which nothing is known. */
export function soundVoters(servers: readonly KnownServer[], problems: readonly Problem[]): KnownServer[] {
  return servers.filter(
    ({ mode, name }) =>
      (mode === 'leader' || mode === 'follower') &&
      !problems.some((problem) => problem.servers.includes(name)),
  );
}

export function isBlocking({ code }: Problem): boolean {
  return BLOCKING.some((blocking) => blocking === code);
}

export function restartsOf(
  servers: readonly KnownServer[],
  voters: Voters,
  problems: readonly Problem[],
): Restarts {
  const sound = soundVoters(servers, problems);
  const blocking = problems.find(isBlocking);
  const strayFault = servers.find(({ mode, folder }) => !mode && folder?.faults.length);
  const whyNot = (server: KnownServer): string | undefined => {
    if (!server.mode) return 'a data directory does not show which servers are up';
    if (blocking) return `${blocking.code} must be settled first`;
    if (server.mode === 'standalone') return 'it is the only server';
    if (server.folder?.faults.length) return 'its data directory has a fault';
    if (strayFault && (server.id === undefined || strayFault.id === undefined))
      return `the faulty data directory ${strayFault.name} may be its own`;
    if (server.mode === 'observer') return undefined;
    const rest = sound.filter((other) => other !== server);
    if (areQuorum(rest, servers, voters)) return undefined;
    const isVague = voters.table?.ensemble.groups && rest.some(({ id }) => id === undefined);
    return isVague
      ? 'groups and weights need the id of each server: give --myid'
      : 'the other voters that are known to be in step are no quorum';
  };
  const verdicts = servers
    .toSorted((a, b) => Number(a.mode === 'leader') - Number(b.mode === 'leader'))
    .map((server) => ({ server, why: whyNot(server) }));
  const allowed = verdicts.flatMap(({ server, why }) => (why ? [] : server));
  const condition = conditionOf(voters);
  const doubtful = allowed.filter(({ mode }) => condition && mode !== 'observer');
  return {
    restartable: allowed.flatMap((server) => (doubtful.includes(server) ? [] : server.name)),
    ...(condition &&
      doubtful.length > 0 && { restartableIf: { condition, servers: doubtful.map(({ name }) => name) } }),
    notRestartable: verdicts.flatMap(({ server, why }) => (why ? { server: server.name, why } : [])),
  };
}

/** Three servers that answer may be what is left of five. */
function conditionOf({ from, count }: Voters): string | undefined {
  if (from === 'mntr') return 'the quorum is a plain majority, with no groups or weights';
  return from === 'answers' ? `there are only ${count} voters, with no groups or weights` : undefined;
}
