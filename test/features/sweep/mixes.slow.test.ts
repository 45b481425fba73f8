import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { driftOf } from '../../../src/features/sweep/drift.js';
import { taskSchema } from '../../../src/features/sweep/redis/messages.js';
import { preparePlan, sweepPlan } from '../../../src/features/sweep/sweep-plan.js';
import { renderSweep } from '../../../src/features/sweep/sweep-text.js';
import { scratch } from '../../support/cli.js';
import { HIGHEST_ID_WINS, LOWEST_ID_WINS, planText } from './plans.js';

const PLAN = planText(
  { name: 'Mixes', servers: 2, zxids: '0,0', 'server-rules': ['3.8,3.9', 'own.ts, 3.9'] },
  {
    name: 'Upgrades',
    servers: 2,
    cases: [
      { rules: '3.8.0', 'next-rules': '3.9.4' },
      { rules: '3.9.4', 'next-rules': 'own.ts' },
    ],
  },
);

function planBeside(rules) {
  const folder = join(scratch(), 'a, b');
  mkdirSync(folder);
  writeFileSync(join(folder, 'plan.json'), PLAN);
  writeFileSync(join(folder, 'own.ts'), rules);
  return folder;
}

test('a sweep of mixes and upgrades is cached by what its files hold, and drifts when one changes', async () => {
  const folder = planBeside(HIGHEST_ID_WINS);
  let reused = 0;
  const options = { workers: 1, cache: scratch(), onProgress: (progress) => (reused = progress.reused) };
  const before = await sweepPlan(join(folder, 'plan.json'), options);
  expect(before.jobs.map(({ result }) => result)).toEqual(Array(4).fill('passed'));
  expect(before.jobs[0].release).toMatch(/^3\.8\.\d+,3\.9\.\d+$/);
  expect(before.jobs[2]).toMatchObject({ release: '3.8.0', nextRelease: '3.9.4', orders: 2, safeOrders: 2 });

  writeFileSync(join(folder, 'own.ts'), LOWEST_ID_WINS);
  const after = await sweepPlan(join(folder, 'plan.json'), options);
  expect(reused).toBe(2);
  expect(driftOf(before, after).map(({ flags }) => flags)).toEqual([
    after.jobs[1].flags,
    after.jobs[3].flags,
  ]);

  const text = renderSweep(after);
  expect(text).toContain('Upgrades:  flecheck check --servers 2 --writes 0');
  expect(text).toMatch(/3\.8\.0 +3\.9\.4 +passed; no client wrote +2 of 2 +any\n/);
  expect(text).toMatch(/3\.9\.4 +own\.ts +FAILED: recovers +1 of 2 +2,1\n/);
  expect(text).toContain("flecheck check --server-rules 'own.ts, 3.9' --servers 2");

  const stalls = { ...before.jobs[2], result: 'failed', safeOrders: 0, safeOrder: undefined };
  expect(renderSweep({ ...before, jobs: [stalls] })).toContain('FAILED: no order can complete');
});

test('a task holds no path, and a worker takes it', async () => {
  const keysIn = async (folder) => {
    const { entries } = await preparePlan(join(folder, 'plan.json'), false, () => {});
    for (const { task } of entries)
      expect(taskSchema.safeParse(JSON.parse(JSON.stringify(task))).error).toBeUndefined();
    return entries.map(({ key }) => key);
  };
  expect(await keysIn(planBeside(LOWEST_ID_WINS))).toEqual(await keysIn(planBeside(LOWEST_ID_WINS)));
});
