import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { traceSchema } from '../../src/documents/trace-schema.js';
import { replay } from '../../src/features/replay/replay.js';
import { readScenario } from '../../src/features/scenario/read/parse-scenario.js';
import { runScenario } from '../../src/features/scenario/run-scenario.js';
import { ROOT } from '../support/cli.js';

const FOLDER = join(ROOT, 'spec/scenarios');

test.each(readdirSync(FOLDER))('%s passes, and its trace replays', async (file) => {
  const { verdict, commands, trace } = await runScenario(await readScenario(join(FOLDER, file)));
  expect(commands.filter(({ passed }) => passed === false)).toEqual([]);
  expect(commands.filter(({ passed }) => passed).length).toBeGreaterThan(1);
  expect(verdict).toBe('passed');
  const stored = traceSchema.parse(JSON.parse(JSON.stringify(trace)));
  expect((await replay(stored)).failure).toBeNull();
});
