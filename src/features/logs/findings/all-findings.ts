// Calls each detector, and lets a cause that one server logs correct the advice about its effect on another.
import type { Ensemble } from '../../../../spec/server/ensemble.js';
import type { Quorum } from '../../../../spec/server/quorum.js';
import { named } from '../../../text/wording.js';
import { type Attempt, served } from '../story/attempts.js';
import type { Ending } from '../story/ending.js';
import type { FindingKind } from '../story/finding-kinds.js';
import type { Election, Finding } from '../story/report.js';
import type { Episode, Term } from '../story/terms.js';
import { findClientsAhead, findConnectionLimits, findNotServing } from './clients.js';
import { findDeadLinks } from './dead-link.js';
import { findFailures, NOBODY_CAME } from './failures.js';
import { distinctFindings } from './finding.js';
import { findIdentityTrouble } from './identity.js';
import { findInWait, findUnresolved } from './network.js';
import { findNoSpare } from './no-spare-voter.js';
import { findSecurityTrouble } from './security.js';
import { findDesertedLeader, findFlapping, findStalls } from './stability.js';

export interface Story extends Ending {
  /** Each server's attempts. */
  readonly lives: readonly (readonly Attempt[])[];
  readonly episodes: readonly Episode[];
  readonly terms: readonly Term[];
  readonly elections: readonly Election[];
  readonly quorum: Quorum;
  readonly configured: Ensemble | null;
}

/** These keep a server from following a leader that it has elected. */
const CANNOT_FOLLOW: readonly FindingKind[] = [
  'disk-full',
  'tls-failed',
  'sasl-failed',
  'fatal-error',
  'cannot-join',
];

export function allFindings(story: Story): Finding[] {
  const { lives, episodes, terms, elections, quorum, configured, status, waiting, unclear } = story;
  const lasts = lives.map((attempts) => attempts[attempts.length - 1]);
  const servers = lasts.map(({ server }) => server);
  const leaders = new Map(
    terms.flatMap(({ leader, episodes }) => episodes.map(({ last }) => [last, leader])),
  );
  const waits = [...episodes.filter(({ last }) => served(last)), ...waiting, ...unclear];
  const deadLinks = findDeadLinks(lasts);
  const findings = distinctFindings([
    ...lives.flatMap(findFailures),
    ...findIdentityTrouble(lasts, configured),
    ...servers.flatMap((server) => findSecurityTrouble(server, waiting.length > 0)),
    ...deadLinks,
    ...waits.flatMap((episode) => findInWait(episode, { quorum, lasts, deadLinks })),
    ...lasts.flatMap(findUnresolved),
    ...lives.flatMap((attempts) => findStalls(attempts, leaders)),
    ...findFlapping(terms, elections, Math.max(...servers.map(({ end }) => end?.ms ?? 0))),
    ...lasts.flatMap(findDesertedLeader),
    ...lasts.flatMap(findClientsAhead),
    ...lasts.flatMap(findNotServing),
    ...servers.flatMap(findConnectionLimits),
    ...(status === 'leader' ? findNoSpare(lasts, quorum) : []),
  ]);

  return findings.map((found) => {
    if (found.advice !== NOBODY_CAME || !found.ongoing) return found;
    const causes = findings.filter(({ kind, ongoing }) => ongoing && CANNOT_FOLLOW.includes(kind));
    const ids = [...new Set(causes.flatMap(({ server }) => server ?? []))];
    return ids.length === 0
      ? found
      : { ...found, advice: `First mend what is found above on ${named('server', ids)}.` };
  });
}
