import { expect, test } from 'vitest';
import { TODAY } from '../../../spec/releases/rule-set.js';
import { startStates } from '../../../src/ensemble/job/start-states.js';
import { check } from '../../../src/features/check/check.js';
import { replay } from '../../../src/features/replay/replay.js';
import { runScenario } from '../../../src/features/scenario/run-scenario.js';
import { runText } from '../../../src/features/scenario/run-text.js';
import { scenarioStart } from '../../../src/features/scenario/scenario-start.js';
import { traceToScenario } from '../../../src/features/scenario/trace-to-scenario.js';
import { source } from '../../support/story.js';

const run = (commands, options = {}) => runScenario(source(commands), options);
const GROWING = 'next-servers 4; established 3';
const ROLLING = 'next-servers 5; rolling; established 3';

test.each([
  ['next-servers 4', { nextServers: 4 }],
  ['next-servers 4; joiners alone', { nextServers: 4, joiners: 'alone' }],
  ['next-servers 4; rolling; order 4 1 2 3', { nextServers: 4, rolling: true, order: [4, 1, 2, 3] }],
  ['next-observers 4', { nextEnsemble: { voters: [1, 2, 3], observers: [4] } }],
])('%s starts where check does', (commands, job) => {
  const start = scenarioStart(source(`${commands}; established 2; disk all zxid=1.2`), TODAY);
  expect([start]).toEqual([...startStates({ ...job, leader: 2 })]);
});

test('settle never asks for the reconfig', async () => {
  const { trace } = await run(`${GROWING}; start 4; settle`);
  expect(trace.steps.map(({ action }) => action)).not.toContain('reconfig');
});

test.each([
  ['3 voters=3,2,1 config=1.0', '3 voters=1,2,3,4', '3 has voters=1,2,3'],
  ['3 pending=1.1 pending-observers=none', '3 pending=none', '3 has pending=1.1'],
  ['1 pending-voters=none', '1 config=1.1', '1 has config=1.0'],
  ['holds no-split-brain', 'possible all-agree', 'no step so far shows all-agree'],
])('with a reconfig proposed, expect %s is met and %s is not', async (met, unmet, failure) => {
  const { commands } = await run(`${GROWING}; reconfig; expect ${met}; expect ${unmet}`);
  expect(commands.slice(-2)).toMatchObject([{ passed: true }, { passed: false, failure }]);
});

test.each([
  ['rolling', 'line 1: this needs a change of membership'],
  ['established 3; reconfig', 'line 2: this needs a change of membership'],
  ['expect 1 voters=1,2,3', 'this needs a change of membership'],
  ['start 1; inject 2 -> 1 LOOKING vote=2 zxid=0 epoch=0 round=1 config=1.0 voters=1', 'needs a change'],
  [`${GROWING}; inject 2 -> 1 LOOKING vote=2 zxid=0 epoch=0 round=1 config=1.1`, 'config= and voters='],
  ['next-servers 3', 'the next ensemble is the same as the first'],
  ['next-servers 4; next-voters 1 2', '"next-voters" takes the place of "next-servers"'],
  ['next-observers 3', 'server 3 is listed twice'],
  ['next-servers 4; next-group 1: 1 2 3', 'voter 4 is in no group'],
  ['servers 11; next-voters 12', 'the two ensembles together pass the limit'],
  ['servers 2; oracle; next-servers 3', 'line 2: an oracle cannot go with'],
  ['next-servers 4; until elected', 'line 2: a change of membership needs the handshake'],
  ['next-servers 4; order 1 2 3 4', '"order" needs "rolling"'],
  ['next-servers 4; rolling; order 4 1', '"order" takes each of the servers once (1, 2, 3, 4)'],
  ['next-servers 4; rolling; joiners alone', 'a new server starts with the next file'],
  ['next-servers 4; established 4', 'there is no server 4; the servers are 1, 2, 3'],
  [`${GROWING}; rules 3.4`, '3.4.14 has no reconfig'],
  [`${GROWING}; restart 1`, 'this needs the line "rolling"'],
  [`${ROLLING}; reconfig`, 'a rolling restart has no reconfig'],
  ['servers 1; next-servers 3; established 1; reconfig', 'with a quorum of the next voters behind it'],
  [
    'servers 5; next-servers 4; rolling; established 3; restart 1; restart 2',
    '2 cannot restart here: the operator first waits',
  ],
  [`${ROLLING}; restart 1; settle; restart 1`, 'it has the next file already'],
  [`order 5 4 3 2 1; ${ROLLING}; restart 1`, 'the order is 5, 4, 3, 2, 1'],
])('%s: %s', async (commands, message) => {
  await expect(run(commands)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});

test('a made-up message can carry a configuration, and survives the trip through a trace', async () => {
  const made = 'inject 9 -> 4 LOOKING vote=9 zxid=0 epoch=0 round=1 config=7.0 voters=9,1 observers=4';
  const { verdict, trace } = await run(`${GROWING}; start 4; ${made}; expect 4 voters=1,9 observers=4`);
  expect(verdict).toBe('passed');
  expect((await runScenario({ name: 'again', text: traceToScenario(trace) })).trace).toEqual(trace);
});

test('replay refuses a reconfig under a release that has none', async () => {
  const { trace } = await run(`${GROWING}; reconfig`);
  expect(await replay(trace)).toMatchObject({ replays: true });
  await expect(replay(trace, { rules: '3.4' })).rejects.toThrow('3.4.14 has no reconfig');
});

test('the table has the configurations', async () => {
  expect(runText(await run(`${GROWING}; reconfig`))).toMatch(
    /3 +LEADING .* {2}\{1, 2, 3\} v1\.0, pending \{1, 2, 3, 4\} v1\.1 /,
  );
});

test.each([
  { servers: 1, nextServers: 3, rolling: true },
  { servers: 1, nextServers: 2 },
])('each trace that check finds for %o becomes a scenario that takes its steps', async (job) => {
  const traces = (await check({ ...job, workers: 1 })).properties.flatMap(({ trace }) => trace ?? []);
  expect(traces).not.toEqual([]);
  for (const trace of traces) {
    const again = await runScenario({ name: 'again', text: traceToScenario(trace) });
    expect([again.verdict, again.trace.steps]).toEqual(['passed', trace.steps]);
    expect(again.commands.at(-1).command).toContain(trace.property);
  }
});
