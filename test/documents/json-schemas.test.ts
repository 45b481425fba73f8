// docs/schemas is generated here. After a change to a validator: npx vitest run test/documents/json-schemas -u
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { diffSchema } from '../../src/documents/diff-schema.js';
import { eventSchema } from '../../src/documents/event-schema.js';
import { recipeReportSchema, recipeTraceSchema } from '../../src/documents/recipe-schema.js';
import { reportSchema } from '../../src/documents/report-schema.js';
import { traceSchema } from '../../src/documents/trace-schema.js';
import { bare, eventful } from '../render/stories.js';
import { ROOT } from '../support/cli.js';

const SCHEMAS = {
  trace: traceSchema,
  report: reportSchema,
  diff: diffSchema,
  'recipe-trace': recipeTraceSchema,
  'recipe-report': recipeReportSchema,
};
const step = traceSchema.shape.steps.element;
const PARTS = {
  trace: traceSchema,
  report: reportSchema,
  'recipe-trace': recipeTraceSchema,
  step,
  event: eventSchema,
  server: step.shape.servers.element,
  message: step.shape.message.unwrap(),
};
for (const [id, part] of Object.entries(PARTS)) z.globalRegistry.add(part, { id });

const fileOf = (name) => join(ROOT, `docs/schemas/${name}.schema.json`);

test.each(Object.keys(SCHEMAS))('the published schema of a %s is current', async (name) => {
  // As input, an object may have further fields, so a later release can add some.
  const { $schema, ...rest } = z.toJSONSchema(SCHEMAS[name], { io: 'input' });
  const schema = { $schema, title: `flecheck-${name}, version 1`, ...rest };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(fileOf(name));
});

test('the published schema takes real traces and new fields, and refuses a wrong value', async () => {
  const published = z.fromJSONSchema(JSON.parse(readFileSync(fileOf('trace'), 'utf8')));
  const trace = await eventful();
  for (const good of [trace, bare(trace), { ...trace, later: 1 }])
    expect(published.safeParse(good).error).toBeUndefined();
  trace.steps[3].servers[0].state = 'ASLEEP';
  expect(published.safeParse(trace).error.issues[0].path).toEqual(['steps', 3, 'servers', 0, 'state']);
});
