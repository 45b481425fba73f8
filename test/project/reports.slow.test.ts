import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CATALOGUE, nameOf } from '../../spec/bugs/bugs.js';
import { readTrace } from '../../src/documents/read-document.js';
import { replay } from '../../src/features/replay/replay.js';
import { flecheck, ROOT, scratch } from '../support/cli.js';

const TRACES = readdirSync(join(ROOT, 'reports/bugs'));

test('the spec gives the results in reports/', () => {
  const args = ['sweep', 'reports/plan.json', '--expect', 'reports/sweep.json', '--cache', scratch()];
  const { status, stdout, stderr } = flecheck(args);
  expect(status, `${stdout}${stderr}\nIf the change is meant, run: npm run reports`).toBe(0);
}, 600_000);

test('every bug and finding has a trace', () => {
  expect(TRACES.toSorted()).toEqual(CATALOGUE.map((entry) => `${nameOf(entry)}.trace.json`).sort());
});

test.each(TRACES)('%s still shows its bug', async (file) => {
  const trace = await readTrace(join(ROOT, 'reports/bugs', file));
  expect(await replay(trace)).toMatchObject({ failure: null, propertyChecked: true });
});
