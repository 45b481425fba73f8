import { expect, test } from 'vitest';
import { check } from '../../../src/features/check/check.js';
import { replay } from '../../../src/features/replay/replay.js';

const properties = ['leader-is-voter'];

test.each([
  ['start states that share searches', { properties }],
  ['the election alone, whose shared searches differ in zxids', { until: 'elected' }],
  ['a lost leader', { until: 'elected', leaderLost: 3 }],
  ['an observer', { until: 'elected', ensemble: { voters: [1, 2], observers: [3] } }],
  ['four voters', { servers: 4, until: 'elected', giveUps: 0 }],
  ['no reductions', { servers: 2, properties, reductions: 'none' }],
  ['tcp', { servers: 2, properties, network: 'tcp' }],
])('each leader has a run that replays and ends in its win: %s', async (_, job) => {
  const { leaderTraces, possibleLeaders, establishedLeaders = [] } = await check({ ...job, workers: 1 });
  expect(possibleLeaders.length).toBeGreaterThan(1);
  expect(leaderTraces.map(({ stage, server }) => [stage, server])).toEqual([
    ...possibleLeaders.map((id) => ['elected', id]),
    ...establishedLeaders.map((id) => ['established', id]),
  ]);
  for (const { stage, server, trace } of leaderTraces) {
    const { event, servers } = trace.steps.at(-1);
    expect(event.kind).toBe(stage === 'elected' ? 'decided' : 'established');
    expect(servers.find(({ id }) => id === server).state).toBe('LEADING');
    expect((await replay(trace)).replays).toBe(true);
  }
});
