import fc from 'fast-check';
import { expect, it } from 'vitest';
import { seeded } from '../../support/seeded.js';
import { expectAnswers, requireSmall } from './comparing.js';
import { anyMutation } from './mutations.js';
import { naiveSearch } from './naive-search.js';
import { cases, jobs, NO_FAULT, ONE_FAULT, planOfCase, RELEASES, SHAPES } from './random-cases.js';

const NONE = { reductions: 'none' };
const shared = { faults: [...NO_FAULT, ...ONE_FAULT], networks: ['any', 'any', 'fifo'] };
const mutations = fc.array(anyMutation, { minLength: 1, maxLength: 2 });

// biome-ignore format: a table
it.each([
  ['two servers under any release', cases(jobs({ ...shared, shapes: SHAPES[2], releases: RELEASES }))],
  ['two servers under random rules', cases(jobs({ ...shared, shapes: SHAPES[2] }), { mutations })],
  ['three servers, late in a run', cases(jobs({ ...shared, shapes: SHAPES[3], releases: RELEASES }), { steps: [30, 60, 90] })],
  ['three servers under random rules, late in a run', cases(jobs({ ...shared, shapes: SHAPES[3] }), { mutations, steps: [30, 60] })],
])('auto, generic and none all answer as a naive search does, for %s', async (_, drawing) => {
  const property = fc.asyncProperty(drawing, async (drawn) => {
    await requireSmall(drawn, NONE, 300);
    const { answers, states } = naiveSearch(await planOfCase(drawn));
    expect((await expectAnswers(drawn, NONE, answers)).stats.states).toBe(states);
    await expectAnswers(drawn, { reductions: 'generic' }, answers);
    await expectAnswers(drawn, {}, answers);
  });
  await fc.assert(property, seeded(20));
});
