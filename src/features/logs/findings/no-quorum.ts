// A server that waits, and has heard from too few voters to elect anyone.
import { type ServerId, sortIds } from '../../../../spec/server/ensemble.js';
import { includesQuorum, type Quorum } from '../../../../spec/server/quorum.js';
import { named } from '../../../text/wording.js';
import type { Entry } from '../read/entry.js';
import { type Attempt, has, nameOf } from '../story/attempts.js';
import { isUnseen } from '../story/membership.js';
import type { Finding } from '../story/report.js';
import { type Evidence, finding } from './finding.js';

/** What the other servers' logs show. */
export interface Surroundings {
  readonly quorum: Quorum;
  /** Each server's last attempt. */
  readonly lasts: readonly Attempt[];
  readonly deadLinks: readonly Finding[];
}

const CLOCKS_DIFFER_MS = 2000;
const MEND_FIRST =
  'The silent servers may well be running. First mend the connections to them, as found above.';

/** `contacts` has the last line about each server. `isAnswered`: something took a connection, and then failed it. */
export function findNoQuorum(
  evidence: Evidence,
  contacts: ReadonlyMap<ServerId, Entry>,
  isAnswered: boolean,
  { quorum, lasts, deadLinks }: Surroundings,
): Finding[] {
  const { server, entry, ongoing } = evidence;
  const voted = [...contacts].flatMap(([peer, { kind }]) => (kind === 'vote' ? peer : []));
  const heard = sortIds(new Set(server.id === null ? voted : [server.id, ...voted]));
  const silent = quorum.voters.filter((id) => !heard.includes(id) && !isUnseen(id));
  // Without a timeout, only a failed call shows that a server did not vote before the log begins.
  const isShown = entry.kind === 'timeout' || (silent.length > 0 && silent.every((id) => contacts.has(id)));
  const hasDeadLink = ongoing && deadLinks.some((link) => [link.server, ...link.peers].includes(server.id));
  if (!isShown || hasDeadLink || includesQuorum(quorum, heard)) return [];

  const whom = silent.length === 0 ? 'any other voter' : named('server', silent);
  const rest = heard.length > 1 ? `${named('server', heard)} are no quorum` : 'is no quorum alone';
  const message = `${nameOf(server)} did not hear from ${whom}, and ${rest}`;
  const found = finding('no-quorum', evidence, message, silent);
  if (isAnswered) return [{ ...found, advice: MEND_FIRST }];
  const advice = ongoing && adviceOnRunning(silent, contacts, entry, lasts);
  return [advice ? { ...found, advice } : found];
}

/** What to say in place of "start the silent servers", if some of them seem to be running. */
function adviceOnRunning(
  silent: readonly ServerId[],
  contacts: ReadonlyMap<ServerId, Entry>,
  proof: Entry,
  lasts: readonly Attempt[],
): string | null {
  const logged = silent.filter((id) => wasRunning(id, contacts.get(id), proof, lasts));
  // A server is called at each timeout unless a connection to it is open, and a call that fails is logged.
  const reached = silent.filter(
    (id) => !logged.includes(id) && (contacts.get(id)?.kind ?? 'dropped') === 'dropped',
  );
  const down = silent.filter((id) => !logged.includes(id) && !reached.includes(id));
  if (down.length === silent.length) return null;
  const sentences = [
    down.length > 0 && `Start ${named('server', down)}, or restore the network there.`,
    logged.length > 0 && `The logs show ${named('server', logged)} running at that time.`,
    reached.length > 0 &&
      `No call to ${named('server', reached)} is seen to fail, so something listens there.`,
    'For a server that runs, look at the other findings, at its log, and at the network to its election port.',
  ];
  return sentences.filter(Boolean).join(' ');
}

/**
 * Its own log goes on to about the last timeout of this wait. If it refuses calls it may have just been
 * killed, unless it is waiting too.
 */
function wasRunning(
  id: ServerId,
  contact: Entry | undefined,
  { lastTime }: Entry,
  lasts: readonly Attempt[],
): boolean {
  const until = (lastTime?.ms ?? Infinity) - CLOCKS_DIFFER_MS;
  const last = lasts.find(({ server }) => server.id === id);
  if (!last || has(last, 'fatal', 'stop') || (last.server.end?.ms ?? 0) < until) return false;
  return contact?.cause !== 'refused' || (has(last, 'timeout') && !last.decision);
}
