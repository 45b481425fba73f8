// What a random run is to look like. It names no server, message or bug: `play` fills those in.
import { createHash } from 'node:crypto';
import fc from 'fast-check';
import type { Event } from '../../../spec/cluster/action.js';
import type { Branch } from '../../../spec/cluster/branches.js';

const MAX_EPISODES = 10;
const MAX_BLOWS = 3;

/** One of the keys, each as often as its weight. */
function weighted<const Key extends string>(weights: Record<Key, number>): fc.Arbitrary<Key> {
  return fc.constantFrom(
    ...(Object.keys(weights) as Key[]).flatMap((key) => Array<Key>(weights[key]).fill(key)),
  );
}

/**
 * Who takes part. The rest are cut off, or slow. A `quorum` is a bare one, so each of its votes matters.
 * `others` is the bare quorum that shares the least with the cast before it, and `leaderless` is one that
 * avoids whoever leads.
 */
const cast = weighted({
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

const blow = fc.record({
  action: weighted({ crash: 4, 'give-up': 4, write: 2, wipe: 2 }),
  /** `actor` took the last step. */
  target: weighted({ actor: 4, leader: 3, anyone: 2, cast: 1 }),
});

const episode = fc.record({
  cast,
  /** How mail is picked: the oldest, the oldest of any link, or anything that the network allows. */
  order: weighted({ sent: 2, links: 3, wild: 2 }),
  /** Whether timers and the handshake wait for the mail, race it, or go first. */
  haste: weighted({ patient: 2, racing: 3, hasty: 2 }),
  /** What was in flight before the episode is lost, if the network can lose it. */
  losesMail: fc.boolean(),
  restarts: weighted({ 'at-once': 3, late: 1, never: 1 }),
  /** Decided servers give up at once unless their leader and a quorum of its learners are in the cast. */
  notices: weighted({ 'at-once': 2, late: 1 }),
  ending,
  /** Which such event ends it, as a share of the cast's size. */
  lateness: fc.constantFrom(0, 0, 0.25, 0.5, 0.75, 1),
  blows: fc.array(blow, { maxLength: MAX_BLOWS }),
  /** A fault that flaps strikes the same cast at the same moment again. */
  takes: fc.constantFrom(1, 1, 1, 1, 2, 3),
});

const storm = fc.record({
  episodes: fc.array(episode, { minLength: 1, maxLength: MAX_EPISODES, size: 'max' }),
  /** Every choice that depends on the state is drawn from here. */
  dice: fc.infiniteStream(fc.nat()),
});

type ValueOf<Arbitrary> = Arbitrary extends fc.Arbitrary<infer Value> ? Value : never;
export type Episode = ValueOf<typeof episode>;
export type Blow = ValueOf<typeof blow>;

export class Dice {
  constructor(private readonly numbers: Iterator<number>) {}

  below(limit: number): number {
    return this.numbers.next().value % limit;
  }

  pick<T>(items: readonly T[]): T | undefined {
    return items.length > 0 ? items[this.below(items.length)] : undefined;
  }

  shuffle<T>(items: readonly T[]): T[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }
}

/** Each run has a seed of its own, so it is the same however many come before or after it. */
export function stormOf(seed: number, run: number): { episodes: readonly Episode[]; dice: Dice } {
  const own = createHash('sha256').update(`${seed}/${run}`).digest().readInt32BE();
  const [{ episodes, dice }] = fc.sample(storm, { seed: own, numRuns: 1, unbiased: true });
  return { episodes, dice: new Dice(dice) };
}
