// The ways in which `diff --thorough` puts the two sides in one ensemble.
import type { ServerId } from '../../../spec/server/ensemble.js';
import { listOf } from '../../text/wording.js';
import { type Bounds, type NamedBounds, openIn } from './bounds.js';

/** 0 is the left, and 1 the right. */
export type Side = 0 | 1;

/** What each server runs at first, in id order, and in an upgrade what it is restarted into. */
export interface MixOfSides {
  readonly servers: readonly Side[];
  readonly next?: Side;
}

export interface MixedRow extends NamedBounds, MixOfSides {}

/** More servers than this have too many ways to be mixed, and too many orders to be restarted in. */
const MOST_MIXED_EVERY_WAY = 3;

/** The mixes at rest, and then the upgrade, which is the slowest. Like every row, they have no faults of their own. */
export function mixedRowsFor(job: Bounds, ids: readonly ServerId[]): MixedRow[] {
  const bounds = openIn(job, { giveUps: 0 });
  const mixes = assignmentsOf(ids.length).map((servers): MixedRow => {
    const name = `the right on ${listOf(ids.filter((_, at) => servers[at] === 1))}`;
    return { name, bounds, servers };
  });
  const running = ids.filter((id) => !job.down?.includes(id));
  const order = running.length > MOST_MIXED_EVERY_WAY && !job.from && { order: running };
  const upgrade: MixedRow = {
    name: 'an upgrade from left to right',
    bounds: { ...bounds, ...openIn(job, { writes: 0, ...order }) },
    servers: ids.map(() => 0),
    next: 1,
  };
  return [...mixes, upgrade];
}

/** Every way to give the servers both sides, or else the ways that have one side on the lowest ids. */
function assignmentsOf(size: number): Side[][] {
  const each = (sideOf: (at: number) => boolean): Side[] =>
    Array.from({ length: size }, (_, at) => (sideOf(at) ? 1 : 0));
  if (size <= MOST_MIXED_EVERY_WAY)
    return Array.from({ length: 2 ** size - 2 }, (_, index) => each((at) => ((index + 1) >> at) % 2 === 1));
  return Array.from({ length: size - 1 }, (_, last) => [
    each((at) => at <= last),
    each((at) => at > last),
  ]).flat();
}
