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
  const rest = heard.length > 1 ? named('server', heard) : 'the rest';
  const message = `${nameOf(server)} did not hear from ${whom}, and ${rest} are no quorum`;
  const found = finding('no-quorum', evidence, message, silent);
  if (isAnswered) return [{ ...found, advice: MEND_FIRST }];
  const running = silent.filter(
    (id) => contacts.get(id)?.cause !== 'refused' && wasRunning(id, entry, lasts),
  );
  if (!ongoing || running.length === 0) return [found];
  const advice = `The logs show ${named('server', running)} running at that time, so look at the other findings, and then at the network to the election ports.`;
  return [{ ...found, advice }];
}

/** Its own log goes on to about the last timeout of this wait. */
function wasRunning(id: ServerId, { lastTime }: Entry, lasts: readonly Attempt[]): boolean {
  const until = (lastTime?.ms ?? Infinity) - CLOCKS_DIFFER_MS;
  return lasts.some(
    (last) => last.server.id === id && !has(last, 'fatal', 'stop') && (last.server.end?.ms ?? 0) >= until,
  );
}
