import { everyoneIn, type MembershipChange, turnoverOf } from '../../../../spec/membership/change.js';
import { sameValue } from '../../../../spec/server/canonical-key.js';
import { type Ensemble, type ServerId, serverIds, sortIds } from '../../../../spec/server/ensemble.js';
import { MAX_SERVERS, MAX_VOTERS } from '../../../ensemble/job/job.js';
import { NO_CHANGE, NO_RESTARTS } from './facts.js';
import { readEnsemble } from './read-ensemble.js';
import type { Settings } from './settings.js';

const NEXT = ['next-servers', 'next-voters', 'next-observers', 'next-group', 'next-weight'] as const;

/** The `next-…`, `rolling` and `joiners` lines. */
export function readChange(
  settings: Settings,
  from: Ensemble,
  isUpgrade: boolean,
): MembershipChange | undefined {
  const line = settings.first(...NEXT);
  if (!line) {
    settings.first('joiners')?.fail(NO_CHANGE);
    if (!isUpgrade) settings.first('rolling', 'order')?.fail(NO_RESTARTS);
    return undefined;
  }
  if (isUpgrade) line.fail('a change of membership cannot go with an upgrade: play one, and then the other');
  settings.first('oracle')?.fail('an oracle cannot go with a change of membership');
  const to = readEnsemble(settings, from);
  if (sameValue(from, to)) line.fail('the next ensemble is the same as the first');
  const change: MembershipChange = settings.one('rolling', () => true)
    ? { by: 'rolling', from, to }
    : { by: 'reconfig', from, to, joiners: readJoiners(settings) };
  if (change.by === 'reconfig') settings.first('order')?.fail('"order" needs "rolling"');
  else settings.first('joiners')?.fail('in a rolling restart, a new server starts with the next file');
  const everyone = everyoneIn(change);
  if (everyone.voters.length > MAX_VOTERS || serverIds(everyone).length > MAX_SERVERS)
    line.fail(`the two ensembles together pass the limit of ${MAX_VOTERS} voters or ${MAX_SERVERS} servers`);
  return change;
}

export function withOrder(
  settings: Settings,
  change: MembershipChange,
  down: readonly ServerId[],
): MembershipChange {
  const order = readOrder(settings, serverIds(everyoneIn(change)), down, turnoverOf(change).kept);
  return order ? { ...change, order } : change;
}

/** The `order` line, which lists those that are not down: all of them, or all but the `kept` ones. */
export function readOrder(
  settings: Settings,
  ids: readonly ServerId[],
  down: readonly ServerId[],
  kept: readonly ServerId[] = [],
): ServerId[] | undefined {
  const restarted = ids.filter((id) => !down.includes(id));
  return settings.one('order', (line) => {
    const listed = line.servers(ids);
    const isAllOf = (wanted: readonly ServerId[]): boolean => sameValue(sortIds(listed), wanted);
    if (!isAllOf(restarted) && !isAllOf(restarted.filter((id) => !kept.includes(id))))
      line.fail(`"order" takes each of the servers once (${restarted.join(', ')})`);
    return listed;
  });
}

function readJoiners(settings: Settings): MembershipChange['joiners'] {
  return settings.one('joiners', (line) => line.choice('kind of file', ['next', 'alone'] as const)) ?? 'next';
}
