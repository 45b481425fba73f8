import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import {
  checked,
  EQUAL,
  planWith,
  reportFor,
  resultFor,
  verdictsOf,
  weighted,
} from '../../features/check/checking.js';
import { expectAnswers, requireSmall } from '../../features/check/comparing.js';
import { anyMutation } from '../../features/check/mutations.js';
import { naiveSearch } from '../../features/check/naive-search.js';
import { cases, jobs, NO_FAULT, planOfCase, RELEASES, SHAPES } from '../../features/check/random-cases.js';
import { seeded } from '../../support/seeded.js';

const properties = ['recovers'];
const LEVELS = [{}, { without: ['calm-skip'] }, { reductions: 'generic' }];

async function recovery(job, overrides = undefined) {
  const plan = await planWith({ ...job, properties, stopAtViolation: true }, overrides);
  return resultFor(await reportFor(plan), 'recovers');
}

it("with two give-ups, today's rules have the cycle of ZOOKEEPER-4040, and the report knows it", async () => {
  const { verdict, note, trace } = await recovery({ ...EQUAL, giveUps: 2 });
  expect(verdict).toBe('violated');
  expect(note).toMatch(
    /^\d can never join leader \d of epoch 1: \d refuses epoch 1 .*known .*ZOOKEEPER-4040/,
  );
  expect(trace.loop).toBeGreaterThanOrEqual(trace.calmFrom);
  expect(trace.steps.slice(trace.loop).map(({ event }) => event.result)).toContain('refused');
});

describe.each(LEVELS)('with %j', (level) => {
  it('a stuck end names who is left out, and is not taken for 4040', async () => {
    const job = { ...EQUAL, ...level, down: [3] };
    const { note, trace } = await recovery(job, () => ({ resendsOnTimeout: () => false }));
    expect(note).toMatch(/^No leader is ever established among 1 and 2: resends change nothing/);
    expect(note).not.toContain('4040');
    expect(trace.loop).toBeUndefined();
  });

  it('it is asked with further servers stopped', async () => {
    const needsAll = () => ({ newLeaderQuorum: (counted) => counted.length === 3 });
    const { verdict, trace } = await recovery({ ...EQUAL, ...level }, needsAll);
    expect([verdict, trace.stopped.length]).toEqual(['violated', 1]);
  });

  it('a wait that is always interrupted is no progress', async () => {
    const job = { ...level, ensemble: weighted(1, 1, 0), zxids: ['1.2', '1.2', '1.1'] };
    const restless = () => ({
      interruptsWait: () => true,
      acceptsLookingVote: ({ from }, _, quorum) => quorum.weight(from) > 0,
    });
    expect((await recovery(job, restless)).verdict).toBe('violated');
  });

  it('a leader whose own acknowledgement never counts fails, and does not hang the search', async () => {
    const uncounted = () => ({
      countsInHandshake: (id, _, phase) => phase !== 'new-leader-acks' || id !== 2,
    });
    expect((await recovery({ ...EQUAL, ...level, down: [3] }, uncounted)).verdict).toBe('violated');
  });
});

it.each(LEVELS)(
  'an observer and a voter that answer each other for ever starve no timer, with %j',
  async (level) => {
    const shape = {
      ensemble: { voters: [1, 3], observers: [2] },
      zxids: ['1.2', '1.2'],
      acceptedEpochs: [3, 1],
    };
    const drawn = {
      job: { ...shape, giveUps: 1, properties },
      mutations: [],
      walk: { steps: 80, seed: 65151 },
    };
    expect(verdictsOf(await reportFor(await planOfCase(drawn, level))).recovers).toBe('holds');
  },
);

it('is left out when no quorum is up, and the report says so', async () => {
  const report = await checked({ ...EQUAL, down: [2, 3] });
  expect(verdictsOf(report)).not.toHaveProperty('recovers');
  expect(report.notes).toContainEqual(expect.stringContaining('recovers is left out'));
});

it("has the verdict of the spec's own calm schedule, run from every state with every set of survivors", async () => {
  const verdicts = [];
  const shared = { faults: NO_FAULT, scopes: [{ properties }], networks: ['any', 'any', 'fifo'] };
  const shapes = [...SHAPES[2], ...SHAPES[3]];
  const steps = [10, 20, 40, 80];
  const drawing = fc.oneof(
    cases(jobs({ ...shared, shapes, releases: RELEASES }), { steps }),
    cases(jobs({ ...shared, shapes }), { mutations: fc.tuple(anyMutation), steps }),
  );
  const property = fc.asyncProperty(drawing, async (drawn) => {
    await requireSmall(drawn, { reductions: 'none' }, 150);
    const { answers } = naiveSearch(await planOfCase(drawn));
    for (const level of LEVELS) await expectAnswers(drawn, level, answers);
    verdicts.push(answers.verdicts.recovers);
  });
  await fc.assert(property, seeded(40));
  for (const verdict of ['holds', 'violated'])
    expect(verdicts.filter((other) => other === verdict).length / verdicts.length).toBeGreaterThan(0.1);
});
