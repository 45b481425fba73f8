import { join } from 'node:path';
import { expect, test } from 'vitest';
import { TODAY } from '../../../spec/releases/rule-set.js';
import { readScenario } from '../../../src/features/scenario/read/parse-scenario.js';
import { runScenario } from '../../../src/features/scenario/run-scenario.js';
import { runText } from '../../../src/features/scenario/run-text.js';
import { scenarioStart } from '../../../src/features/scenario/scenario-start.js';
import { ROOT } from '../../support/cli.js';
import { source } from '../../support/story.js';

const run = (commands) => runScenario(source(`network tcp; ${commands}`));
const OPEN = 'start 1 2; connect 2 -> 1';

test.each([
  [OPEN, '1 -> 2 socket=open dialling=yes', '1 -> 3 socket=open', '1 -> 3 has socket=none'],
  [OPEN, '2 -> 1 queue=2 wire=none last=none', '2 -> 1 queue=none', '2 -> 1 has queue=2'],
  [`${OPEN}; deliver 2 -> 1`, '1 -> 1 wire=1,2', '1 -> 1 wire=2,1', '1 -> 1 has wire=1,2'],
  ['observers 4; start 4', '4 -> 1 queue=nobody', '4 -> 1 queue=none', '4 -> 1 has queue=nobody'],
  [
    `${OPEN}; transmit 2 -> 1; receive 2 -> 1; receive 1 -> 1`,
    '1 recvqueue=2:2,1:1',
    '1 recvqueue=1:1,2:2',
    '1 has recvqueue=2:2,1:1',
  ],
])('after %s, expect %s is met and %s is not', async (story, met, unmet, failure) => {
  const { commands } = await run(`${story}; expect ${met}; expect ${unmet}`);
  expect(commands.slice(-2)).toMatchObject([{ passed: true }, { passed: false, failure }]);
});

test('deliver takes a message the whole way, and deliver all fires no timer', async () => {
  const actions = async (commands) => (await run(commands)).trace.steps.map(({ action }) => action);
  expect((await actions(`${OPEN}; deliver 2 -> 1 vote=2`)).slice(3)).toEqual(['transmit', 'receive', 'poll']);
  const all = await actions('start all; deliver all; finalize 1 2 3');
  expect(new Set(all.slice(3, -3))).toEqual(new Set(['connect', 'transmit', 'receive', 'poll']));
});

test.each([
  ['start 1; connect 2 -> 1', '2 is down'],
  ['start 1; connect 1 -> 2; connect 1 -> 2', '1 is not dialling 2'],
  ['start 1; connect 1 -> 1', 'a server has no connection with itself'],
  ['start 1; connect 1 2', 'a link is named as FROM -> TO'],
  ['start 1 2; partition 1; connect 2 -> 1', 'the partition separates 2 from 1'],
  ['start 1 2; deliver 2 -> 1', '2 has no connection with 1'],
  ['established 3; transmit 1 -> 2', 'the send queue of 1 for 2 is empty'],
  [`${OPEN}; deliver 2 -> 1 vote=3`, 'the next message from 2 to 1 is LOOKING vote=2'],
  [`${OPEN}; hang 1 2; deliver 2 -> 1`, 'nothing is on the wire from 2 to 1: the connection is dead'],
  ['start 1; poll 1', 'the recvqueue of 1 is empty'],
  ['start 1; receive 1 -> 1; timeout 1', 'a message is waiting in its recvqueue'],
  ['start 1 2; break 1 2', '1 has no open connection with 2'],
  ['block 1 -> 2; block 1 -> 2', 'the link from 1 to 2 is blocked already'],
  ['established 3; lose-port 3', '3 has bound its quorum port already'],
  ['start 1; drop all', 'the tcp network has no drop'],
  ['start 1; inject 9 -> 1 LOOKING vote=9 zxid=0 epoch=0 round=1', 'the tcp network has no inject'],
  ['expect 1 -> 2', 'what to expect of the link is missing'],
  ['expect 1 -> 2 socket=oppen', 'the nearest is "open"'],
  ['next-servers 4', 'line 1: a change of membership is not modelled on tcp'],
])('%s: %s', async (commands, message) => {
  await expect(run(commands)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});

test.each(['wildcard-addresses', 'start 1; poll 1', 'expect 1 -> 2 socket=none', 'expect 1 recvqueue=none'])(
  '%s is refused on another network',
  (commands) => expect(runScenario(source(commands))).rejects.toThrow('this needs the line "network tcp"'),
);

test.each([
  ['network tcp; wildcard-addresses', { network: 'any' }, 'need --network tcp'],
  [
    'network tcp; start 1; connect 1 -> 2',
    { network: 'any' },
    'line 3: connect is a step of the tcp network',
  ],
  ['next-servers 4', { network: 'tcp' }, 'a network other than tcp'],
  ['next-servers 4', { until: 'elected' }, 'needs the handshake'],
])('a search from %s with %o is refused', (commands, overrides, message) => {
  expect(() => scenarioStart(source(commands), TODAY, overrides)).toThrow(message);
});

test('the queues are printed', async () => {
  expect(runText(await run(`${OPEN}; receive 1 -> 1`))).toContain(
    "1's links: 1→2 open, dialling, queue [votes 1]; 1→3 dialling, queue [votes 1]\n       1's recvqueue: 1 votes 1\n",
  );
});

test("today's rules call back the server that a wildcard address shut out", async () => {
  const story = await readScenario(join(ROOT, 'spec/scenarios/tcp-wildcard-address.scenario'));
  const { commands } = await runScenario(story, { rules: '3.9' });
  expect(commands.find(({ end }) => end).end).toBe('settled');
});
