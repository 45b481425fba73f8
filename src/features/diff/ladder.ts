// The configurations that `diff --thorough` checks on both sides, and with the two sides mixed.
import type { ServerId } from '../../../spec/server/ensemble.js';
import { listOf } from '../../text/wording.js';
import { type Bounds, type NamedBounds, openIn, type Voters, WITH_OBSERVER, WITH_WEIGHTS } from './bounds.js';

/** The rows that go with the user's own bounds, each with what it adds to them. */
export function ladderFor(job: Bounds, voters: Voters): NamedBounds[] {
  return rowsFor(voters).flatMap(([name, whole]) => {
    const bounds = openIn(job, whole);
    // A row whose point the user's own bounds take away would run under a wrong name.
    const overruled = Object.keys(whole).filter((field) => !(field in bounds) && field !== 'zxids');
    if (overruled.some((field) => job[field as keyof Bounds] !== whole[field as keyof Bounds])) return [];
    return {
      name,
      bounds: { ...bounds, ...(job.giveUps === undefined && { giveUps: bounds.giveUps ?? 0 }) },
    };
  });
}

/** The quick ones come first, so that the time they leave goes to the slow. A row has no faults but its own. */
function rowsFor(voters: Voters): (readonly [name: string, bounds: Bounds])[] {
  const [equal, rising] = [voters.all('1.1'), voters.risingZxids];
  // biome-ignore format: a table
  return [
    ['a cold start', { schedules: 'all' }],
    ['a failover', { leaderLost: voters.count, zxids: equal, schedules: 'all' }],
    ['unequal epochs', { zxids: voters.allButLast('1.1', '1.2'), epochs: voters.unequalEpochs }],
    ['an accepted epoch ahead', { zxids: equal, acceptedEpochs: voters.acceptedEpochsAhead }],
    ['weights', { ensemble: WITH_WEIGHTS, zxids: rising, giveUps: 1 }],
    ['an observer', { ensemble: WITH_OBSERVER, zxids: rising }],
    ['a give-up', { zxids: equal, giveUps: 1, schedules: 'all' }],
    ['a crash', { zxids: rising, crashes: 1 }],
    ['a write and a crash', { zxids: equal, writes: 1, crashes: 1 }],
    ['tcp with a break', { zxids: equal, network: 'tcp', connectionFaults: 1, faultKinds: ['break'] }],
    ['the finer sync and a crash', { zxids: rising, until: 'replicated', crashes: 1 }],
    ['the finer sync and a give-up', { zxids: rising, until: 'replicated', giveUps: 1 }],
    ['the election of five', { servers: 5, zxids: Array(5).fill('1.1'), until: 'elected' }],
    ['two give-ups', { zxids: equal, giveUps: 2 }],
    ['a write, a crash and a give-up', { zxids: equal, writes: 1, crashes: 1, giveUps: 1 }],
  ];
}

/** 0 is the left, and 1 the right. */
export type Side = 0 | 1;

/** What each server runs at first, in id order, and in an upgrade what it is restarted into. */
export interface Lineup {
  readonly servers: readonly Side[];
  readonly next?: Side;
}

export interface MixedRow extends NamedBounds, Lineup {}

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
