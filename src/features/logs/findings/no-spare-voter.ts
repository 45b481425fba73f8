import { includesQuorum, type Quorum } from '../../../../spec/server/quorum.js';
import { idSet, named } from '../../../text/wording.js';
import { ofKind } from '../read/entry.js';
import type { Attempt } from '../story/attempts.js';
import { endsInFailure } from '../story/fatal-error.js';
import { isUnseen } from '../story/membership.js';
import type { Finding } from '../story/report.js';
import { finding, ongoingAt } from './finding.js';

/** There is a leader, but the voters that have failed leave none to spare. */
export function findNoSpare(lasts: readonly Attempt[], quorum: Quorum): Finding[] {
  const failed = lasts.filter(
    (last) => endsInFailure(last) && quorum.voters.includes(last.server.id ?? Number.NaN),
  );
  const down = failed.map(({ server }) => Number(server.id));
  const rest = quorum.voters.filter((id) => !down.includes(id));
  const without = (id: number): number[] => rest.filter((other) => other !== id);
  const needed = rest.filter((id) => !includesQuorum(quorum, without(id)));
  if (down.length === 0 || needed.length === 0 || rest.some(isUnseen) || !includesQuorum(quorum, rest))
    return [];
  const loss = needed.length === rest.length ? 'one more loss' : `the loss of any of ${idSet(needed)}`;
  const evidence = ongoingAt(failed[0].server, ofKind(failed[0].entries, 'fatal')[0]);
  const message = `with ${named('server', down)} of the voters ${idSet(quorum.voters)} down, ${loss} stops the ensemble`;
  return [{ ...finding('no-spare-voter', evidence, message, needed), exception: null }];
}
