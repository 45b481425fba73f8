// When two states at rest have the same future, so that one stage stands for both: the reduction `alike-rests`.
// docs/internals/reductions.md has the argument.

import { shapeOf } from '../../../spec/calm/repeats.js';
import type { World } from '../../../spec/properties/property.js';
import { canonicalKey, sameValue } from '../../../spec/server/canonical-key.js';
import { hasAllOf, hasWrite, type Log, lastZxidOf } from '../../../spec/server/disk.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { includesQuorum } from '../../../spec/server/quorum.js';
import { isEstablished, isLeader, type Leader } from '../../../spec/server/roles.js';
import { isRunning, type View } from '../../../spec/server/server.js';
import { counterOf, LAST_COUNTER } from '../../../spec/server/zxid.js';
import type { Plan } from '../job/plan.js';

export interface RestKeys {
  readonly key: string;
  /** The same for states that differ only in zxids. */
  readonly keyButZxids: string;
}

/** Far more writes than any budget allows, so that no run gets from here to the last counter. */
const HIGHEST_COUNTER = LAST_COUNTER / 2;

/** For the stage that begins with the restart of `restarted`. `mayCrash` is whether a crash is left in the budget. */
export function restKeysOf(world: World, restarted: ServerId, plan: Plan, mayCrash: boolean): RestKeys {
  const running = world.servers.filter(isRunning);
  const leader = running.find(isEstablished);
  const { established, committed, ...marks } = world.history;
  // A restart keeps nothing of a server but its disk.
  const stopped = (view: View): object => (view.id === restarted ? { restarted, disk: view.disk } : view);
  const keysOf = (parts: readonly object[], past: unknown, keyOf = canonicalKey): RestKeys => ({
    key: canonicalKey([past, marks]) + keyOf(parts),
    keyButZxids: canonicalKey([restarted, marks]) + keyOf(withoutZxids(parts)),
  });
  if (!mergesRests(plan)) return keysOf(running, [restarted, established, committed]);
  // No built-in property reads who led in an earlier epoch.
  if (!leader || !mayRenumber(plan) || !sumsUpThePast(leader, world))
    return keysOf(running.map(stopped), [established.map(({ epoch, log }) => [epoch, log]), committed]);

  // Only the order of the epochs is kept. The rounds are kept whole, unless all are in one that is not the
  // first, and no list of outcomes shows them.
  const others = running.filter(({ id }) => id !== restarted);
  const keepsRounds = plan.job.outcomes || mayCrash || !areInOneLateRound(others, world, plan);
  const parts = running.map((view) => stopped(withoutCommitted(view, leader.session.committed)));
  return keysOf(parts, null, (some) => {
    const { skeleton, scales } = shapeOf([], false, some as object[]);
    return (keepsRounds ? scales[0].join() : '') + skeleton;
  });
}

/** A user's property may read all of the history. */
export function mergesRests({ reductions, added }: Plan): boolean {
  return reductions.has('alike-rests') && added.length === 0;
}

/** A user's rule may read any number, and 3.3.6 takes its next epoch from a zxid. */
function mayRenumber({ ruleSet, budgets }: Plan): boolean {
  return ruleSet.opaque.size === 0 && !ruleSet.changed.has('storesEpochs') && budgets.wipes === 0;
}

/** Whether the leader's epoch and log say all that the history does, and every server has both. */
function sumsUpThePast(
  { session: { epoch, committed } }: Leader,
  { servers, history, setup }: World,
): boolean {
  const counter = counterOf(lastZxidOf(committed));
  const isInStep = ({ disk }: View): boolean =>
    disk.acceptedEpoch === epoch &&
    disk.currentEpoch === epoch &&
    sameValue(beginningOf(disk.log, committed), committed);
  return (
    counter > 0 &&
    counter < HIGHEST_COUNTER &&
    committed.base === setup.committed &&
    servers.filter(isRunning).every(isInStep) &&
    history.committed.every((write) => hasWrite(committed, write)) &&
    history.established.every((entry) => entry.epoch <= epoch && hasAllOf(committed, entry.log))
  );
}

function beginningOf({ base, writes }: Log, { writes: { length } }: Log): Log {
  return { base, writes: writes.slice(0, length) };
}

/** What everyone has committed becomes history from before the run. */
function withoutCommitted(view: View, committed: Log): View {
  const rebased = ({ writes }: Log): Log => ({
    base: lastZxidOf(committed),
    writes: writes.slice(committed.writes.length),
  });
  const learner = { ...view, disk: { ...view.disk, log: rebased(view.disk.log) } };
  return isLeader(view)
    ? { ...learner, session: { ...view.session, committed: rebased(committed) } }
    : learner;
}

/** The restarted server is then alone in round 1, and can only leave it by taking another's round. */
function areInOneLateRound(others: readonly View[], { setup }: World, { ruleSet }: Plan): boolean {
  const round = others.at(0)?.round ?? 0;
  return (
    round > 1 &&
    others.every((view) => view.round === round && view.currentVote.round === round) &&
    !ruleSet.changed.has('decidedVote') &&
    !setup.quorum.oracle &&
    !setup.ids.some((id) => includesQuorum(setup.quorum, [id]))
  );
}

function withoutZxids<T>(value: T): T {
  if (typeof value === 'bigint') return 0n as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(withoutZxids) as T;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, withoutZxids(item)])) as T;
}
