import { spawnSync } from 'node:child_process';
import { totalmem } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { flecheck, ROOT } from '../support/cli.js';

const withOptions = (NODE_OPTIONS) => ({ env: { ...process.env, NODE_OPTIONS } });

test('a search that fills the heap gives a partial report, and one that fits gives its answer', () => {
  const small = withOptions('--max-old-space-size=32');
  const large = 'check --servers 5 --zxids 0,0,0,0,0 --crashes 1 --reductions none --json';
  const { status, stdout } = flecheck(large.split(' '), small);
  expect(status).toBe(3);
  expect(JSON.parse(stdout)).toMatchObject({ complete: false, stoppedBy: 'max-memory' });
  expect(flecheck(['check', '--zxids', '0,0,0', '--until', 'elected'], small).status).toBe(0);
});

/** Keeps small objects until the guard speaks, and prints how many MB the heap then holds. */
const FILL = `
  import { isHeapFull } from '${pathToFileURL(join(ROOT, 'dist/src/checker/limits/heap.js'))}';
  let kept;
  while (!isHeapFull()) for (let count = 0; count < 1000; count++) kept = { kept };
  console.log(process.memoryUsage().heapUsed / 2 ** 20);`;

const PERCENTAGE = '--max-old-space-size-percentage';
const memoryMb = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / 2 ** 20;

test.each([
  ['--max_old_space_size=64', ''],
  ['--max-old-space-size=64', '--max-old-space-size=4000'],
  ['--max-old-space-size=64 --max-semi-space-size=128', ''],
  ['--max-heap-size=112 --max-semi-space-size=16', ''],
  ['--max-heap-size=70', ''],
  ...(process.allowedNodeEnvironmentFlags.has(PERCENTAGE) ? [[`${PERCENTAGE}=${6400 / memoryMb}`, '']] : []),
])('an old generation of about 64 MB is used, and not overrun: %s %s', (flags, options) => {
  const args = [...flags.split(' '), '--input-type=module', '--eval', FILL];
  const { status, stdout } = spawnSync(process.execPath, args, withOptions(options));
  expect(status).toBe(0);
  expect(Number(stdout)).toBeGreaterThan(45);
});
