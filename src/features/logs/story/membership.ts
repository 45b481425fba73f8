// Who votes, when there is no zoo.cfg to say so.
import { type Ensemble, type ServerId, sortIds } from '../../../../spec/server/ensemble.js';
import { NOBODY } from '../../../../spec/server/vote.js';
import { type Entry, ofKind, type ServerLog } from '../read/entry.js';
import type { Attempt } from './attempts.js';

/** Servers that no line names, which fill an ensemble up to the smallest that people run. */
const UNSEEN: readonly ServerId[] = [-1, -2, -3];

export function inferEnsemble(servers: readonly ServerLog[]): Ensemble {
  const entries = servers.flatMap((server) => server.entries);
  // A server that the others do not know believes that it votes, and is wrong.
  const strangers = [
    ...ofKind(entries, 'stranger').map(({ peer }) => peer),
    ...servers.filter((server) => uncountedAnswer(server, servers)).map(({ id }) => id),
  ];
  const members = servers.filter(({ id }) => id === null || !strangers.includes(id));
  const observers = observersIn(entries);
  const voters = votersIn(
    (members.length > 0 ? members : servers).flatMap((server) => server.entries),
    observers,
  );
  return { voters, observers: observers.filter((id) => !voters.includes(id)) };
}

/**
 * A decided server sends a vote only in answer, and logs the question only if a voter asked it. So an
 * answer from a server whose log covers that moment, and has no question, shows that to it this one is
 * no voter.
 */
export function uncountedAnswer(server: ServerLog, servers: readonly ServerLog[]): Entry<'vote'> | undefined {
  const start = ofKind(server.entries, 'new-election').at(-1);
  const asked = start?.time?.ms;
  if (!start || asked === undefined || start.zxid === BigInt(NOBODY)) return undefined;
  const answers = ofKind(server.entries.slice(server.entries.indexOf(start)), 'vote');
  const covering = servers.filter(({ id, entries, end }) => {
    const since = ofKind(entries, 'vote')[0]?.time?.ms ?? Infinity;
    return id !== server.id && since < asked && (end?.ms ?? 0) > asked && ofKind(entries, 'gap').length === 0;
  });
  const answerers = answers.filter(
    ({ vote }) => vote.state !== 'LOOKING' && covering.some(({ id }) => id === vote.from),
  );
  // One log may be cut or filtered. If any server has counted it, it is no stranger.
  const isCounted = servers.some(
    (other) => other !== server && ofKind(other.entries, 'vote').some(({ vote }) => vote.from === server.id),
  );
  return isCounted ? undefined : answerers[0];
}

/** A vote is logged only if a voter sent it. Whoever is dialled is a voter, unless known to be an observer. */
export function votersIn(entries: readonly Entry[], observers: readonly ServerId[]): ServerId[] {
  const voters = new Set<ServerId>();
  for (const entry of entries) {
    if (entry.kind === 'vote') voters.add(entry.vote.from).add(entry.vote.leader);
    if (entry.kind === 'new-election' && entry.zxid !== BigInt(NOBODY)) voters.add(entry.id ?? NOBODY);
    if (entry.kind === 'learner' && entry.address.includes(':participant')) voters.add(entry.peer);
    if (entry.kind === 'established') for (const id of entry.supporters) voters.add(id);
    if (
      entry.kind === 'unreachable' ||
      entry.kind === 'dropped' ||
      (entry.kind === 'handshake-failed' && entry.peer !== null)
    )
      for (const id of [entry.peer ?? NOBODY, entry.id ?? NOBODY])
        if (!observers.includes(id)) voters.add(id);
  }
  for (const { peer } of echoedMembers(entries).flat()) if (!observers.includes(peer)) voters.add(peer);
  voters.delete(NOBODY);
  return sortIds(voters);
}

function observersIn(entries: readonly Entry[]): ServerId[] {
  const listed = [...ofKind(entries, 'learner'), ...echoedMembers(entries).flat()];
  const selves = ofKind(entries, 'new-election').filter(({ zxid }) => zxid === BigInt(NOBODY));
  return sortIds(
    new Set([
      ...listed.filter(({ address }) => /:observer/i.test(address)).map(({ peer }) => peer),
      ...selves.flatMap(({ id }) => id ?? []),
    ]),
  );
}

/** Each list of `server.N` lines that a start script printed just before a boot. */
export function echoedMembers(entries: readonly Entry[]): Entry<'member'>[][] {
  const lists: Entry<'member'>[][] = [];
  let list: Entry<'member'>[] = [];
  for (const entry of entries) {
    if (entry.kind === 'boot' && list.length > 0) lists.push(list);
    if (entry.kind === 'member') list.push(entry as Entry<'member'>);
    else if (entry.kind !== 'error') list = [];
  }
  return lists;
}

/**
 * The ids that are likely to be voters too: people number servers from 1, and run at least three. A server
 * calls every voter as it starts, so a log of a whole first election leaves none out.
 */
export function missingIds({ voters, observers }: Ensemble, attempts: readonly Attempt[]): ServerId[] {
  const isWhole = attempts.some(({ booted, start, decision }) => booted && start && decision);
  const highest = Math.max(UNSEEN.length, ...voters);
  if (isWhole || voters.length === 0 || highest > Math.max(UNSEEN.length, 2 * voters.length - 1)) return [];
  const ids = Array.from({ length: highest }, (_, at) => at + 1);
  return voters.includes(0) ? [] : ids.filter((id) => !voters.includes(id) && !observers.includes(id));
}

/** A log that names one or two voters is far more often a fragment than the log of so small an ensemble. */
export function withUnseenVoters(ensemble: Ensemble): Ensemble {
  return { ...ensemble, voters: sortIds([...ensemble.voters, ...UNSEEN.slice(ensemble.voters.length)]) };
}

export function isUnseen(id: ServerId): boolean {
  return UNSEEN.includes(id);
}
