// The configurations that `diff --thorough` checks on both sides.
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
