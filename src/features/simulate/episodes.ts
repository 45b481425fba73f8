// The plan of a random run: a few episodes, each with its own style of scheduling. An episode names no
// server, message or bug. `RandomScheduler` picks those from the state that it finds.

import { createHash } from 'node:crypto';
import fc from 'fast-check';
import type { Event } from '../../../spec/cluster/action.js';
import type { Branch } from '../../../spec/cluster/branches.js';
import { Random } from './random.js';

const MAX_EPISODES = 10;
const MAX_FAULTS = 3;

/** One of the keys, each as often as its weight. */
function weighted<const Key extends string>(weights: Record<Key, number>): fc.Arbitrary<Key> {
  return fc.constantFrom(
    ...(Object.keys(weights) as Key[]).flatMap((key) => Array<Key>(weights[key]).fill(key)),
  );
}

/**
 * Which servers take part. The rest take no steps, as if they were cut off or slow. `quorum` is a bare
 * quorum, in which every vote matters. `others` is the bare quorum that shares the fewest servers with the
 * episode before, and `leaderless` is one that avoids the servers that are LEADING.
 */
const partition = weighted({
  everyone: 2,
  quorum: 4,
  others: 3,
  leaderless: 3,
  same: 2,
  fewer: 1,
  some: 1,
  split: 1,
});

/** Ending on an event puts the faults at the moments when something has just been decided or stored. */
const ending = weighted({
  calm: 6,
  counted: 1,
  decided: 4,
  'epoch-reported': 1,
  'epoch-fixed': 3,
  'epoch-answered': 2,
  'epoch-acked': 1,
  synced: 1,
  'history-stored': 1,
  'epoch-stored': 2,
  'new-leader-acked': 1,
  established: 3,
  proposed: 1,
  logged: 1,
  committed: 1,
} satisfies Partial<Record<Event['kind'] | Branch | 'calm', number>>);

const fault = fc.record({
  action: weighted({ crash: 4, 'give-up': 4, write: 2, wipe: 2 }),
  /** Whom it hits: the server that took the last step, a leader, any one server, or all that take part. */
  target: weighted({ latest: 4, leader: 3, anyone: 2, participants: 1 }),
});

const episode = fc.record({
  partition,
  /**
   * Which message is delivered next: the oldest, the oldest of some link, or anything that the network
   * allows.
   */
  order: weighted({ sent: 2, links: 3, any: 2 }),
  /** Whether timers and the handshake wait for the messages, race with them, or go first. */
  timers: weighted({ last: 2, racing: 3, first: 2 }),
  /** What was in flight before the episode is lost, if the network can lose it. */
  losesInFlight: fc.boolean(),
  restarts: weighted({ 'at-once': 3, late: 1, never: 1 }),
  /**
   * When a decided server gives up, if its leader or a quorum of that leader's learners is out of its reach.
   */
  givesUp: weighted({ 'at-once': 2, late: 1 }),
  ending,
  /** How many such events end the episode, as a share of the servers that take part. It is at least one. */
  endsAfter: fc.constantFrom(0, 0, 0.25, 0.5, 0.75, 1),
  faults: fc.array(fault, { maxLength: MAX_FAULTS }),
  /**
   * How often the episode is run. A repeat models a fault that flaps: it hits the same servers at the same
   * point.
   */
  repeats: fc.constantFrom(1, 1, 1, 1, 2, 3),
});

const plannedRun = fc.record({
  episodes: fc.array(episode, { minLength: 1, maxLength: MAX_EPISODES, size: 'max' }),
  /** Every choice that depends on the state is drawn from here. */
  random: fc.infiniteStream(fc.nat()),
});

type ValueOf<Arbitrary> = Arbitrary extends fc.Arbitrary<infer Value> ? Value : never;
export type Episode = ValueOf<typeof episode>;
export type InjectedFault = ValueOf<typeof fault>;

/** Each run has a seed of its own, so it is the same however many come before or after it. */
export function planRun(seed: number, run: number): { episodes: readonly Episode[]; random: Random } {
  const own = createHash('sha256').update(`${seed}/${run}`).digest().readInt32BE();
  const [{ episodes, random }] = fc.sample(plannedRun, { seed: own, numRuns: 1, unbiased: true });
  return { episodes, random: new Random(random) };
}
