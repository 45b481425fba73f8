// The fast paths that hold for a release's rules alone, which no changed rule would exercise.
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { REDUCTIONS } from '../../../src/ensemble/job/job.js';
import { answersOf, checked, ELECTION, EQUAL, reportFor } from '../../features/check/checking.js';
import { EXACT, expectAnswers, finishedReport, requireSmall } from '../../features/check/comparing.js';
import { mutationsOf } from '../../features/check/mutations.js';
import {
  cases,
  jobs,
  NO_FAULT,
  ONE_FAULT,
  planOfCase,
  RELEASES,
  SHAPES,
  TWO_FAULTS,
} from '../../features/check/random-cases.js';
import { seeded } from '../../support/seeded.js';

const releases = RELEASES;
const everyOrder = (job) => job.map((flags) => ({ ...flags, zxids: 'all' }));

// biome-ignore format: a table
it.each([
  ['two servers with two faults', 10, cases(jobs({ shapes: SHAPES[2], faults: TWO_FAULTS, releases }))],
  ['three servers with no fault', 10, cases(jobs({ shapes: SHAPES[3], faults: NO_FAULT, releases }), { steps: [0, 10] })],
  ['three servers with a fault, late in a run', 12, cases(jobs({ shapes: SHAPES[3], faults: ONE_FAULT, releases }), { steps: [25, 50, 80] })],
])('auto answers as an exact search does under any release, for %s', async (_, runs, drawing) => {
  const property = fc.asyncProperty(drawing, async (drawn) => {
    await requireSmall(drawn, EXACT, 1500);
    await expectAnswers(drawn, {}, answersOf(await finishedReport(drawn, EXACT)));
  });
  await fc.assert(property, seeded(runs));
});

describe.each(REDUCTIONS)('--without %s', (reduction) => {
  it('changes no answer in random cases', async () => {
    const job = jobs({ shapes: SHAPES[2], faults: [...NO_FAULT, ...ONE_FAULT], releases });
    const property = fc.asyncProperty(cases(job), async (drawn) => {
      await requireSmall(drawn, { without: [reduction] }, 1000);
      const answers = answersOf(await finishedReport(drawn));
      const { reductions } = await expectAnswers(drawn, { without: [reduction] }, answers);
      expect(reductions.used).not.toContain(reduction);
    });
    await fc.assert(property, seeded(4, REDUCTIONS.indexOf(reduction)));
  });
});

it('each reduction is named by some report', async () => {
  const samples = [
    { skip: ['recovers'] },
    { ensemble: { voters: [1, 2], observers: [3] } },
    { servers: 2, zxids: [0, 0], schedules: 'all' },
    { ...EQUAL, down: [3], reductions: 'generic', network: 'tcp' },
    { ...EQUAL, down: [3], until: 'replicated' },
    { servers: 2, nextRules: '3.8', leader: 1, order: [1, 2] },
  ];
  const used = [];
  for (const job of samples) used.push(...(await checked(job)).reductions.used);
  const byId = () => ({ totalOrderPredicate: (candidate, current) => candidate.leader > current.leader });
  used.push(...(await checked(ELECTION, byId)).reductions.used);
  // Pooling takes a long survey, so pooled-search.slow.test.ts looks for that one.
  expect(new Set([...used, 'pooled-mail'])).toEqual(new Set(REDUCTIONS));
});

/** Compares `auto` with itself less one reduction, on cases that are too big for an exact search. */
async function expectHarmless(reduction, drawing, runs) {
  let tookEffect = false;
  const property = fc.asyncProperty(drawing, async (drawn) => {
    const without = await reportFor(await planOfCase(drawn, { without: [reduction], maxStates: 8000 }));
    fc.pre(without.complete);
    const { stats } = await expectAnswers(drawn, {}, answersOf(without));
    tookEffect ||= stats.states !== without.stats.states;
  });
  await fc.assert(property, seeded(runs));
  expect(tookEffect).toBe(true);
}

describe('on three servers', () => {
  const shapes = SHAPES[3].filter(({ ensemble }) => !ensemble.oracle);
  const ofThree = shapes.filter(({ ensemble }) => ensemble.voters.length <= 3);
  const elected = [{ until: 'elected' }];
  const established = [{ skip: ['recovers'] }];

  it('dead-data changes no answer with a give-up', async () => {
    await expectHarmless(
      'dead-data',
      cases(jobs({ shapes, faults: [{ giveUps: 1 }], scopes: elected, releases })),
      5,
    );
  });

  it('dead-data changes no answer with two give-ups', async () => {
    const job = { ...ELECTION, giveUps: 2 };
    const without = await checked({ ...job, without: ['dead-data'] });
    expect(answersOf(await checked(job))).toEqual(answersOf(without));
  });

  it('handshake-order changes no answer', async () => {
    const job = jobs({ shapes, faults: [{}, {}, { crashes: 1 }], scopes: established, releases });
    await expectHarmless('handshake-order', cases(job, { steps: [0, 0, 20] }), 6);
  });

  it('passive-observers changes no answer', async () => {
    const observed = [
      { ensemble: { voters: [1, 3], observers: [2] } },
      { ensemble: { voters: [2], observers: [1, 3] } },
      { ensemble: { voters: [1, 2, 3], observers: [4] }, leaderLost: 3 },
      { ensemble: { voters: [1, 2, 3], observers: [4, 5] }, down: [2] },
    ];
    const faults = [{}, {}, { crashes: 1 }, { giveUps: 1 }];
    const job = jobs({ shapes: observed, faults, scopes: [...established, {}], releases });
    await expectHarmless('passive-observers', cases(job, { steps: [0, 0, 20] }), 30);
  });

  it("passive-observers keeps an outcome in which only an observer's own proposal is new", async () => {
    const ensemble = { voters: [1, 2], observers: [3] };
    const job = { ensemble, rules: '3.3.6', giveUps: 1, zxids: [2, 1], skip: ['recovers'] };
    const without = await checked({ ...job, without: ['tallies', 'passive-observers'] });
    expect(answersOf(await checked({ ...job, without: ['tallies'] }))).toEqual(answersOf(without));
  });

  it('grouping changes no answer under any release', async () => {
    const job = jobs({ shapes: ofThree, faults: NO_FAULT, scopes: [...elected, ...established], releases });
    await expectHarmless('grouping', cases(everyOrder(job)), 6);
  });

  it('grouping changes no answer under a random vote order', async () => {
    const job = everyOrder(jobs({ shapes: ofThree, faults: NO_FAULT, scopes: [...elected, ...established] }));
    await expectHarmless(
      'grouping',
      cases(job, { mutations: fc.tuple(mutationsOf('totalOrderPredicate')) }),
      6,
    );
  });
});

it('a guess with no real steps behind it is never reported, and the report says that it fell back', async () => {
  // A wait begins only on a LOOKING vote, which is then in the tally. A guess does not know that.
  const onEmptyTally = (base) => ({
    termPredicate: (tally, vote, quorum) => tally.size === 0 || base.termPredicate(tally, vote, quorum),
  });
  const report = await checked(ELECTION, onEmptyTally);
  expect(answersOf(report)).toEqual(answersOf(await checked(ELECTION)));
  expect(report.reductions.used).not.toContain('tallies');
  expect(report.reductions.fallbacks).toEqual([expect.stringContaining('no real steps')]);
});
