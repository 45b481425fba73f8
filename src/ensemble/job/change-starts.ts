import type { Action } from '../../../spec/cluster/action.js';
import type { Conditions } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import { everyoneIn, type MembershipChange, turnoverOf } from '../../../spec/membership/change.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import { isMember } from '../../../spec/server/configuration.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { type Ensemble, type ServerId, serverIds } from '../../../spec/server/ensemble.js';
import { includesQuorum, quorumOf } from '../../../spec/server/quorum.js';
import { makeZxid } from '../../../spec/server/zxid.js';
import { InputError } from '../../text/input-error.js';
import type { Job, NamedOrder } from './job.js';
import { downOf, ensembleOf, withinLimits } from './job-ensemble.js';

/**
 * What the old ensemble has committed, and a new server lacks. It is two entries, because a TRUNC always leaves
 * the first, and a history of one would survive where every longer one is lost.
 */
const COMMITTED = makeZxid(1, 2);

const MAX_SURVEYED = 7;

type Servers = Pick<Conditions, 'ensemble' | 'down'>;

/** New servers have yet to start. */
export function changeStarts(job: Job): Start[] {
  const unordered = changeOf(job);
  const ensemble = withinLimits('--next-config', everyoneIn(unordered));
  const down = downOf(job, ensemble);
  const order = typeof job.order === 'string' ? namedOrder(job.order, unordered, down) : job.order;
  if (job.rolling && job.order !== 'scale') requireOrder(order, { ensemble, down });
  const change = { ...unordered, ...(order && { order }) };
  return establishedStarts(job, change.from, { ensemble, down, change });
}

export function upgradeStarts(job: Job): Start[] {
  const ensemble = ensembleOf(job.ensemble ?? job.servers ?? 3, '--config');
  const down = downOf(job, ensemble);
  return establishedStarts(job, ensemble, { ensemble, down, upgrade: upgradeOf(job, { ensemble, down }) });
}

export function upgradeOf(job: Job, { ensemble, down }: Servers): NonNullable<Conditions['upgrade']> {
  if (job.order === 'scale') throw new InputError('--order scale restarts nobody, so it upgrades nothing');
  const unchanged = { by: 'rolling', from: ensemble, to: ensemble } as const;
  const order = typeof job.order === 'string' ? namedOrder(job.order, unchanged, down) : job.order;
  requireOrder(order, { ensemble, down });
  return order ? { order } : {};
}

/** The `old` ensemble is established and in step, behind each leader in turn. */
function establishedStarts(
  job: Job,
  old: Ensemble,
  run: Servers & Pick<Conditions, 'change' | 'upgrade'>,
): Start[] {
  const members = serverIds(old).filter((id) => !run.down.includes(id));
  const quorum = quorumOf(old);
  if (!includesQuorum(quorum, members))
    throw new InputError('--down: a change begins with a quorum of the old ensemble up');
  const leaders = members.filter((id) => quorum.voters.includes(id) && quorum.weight(id) > 0);
  if (job.leader !== undefined && !leaders.includes(job.leader))
    throw new InputError(`--leader takes one of the old voters that can lead (${leaders.join(', ')})`);
  const disks = serverIds(run.ensemble).map((id) =>
    isMember(id, old) ? makeDisk(COMMITTED, 1, 1) : makeDisk(0n, 0, 0),
  );
  return (job.leader === undefined ? leaders : [job.leader]).map((peer) => ({
    conditions: { ...run, network: 'any', until: job.until ?? 'established', committed: COMMITTED },
    disks,
    prefix: members.map((server): Action => ({ action: 'resume', server, peer })),
  }));
}

function requireOrder(order: readonly ServerId[] | undefined, { ensemble, down }: Servers): void {
  const restarted = serverIds(ensemble).filter((id) => !down.includes(id));
  if (order && !isOrderOf(order, restarted))
    throw new InputError(`--order takes each of the servers once (${restarted.join(', ')})`);
}

/** For a search that tries every order of the restarts. */
export function requireFewOrders({ ensemble, down, change, upgrade }: Conditions): void {
  if (!(change ?? upgrade)?.order && serverIds(ensemble).length - down.length > MAX_SURVEYED)
    throw new InputError(
      `--rolling tries every order of at most ${MAX_SURVEYED} servers: give one with --order`,
    );
}

function changeOf(job: Job): MembershipChange {
  const from = ensembleOf(job.ensemble ?? job.servers ?? 3, '--config');
  const to = ensembleOf(job.nextEnsemble ?? job.nextServers ?? 3, '--next-config');
  if (from.oracle || to.oracle || job.oracle !== undefined)
    throw new InputError('a change of membership cannot be checked with an oracle');
  if (sameValue(from, to))
    throw new InputError('the next ensemble has the same voters, observers and groups: nothing changes');
  return job.rolling
    ? { by: 'rolling', from, to }
    : { by: 'reconfig', from, to, joiners: job.joiners ?? 'next' };
}

/** A StatefulSet adds pods from the lowest up, and both removes and restarts them from the highest down. */
function namedOrder(name: NamedOrder, change: MembershipChange, down: readonly ServerId[]): ServerId[] {
  const { added, kept, removed } = turnoverOf(change);
  const restarted = name === 'statefulset' ? kept.toReversed() : [];
  const order = [...added, ...removed.toReversed(), ...restarted].filter((id) => !down.includes(id));
  if (order.length > 0) return order;
  throw new InputError(`--order ${name}: no server that is up is added or removed, so nothing happens`);
}

function isOrderOf(order: readonly ServerId[], ids: readonly ServerId[]): boolean {
  return order.length === ids.length && ids.every((id) => order.includes(id));
}
