import { describe, expect, it } from 'vitest';
import { check } from '../../../src/features/check/check.js';
import { InputError } from '../../../src/text/input-error.js';
import { checked, ELECTION, EQUAL, resultFor, verdictsOf } from './checking.js';

it.each([
  [{ servers: 0 }, '--servers'],
  [{ servers: 2.5 }, '--servers'],
  [{ crashes: -1 }, '--crashes'],
  [{ giveUps: 101 }, '--give-ups'],
  [{ maxSeconds: 0 }, '--max-seconds'],
  [{ maxMemory: Number.NaN }, '--max-memory'],
  [{ maxStates: 0 }, '--max-states'],
  [{ workers: 0 }, '--workers'],
  [{ network: 'lossy' }, '--network'],
  [{ until: 'dawn' }, '--until'],
  [{ reductions: 'all' }, '--reductions'],
  [{ without: ['folding'] }, '--without'],
  [{ properties: ['recover'] }, '--property'],
  [{ properties: ['recovers'], until: 'elected' }, 'the handshake'],
  [{ properties: ['recovers'], down: [1, 2] }, 'a quorum'],
  [{ skip: ['recover'] }, '--skip'],
  [{ writes: 1, until: 'elected' }, '--writes'],
  [{ zxids: [0, 0, 'x'] }, '--zxids'],
  [{ zxids: [0, 0, '0x1ffffffffffffffff'] }, '--zxids'],
  [{ committed: '1.2.3' }, '--committed'],
  [{ epochs: [1, 1] }, '--epochs'],
  [{ acceptedEpochs: [1, 1, -1] }, '--accepted-epochs'],
  [{ down: [4] }, '--down'],
  [{ down: [1, 2, 3] }, '--down'],
  [{ leaderLost: 4 }, '--leader-lost'],
  [{ ensemble: { voters: [1, 2], observers: [2] } }, '--config'],
  [{ ensemble: { voters: [1, 2 ** 53], observers: [] } }, '--config'],
])('the job %j is refused, naming %s', async (job, named) => {
  const refusal = check(job);
  await expect(refusal).rejects.toThrow(InputError);
  await expect(refusal).rejects.toThrow(named);
});

it('an aborted search reports its progress, and then that nothing is settled', async () => {
  const controller = new AbortController();
  const seen = [];
  const onProgress = ({ states }) => {
    seen.push(states);
    if (states > 0) controller.abort();
  };
  const report = await check(
    { servers: 7, giveUps: 2, workers: 1 },
    { signal: controller.signal, onProgress },
  );
  expect(report).toMatchObject({ complete: false, stoppedBy: 'interrupt' });
  expect(report.stats.states).toBeGreaterThanOrEqual(seen.find((states) => states > 0));
  expect(Object.values(verdictsOf(report))).not.toContain('holds');
});

it('wherever a limit on states falls, a verdict is the true one or incomplete', async () => {
  const job = { down: [3], workers: 1 };
  const whole = await checked(job);
  const stops = new Set();
  for (let maxStates = 1; maxStates < 2 * whole.stats.states; maxStates = Math.ceil(maxStates * 1.7)) {
    const report = await check({ ...job, maxStates });
    stops.add(report.stoppedBy);
    for (const [name, verdict] of Object.entries(verdictsOf(report))) {
      const mayBeKnown = report.complete || verdict === 'possible';
      expect(verdict).toBe(mayBeKnown ? verdictsOf(whole)[name] : 'incomplete');
    }
  }
  expect(stops).toEqual(new Set(['max-states', null]));
});

describe('a pass does not look bigger than it is', () => {
  const unreached = ({ unreached: all }) =>
    Object.fromEntries(all.map(({ branch, needs }) => [branch, needs]));

  it('the flag that is named for an unreached branch reaches it', async () => {
    const named = Object.entries(unreached(await checked(ELECTION))).filter(
      ([, needs]) => needs === '--give-ups 1',
    );
    const left = unreached(await checked({ ...ELECTION, giveUps: 1 }));
    expect(named.map(([branch]) => branch)).toContain('lower-round');
    expect(named.filter(([branch]) => branch in left)).toEqual([]);
  });

  it('a property is marked if it could not have failed, and only then', async () => {
    const why = async (job) => resultFor(await checked(job), 'elected-has-history').vacuous;
    expect(await why(ELECTION)).toMatch(/every server has all/);
    expect(await why({ ...ELECTION, zxids: ['1.1', '1.2', '1.2'], down: [2, 3] })).toMatch(
      /no server is ever LEADING/,
    );
    expect(await why({ ...ELECTION, zxids: ['1.1', '1.2', '1.2'] })).toBeUndefined();
  });
});

describe('the start state', () => {
  it('what a quorum has is committed, down voters included, unless --committed says otherwise', async () => {
    const job = { zxids: ['1.1', '1.2', '1.3'], down: [3], until: 'elected' };
    expect((await checked(job)).config.committed).toBe('0x100000002');
    expect(verdictsOf(await checked({ ...job, committed: '1.3' }))['elected-has-history']).toBe('violated');
  });

  it('a higher epoch beats a higher zxid', async () => {
    const report = await checked({ zxids: ['1.1', '1.9', '1.1'], epochs: [2, 1, 2], down: [3] });
    expect([report.possibleLeaders, report.establishedLeaders]).toEqual([[1], [1]]);
  });

  it('after a lost leader, each follower looks again in round 2 at no cost in give-ups', async () => {
    const { outcomes, establishedLeaders } = await checked({ ...EQUAL, leaderLost: 3 });
    expect(outcomes).toContain('1:FOLLOWING/1/3 2:FOLLOWING/1/3 3:DOWN');
    expect(outcomes).toContain('1:FOLLOWING/2/2 2:LEADING/2/2 3:DOWN');
    expect(establishedLeaders).toEqual([2]);
  });
});
