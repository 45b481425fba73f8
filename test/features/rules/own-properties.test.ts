import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check, replay, runScenario, traceToScenario } from '../../../src/index.js';
import { scratch } from '../../support/cli.js';

/** A rules file whose property of this name is shown by any decision. */
function rulesWith(name) {
  const source = `import { defineRules } from 'flecheck';
    export default defineRules('3.9', () => ({
      properties: [{ name: '${name}', kind: 'sometimes', when: ({ event }) => event.kind === 'decided', test: () => true }],
    }));`;
  return join(scratch({ 'mine.ts': source }), 'mine.ts');
}

test.each([
  ['no-split-brain', { servers: 1, nextServers: 2 }],
  ['refuses-to-boot', { servers: 2, zxids: [0, 0] }],
])("a rules file's own %s replaces the built-in one", async (name, job) => {
  const rules = rulesWith(name);
  const { properties } = await check({ ...job, rules, properties: [name], workers: 1 });
  expect(properties).toMatchObject([{ name, kind: 'sometimes', verdict: 'possible' }]);

  const [{ trace }] = properties;
  expect(await replay(trace, { rules })).toMatchObject({ replays: true, propertyChecked: true });
  expect(await replay(trace, { rules: '3.9' })).toMatchObject({ replays: true, propertyChecked: false });
  const text = traceToScenario(trace);
  expect(text).toContain(`expect possible ${name}`);
  expect((await runScenario({ name: 'story', text }, { rules })).verdict).toBe('passed');
});
