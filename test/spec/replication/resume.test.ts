import { expect, test } from 'vitest';
import { runScenario } from '../../../src/features/scenario/run-scenario.js';

test('a server that was not following an established leader can join it', async () => {
  const text = `
    until replicated
    disk all zxid=1.1
    established 3 followers=2
    start 1
    settle
    expect settled`;
  expect((await runScenario({ name: 'story', text })).verdict).toBe('passed');
});
