// When and why an election began, and how long it left the ensemble without a leader.
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { type Entry, ofKind, placeOf } from '../read/entry.js';
import { DIALLING, ELECTING, served } from './attempts.js';
import { lossAtStart } from './losses.js';
import type { Election, ElectionCause } from './report.js';
import { type Episode, servedAt, type Term } from './terms.js';

type Began = Election['began'];

function openingOf({ attempts }: Episode): Entry {
  const { entries, start } = attempts[0];
  return (
    start ?? ofKind(entries, ...ELECTING, ...DIALLING, 'syncing', 'synced', 'established')[0] ?? entries[0]
  );
}

export function durationOf(episode: Episode): Election['leaderless'] {
  const { last } = episode;
  const from = openingOf(episode).time?.ms;
  const to = served(last) ? servedAt(last)?.time?.ms : last.server.end?.ms;
  return from === undefined || to === undefined || to < from
    ? null
    : { ms: to - from, server: last.server.id };
}

/**
 * There was a leader until the last server that had it lost it, so the shortest such wait is the outage.
 * If every server has only just started, the longest wait is.
 */
export function witnessOf(episodes: readonly Episode[]): Episode {
  const byWait = episodes.toSorted((a, b) => (durationOf(a)?.ms ?? 0) - (durationOf(b)?.ms ?? 0));
  const survivors = byWait.filter(({ before, attempts }) => before && !attempts[0].booted);
  return survivors.find(({ before }) => before?.established) ?? survivors[0] ?? byWait[byWait.length - 1];
}

export function beginningOf(
  witness: Episode,
  electors: readonly Episode[],
  previous: Term | null,
  sawItBegin: boolean,
): Began {
  const { id } = witness.last.server;
  const at = (entry: Entry, server: ServerId | null, cause: ElectionCause, message: string): Began => {
    const { time } = cause === 'quorum-lost' ? openingOf(witness) : entry;
    return { cause, message, server, time: time?.stamp ?? null, ...placeOf(entry) };
  };
  const who = (server: ServerId | null): string => (server === null ? 'a server' : `server ${server}`);
  if (!sawItBegin) return at(openingOf(witness), id, 'unknown', `it was over when ${who(id)} began to look`);

  for (const attempt of [previous?.episodes[0].last, ...electors.map(({ before }) => before)]) {
    const leader = attempt?.server.id ?? null;
    const entries = attempt?.entries ?? [];
    const [rollover] = ofKind(entries, 'rollover');
    if (rollover) return at(rollover, leader, 'zxid-rollover', `the zxid counter of ${who(leader)} ran out`);
    const steppedDown = ofKind(entries, 'stepped-down').find(({ why }) => why === 'quorum-lost');
    if (steppedDown && electors.some(({ before }) => before === attempt))
      return at(steppedDown, leader, 'quorum-lost', `${who(leader)} lost its quorum and stepped down`);
  }
  if (witness.attempts[0].booted) return at(openingOf(witness), id, 'start', `${who(id)} started`);
  const [first] = witness.attempts;
  const lost = witness.before ? ofKind(witness.before.entries, 'lost-leader')[0] : lossAtStart(first);
  const hadLeader = previous?.leader != null && previous.episodes.some(({ last }) => last === witness.before);
  const whom = hadLeader ? `leader ${previous.leader}` : 'its leader';
  if (lost) return at(lost, id, 'leader-lost', `${who(id)} lost ${whom}`);
  const opening = ofKind(first.entries, 'looking')[0] ?? openingOf(witness);
  return at(opening, id, 'unknown', `${who(id)} was looking, and its log does not say why`);
}
