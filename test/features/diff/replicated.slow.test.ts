import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diff } from '../../../src/features/diff/diff.js';
import { scratch } from '../../support/cli.js';
import { rulesFile } from './rules-files.js';

const COARSE = {
  servers: 2,
  zxids: ['1.1', '1.2'],
  properties: ['all-agree'],
  workers: 1,
  exactBounds: true,
};
const FINE = { ...COARSE, until: 'replicated' };

test.each([
  ['3.9.2', ['keepsSyncContinuous', 'newLeaderTasks', 'shutdownSteps'], 'memory.writes'],
  ['3.9.3', ['keepsSyncContinuous'], 'memory.committedLog'],
])('%s and 3.9.4 part at NEWLEADER', async (release, changedRules, field) => {
  const result = await diff(release, '3.9.4', { ...FINE, giveUps: 0 });
  expect(result).toMatchObject({ same: false, changedRules, notes: [] });
  expect(result.trace.steps.at(-1).event).toEqual({ kind: 'packet-read', type: 'NEWLEADER' });
  expect(result.differences).toContainEqual({ server: 1, field, left: '[1.1]', right: '[1.1, 1.2]' });
});

test('a coarser depth says which rules of two releases it has not compared', async () => {
  const result = await diff('3.9.3', '3.9.4', COARSE);
  expect(result).toMatchObject({ same: true, changedRules: [] });
  expect(result.notes).toEqual([
    'Not compared: the two differ in keepsSyncContinuous, which only --until replicated calls.',
  ]);
});

test.each([
  ['shutdownSteps: () => []', COARSE, { rule: 'shutdownSteps', needs: '--until replicated' }],
  ['shutdownSteps: () => []', { ...FINE, giveUps: 0 }, { rule: 'shutdownSteps', needs: '--give-ups 1' }],
  ["syncModes: () => ['snap']", { ...FINE, giveUps: 0 }, { rule: 'syncModes', needs: '--until established' }],
])(
  'a file with %s gets no answer where that rule is never called (%#)',
  async (overrides, job, unreached) => {
    expect(await diff('3.9', rulesFile(overrides), job)).toMatchObject({
      same: null,
      unreachedRules: [unreached],
    });
  },
);

test("a learner's give-up counts as a difference only while the budget allows it", async () => {
  // Memory differs from the disk in a DIFF only after an earlier give-up, during a SNAP.
  const text = `import { defineRules } from 'flecheck';
    export default defineRules('3.6.2', (base) => ({
      shutdownSteps: (leaving) => (leaving.interrupted === 'diff' ? ['rebuild'] : base.shutdownSteps(leaving)),
    }));`;
  const file = join(scratch({ 'rules.ts': text }), 'rules.ts');
  expect(await diff('3.6.2', file, { ...FINE, giveUps: 1 })).toMatchObject({
    complete: true,
    trace: null,
    disputedRules: ['shutdownSteps'],
  });
  const { same, trace } = await diff('3.6.2', file, { ...FINE, giveUps: 3 });
  expect([same, trace.steps.at(-1).action]).toEqual([false, 'give-up']);
});
