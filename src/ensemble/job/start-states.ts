import type { Action } from '../../../spec/cluster/action.js';
import { type Conditions, highestQuorumZxid } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { type Ensemble, type ServerId, serverIds } from '../../../spec/server/ensemble.js';
import { quorumOf } from '../../../spec/server/quorum.js';
import { epochOf, LAST_COUNTER, makeZxid, type Zxid } from '../../../spec/server/zxid.js';
import { InputError } from '../../text/input-error.js';
import { changeStarts, upgradeStarts } from './change-starts.js';
import { isChange, type Job } from './job.js';
import { downOf, ensembleOf } from './job-ensemble.js';
import { withOracle } from './oracle-policy.js';
import { LAST_EPOCH, parseZxid } from './parse-zxid.js';
import { flagOf } from './validate-job.js';
import { weakOrders } from './weak-orders.js';

/** Leaves room for the epochs that a run adds. */
const MAX_EPOCH = LAST_EPOCH - 1000;

/** The start states that a job's flags describe. There may be too many to hold, so they are made on demand. */
export function startStates(job: Job): Iterable<Start> {
  if (isChange(job)) return changeStarts(job);
  if (job.nextRules !== undefined)
    return upgradeStarts(job).map((start) => ({
      ...start,
      conditions: withOracle(start.conditions, job.oracle),
    }));
  const ensemble = ensembleOf(job.ensemble ?? job.servers ?? 3, '--config');
  const ids = serverIds(ensemble);
  const quorum = quorumOf(ensemble);
  const down = downOf(job, ensemble);
  const epochs = epochList('epochs', job.epochs, ensemble);
  const accepted = epochList('acceptedEpochs', job.acceptedEpochs, ensemble);
  const listed =
    job.zxids && job.zxids !== 'all'
      ? byServer(
          'zxids',
          job.zxids.map((text) => zxidOf('zxids', text)),
          ensemble,
        )
      : null;
  const committed = job.committed === undefined ? undefined : zxidOf('committed', job.committed);
  const plain: Omit<Conditions, 'committed'> = {
    ensemble,
    down,
    network: job.network ?? 'any',
    until: job.until ?? 'established',
    ...(job.wildcardAddresses && { wildcardAddresses: true }),
  };
  const shared = withOracle(plain, job.oracle);
  const prefix = ids
    .filter((id) => !down.includes(id))
    .map(
      (server): Action =>
        job.leaderLost === undefined
          ? { action: 'start', server }
          : { action: 'resume', server, peer: job.leaderLost },
    );

  const startWith = (zxids: ReadonlyMap<ServerId, Zxid>): Start => {
    const [lowest] = [...zxids.values()].sort((a, b) => Number(a - b));
    const zxid = (id: ServerId): Zxid => zxids.get(id) ?? (lowest < 0n ? 0n : lowest);
    const current = (id: ServerId): number => epochs?.get(id) ?? Math.max(0, epochOf(zxid(id)));
    const highest = Math.max(...ids.map(current));
    return {
      conditions: { ...shared, committed: committed ?? highestQuorumZxid(quorum, zxid) },
      disks: ids.map((id) => makeDisk(zxid(id), current(id), accepted?.get(id) ?? highest)),
      prefix,
    };
  };
  if (listed) return [startWith(listed)];
  // No disk may hold a zxid from after its own epochs.
  const epoch = Math.min(...(epochs?.values() ?? [1]), ...(accepted?.values() ?? []));
  return {
    *[Symbol.iterator]() {
      for (const ranks of weakOrders(ensemble.voters.length))
        yield startWith(new Map(ensemble.voters.map((id, at) => [id, makeZxid(epoch, ranks[at] + 1)])));
    },
  };
}

export function zxidOf(field: string, text: string | number): Zxid {
  const zxid = parseZxid(String(text));
  if (zxid === undefined)
    throw new InputError(
      `${flagOf(field)}: "${text}" is not a zxid (decimal, hex such as 0x100000005, or EPOCH.COUNTER, with an epoch up to ${MAX_EPOCH} and a counter up to ${LAST_COUNTER})`,
    );
  if (epochOf(zxid) > MAX_EPOCH)
    throw new InputError(
      `${flagOf(field)}: the epoch of "${text}" is ${epochOf(zxid)}; the limit is ${MAX_EPOCH}, which leaves room for the epochs that a run adds`,
    );
  return zxid;
}

function epochList(
  field: string,
  epochs: readonly number[] | undefined,
  ensemble: Ensemble,
): Map<ServerId, number> | null {
  if (epochs?.some((epoch) => !Number.isInteger(epoch) || epoch < 0 || epoch > MAX_EPOCH))
    throw new InputError(`${flagOf(field)} takes whole numbers from 0 to ${MAX_EPOCH}`);
  return epochs ? byServer(field, epochs, ensemble) : null;
}

/** A list may leave out the observers. */
function byServer<T>(field: string, values: readonly T[], ensemble: Ensemble): Map<ServerId, T> {
  const ids = [ensemble.voters, serverIds(ensemble)].find(({ length }) => length === values.length);
  if (ids) return new Map(ids.map((id, at) => [id, values[at]]));
  const orAll = ensemble.observers.length > 0 ? `, or ${serverIds(ensemble).length} with the observers` : '';
  throw new InputError(
    `${flagOf(field)} has ${values.length} values, for ${ensemble.voters.length} voters${orAll}`,
  );
}
