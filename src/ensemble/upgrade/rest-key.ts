// When two states at rest have the same future, so that one stage stands for both: the reduction `alike-rests`.
// docs/internals/reductions.md has the argument.
import { shapeOf } from '../../../spec/calm/repeats.js';
import type { World } from '../../../spec/properties/property.js';
import { canonicalKey, sameValue } from '../../../spec/server/canonical-key.js';
import { hasAllOf, hasWrite, type Log, lastZxidOf } from '../../../spec/server/disk.js';
import { includesQuorum } from '../../../spec/server/quorum.js';
import { isEstablished, isLeader, type Leader } from '../../../spec/server/roles.js';
import { isRunning, NO_BALLOTS, type View } from '../../../spec/server/server.js';
import { counterOf, LAST_COUNTER } from '../../../spec/server/zxid.js';
import type { Plan } from '../job/plan.js';

export interface RestKeys {
  readonly key: string;
  /** The same for states that differ only in zxids. */
  readonly keyButZxids: string;
}

/** Far more writes than any budget allows, so that no run gets from here to the last counter. */
const HIGHEST_COUNTER = LAST_COUNTER / 2;

/** `mayCrash` is whether a crash is left in the budget. */
export function restKeysOf(world: World, plan: Plan, mayCrash: boolean): RestKeys {
  const running = world.servers.filter(isRunning);
  const leader = running.find(isEstablished);
  if (!leader || !plan.reductions.has('alike-rests') || !mayMerge(plan) || !sumsUpThePast(leader, world))
    return {
      key: canonicalKey([running, world.history]),
      keyButZxids: canonicalKey(withoutZxids([running, world.history.hazards])),
    };
  const views = running.map((view) => withoutCommitted(view, leader.session.committed));
  // Only the order of the epochs is kept. The rounds are kept whole, unless they are one round that is not the first.
  const rounds = shapeOf(asServers(views)).scales[0];
  const keptRounds = !mayCrash && hasOneLateRound(running, world, plan) ? [] : rounds;
  const keyOf = (some: readonly View[]): string =>
    canonicalKey([keptRounds, world.history.hazards]) + shapeOf(asServers(some)).skeleton;
  return { key: keyOf(views), keyButZxids: keyOf(withoutZxids(views)) };
}

/** A user's rule or property may read any number, and 3.3.6 takes its next epoch from a zxid. */
export function mayMerge({ ruleSet, added, budgets }: Plan): boolean {
  return (
    ruleSet.opaque.size === 0 &&
    !ruleSet.changed.has('storesEpochs') &&
    added.length === 0 &&
    budgets.wipes === 0
  );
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
function hasOneLateRound(running: readonly View[], { setup }: World, { ruleSet }: Plan): boolean {
  const [{ round }] = running;
  return (
    round > 1 &&
    running.every((view) => view.round === round && view.currentVote.round === round) &&
    !ruleSet.changed.has('decidedVote') &&
    !setup.quorum.oracle &&
    !running.some(({ id }) => includesQuorum(setup.quorum, [id]))
  );
}

function asServers(views: readonly View[]): { view: View; ballots: typeof NO_BALLOTS }[] {
  return views.map((view) => ({ view, ballots: NO_BALLOTS }));
}

function withoutZxids<T>(value: T): T {
  if (typeof value === 'bigint') return 0n as T;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map(withoutZxids) as T;
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, withoutZxids(item)])) as T;
}
