// `grouping` for the stages of an upgrade: one search for those that run alike under other ids.
// docs/internals/reductions.md has the argument.
import type { Setup } from '../../../spec/cluster/setup.js';
import type { World } from '../../../spec/properties/property.js';
import { ruleSetOf, wireOf } from '../../../spec/releases/wire-of.js';
import { canonicalKey } from '../../../spec/server/canonical-key.js';
import { type ServerId, sortIds } from '../../../spec/server/ensemble.js';
import { isRunning, type View } from '../../../spec/server/server.js';
import { NOBODY } from '../../../spec/server/vote.js';
import type { Zxid } from '../../../spec/server/zxid.js';
import { partyOf } from '../../../spec/wire/wire.js';
import type { Plan } from '../job/plan.js';
import type { Place } from './grouping.js';

export type Rename = (id: ServerId) => ServerId;
/** A state at rest, as data that can cross a thread. */
export type Resting = Omit<World, 'setup'>;

/** The fields of a view, an action or a message that hold an id, and those that hold a set of ids. */
const ID_FIELDS: ReadonlySet<string> = new Set(['id', 'leader', 'from', 'server', 'peer']);
const SET_FIELDS: ReadonlySet<string> = new Set(['connected', 'counted']);

export function canGroupStages({ reductions, ruleSet, added, budgets, first, job }: Plan): boolean {
  const { ensemble } = first.conditions;
  return (
    reductions.has('grouping') &&
    ruleSet.opaque.size === 0 &&
    added.length === 0 &&
    !job.from &&
    !ensemble.groups &&
    !ensemble.oracle &&
    Object.values(budgets).every((budget) => budget === 0) &&
    (wireOf(ruleSet, ensemble, false)?.ignoresIds ?? true)
  );
}

/** For the stage that begins with the restart of `restarted`. */
export function placeOfStage({ servers, history }: Resting, restarted: ServerId, setup: Setup): Place {
  const { quorum, ids, ruleSet } = setup;
  const zxidOf = (view: View): Zxid =>
    view.id !== restarted && setup.contextOf(view).rules.keepsDatabase() ? view.lastZxid : view.disk.zxid;
  // Every server has the same epoch, so its vote for itself has this rank.
  const ranked = servers.toSorted((a, b) => Number(zxidOf(a) - zxidOf(b)) || a.id - b.id);
  const order = ranked.map(({ id }) => id);
  // A settled vote is compared with proposals too, by a zxid that its leader may no longer have.
  const ties = ({ currentVote: { zxid, leader } }: View): number[] =>
    ranked.map((other) => (zxid === zxidOf(other) ? Math.sign(leader - other.id) : 0));
  const parts = ranked.map((view) => ({
    rules: ruleSetOf(partyOf(view), ruleSet, ids).name,
    votes: quorum.voters.includes(view.id),
    ...(view.id === restarted || !isRunning(view)
      ? { disk: view.disk, state: view.id === restarted ? 'restarted' : 'down' }
      : { view: renamed(view, (id) => order.indexOf(id)), ties: ties(view) }),
  }));
  const past = { ...history, established: history.established.map(({ epoch, log }) => [epoch, log]) };
  return { signature: canonicalKey([parts, past]), order };
}

export function renaming(from: Place, to: Place): Rename {
  return (id) => to.order[from.order.indexOf(id)];
}

/** A view, an action, or a list of them, with each server under its new name. */
export function renamed<T>(value: T, rename: Rename): T {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => renamed(item, rename)) as T;
  const fields = Object.entries(value).map(([name, item]) => {
    if (ID_FIELDS.has(name)) return [name, item === undefined || item === NOBODY ? item : rename(item)];
    return [name, SET_FIELDS.has(name) ? sortIds(item.map(rename)) : renamed(item, rename)];
  });
  return Object.fromEntries(fields);
}
