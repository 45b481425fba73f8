import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diff } from '../../../src/features/diff/diff.js';
import { renderDiff } from '../../../src/features/diff/text/diff-text.js';
import { scratch } from '../../support/cli.js';

const QUIET = { giveUps: 0, workers: 1, exactBounds: true };

test('on tcp it shows the call back that the fix of ZOOKEEPER-2164 changed', async () => {
  const job = {
    servers: 2,
    zxids: [0, 0],
    network: 'tcp',
    wildcardAddresses: true,
    properties: ['recovers'],
  };
  const result = await diff('3.5.7', '3.5.8', { ...job, ...QUIET, crashes: 1 });
  expect(result).toMatchObject({ same: false, verdicts: [{ name: 'recovers', left: 'violated' }] });
  expect(result.trace.steps.at(-1).event.result).toBe('call-back-looped');
});

test.each([
  { servers: 2, zxids: [0, 0], network: 'tcp', until: 'elected' },
  { servers: 1, nextServers: 2 },
])('with %o it does not call different rules the same', async (job) => {
  const result = await diff('3.5.7', '3.5.8', { ...job, ...QUIET });
  expect(result).toMatchObject({ same: null, unreachedRules: [], undecided: 'steps-not-compared' });
  expect(renderDiff(result)).toMatch(/NO ANSWER: .* not\s+every\s+step\s+is\s+compared\.\n$/s);
  expect(result.notes.join()).toContain('does not compare every step');
});

test('an outcome that one side leaves open on tcp has not vanished', async () => {
  const folder = scratch({
    'queues.ts': `import { defineRules } from 'flecheck';
      export default defineRules('3.9', () => ({ sendCapacity: () => 100, repeatsLastMessage: () => true }));`,
  });
  const job = { servers: 2, zxids: [0, 0], network: 'tcp', until: 'elected', outcomes: true };
  const result = await diff('3.9', join(folder, 'queues.ts'), { ...job, ...QUIET, giveUps: 2 });
  expect(result.left.outcomes.filter((one) => result.right.unconfirmed.outcomes.includes(one))).not.toEqual(
    [],
  );
  expect(result).toMatchObject({ onlyLeft: [], onlyRight: [] });
});
