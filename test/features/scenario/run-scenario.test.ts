import { describe, expect, test } from 'vitest';
import { begin } from '../../../spec/cluster/start.js';
import { TODAY } from '../../../spec/releases/rule-set.js';
import { parseScenario } from '../../../src/features/scenario/read/parse-scenario.js';
import { runScenario } from '../../../src/features/scenario/run-scenario.js';
import { ownRules, scenarioStart } from '../../../src/features/scenario/scenario-start.js';
import { source, story } from '../../support/story.js';

const run = (commands, options = {}) => runScenario(source(commands), options);

describe('expect', () => {
  const VOTING = 'disk 2 zxid=1.7; start all; deliver 2 -> 1; deliver 3 -> 1';
  const JOINING = 'established 3; give-up 1; deliver 1 -> 2; deliver 2 -> 1';
  const WRITTEN = 'established 3 epoch=2; write; settle';
  const LOST = 'start 2 3; settle; crash 3; wipe 2; start 1 2; settle';

  test.each([
    [VOTING, '1 LOOKING', '1 DOWN', '1 is LOOKING'],
    [VOTING, '1 vote=2', '1 vote=3', '1 has vote=2'],
    [VOTING, '1 vote-zxid=0x100000007 vote-epoch=1', '1 vote-zxid=0 vote-epoch=1', '1 has vote-zxid=1.7'],
    [VOTING, '1 tally=2:2,3:3', '1 tally=2:2', '1 has tally=2:2,3:3'],
    [VOTING, '2 tally=none', '1 tally=none', '1 has tally=2:2,3:3'],
    [VOTING, '1 epoch=0 accepted-epoch=1', '1 epoch=1 accepted-epoch=0', '1 has epoch=0 accepted-epoch=1'],
    [JOINING, '1 round=2 out-of-election=2:3', '1 round=1', '1 has round=2'],
    [WRITTEN, '1 zxid=2.1 writes=2.1 phase=serving', '1 writes=none', '1 has writes=2.1'],
    [WRITTEN, 'leader 3', 'leader 2', '3 leads'],
    [WRITTEN, 'leader 3 epoch=2', 'leader 3 epoch=1', '3 has epoch=2'],
    [WRITTEN, 'committed 2.1', 'committed none', 'the committed writes are 2.1'],
    [WRITTEN, 'settled', 'stuck', 'settle ended as settled'],
    ['start 1; settle', 'stuck', 'cycle', 'settle ended as stuck'],
    ['until elected; start all; settle', 'settled', 'stuck', 'settle ended as settled'],
    ['until elected; start all; settle', 'leader 3', 'leader none', '3 leads'],
    ['start 1', 'leader none', 'leader 1', 'no server leads'],
    ['start all; deliver all; finalize 3', 'leader none', 'leader 3', '3 is LEADING, but not established'],
    [
      LOST,
      'violated one-leader-per-epoch',
      'holds one-leader-per-epoch',
      'one-leader-per-epoch has been violated',
    ],
    [WRITTEN, 'holds leader-is-voter', 'violated leader-is-voter', 'no step so far violates leader-is-voter'],
    [WRITTEN, 'possible all-agree', 'possible two-leading', 'no step so far shows two-leading'],
  ])('after %s: "%s" passes, and "%s" fails', async (commands, right, wrong, failure) => {
    const result = await run(`${commands}; expect ${wrong}; expect ${right}`);
    expect(result.commands.slice(-2)).toMatchObject([{ passed: false, failure }, { passed: true }]);
    expect(result.verdict).toBe('failed');
  });

  test('two established leaders are not "the leader"', async () => {
    const { commands } = await run(`established 3; give-up 1 2; partition 3; deliver all; finalize all;
      report-epoch all; answer-epoch 1; ack-epoch 1; sync 1; store-epoch all; ack-new-leader 1; expect leader 2`);
    expect(commands.at(-1).failure).toBe('2 and 3 lead');
  });

  test('a property is judged on the steps so far', async () => {
    const { verdict } = await run(`start 2 3; settle; expect holds one-leader-per-epoch; crash 3; wipe 2;
      start 1 2; settle; expect violated one-leader-per-epoch`);
    expect(verdict).toBe('passed');
  });
});

describe('messages', () => {
  /** 1 has sent 3 a vote for itself, and then a vote for 2. */
  const SENT = 'start all; deliver 2 -> 1';
  const heard = (commands) =>
    story(`${SENT}; ${commands}`)
      .transitions.slice(4)
      .map(({ action }) => action.message.leader);

  test.each([
    ['deliver 1 -> 3; deliver 1 -> 3', [1, 2]],
    ['deliver 1 -> 3 vote=2; deliver 1 -> 3', [2, 1]],
    ['deliver 1 -> 3; repeat 1 -> 3; deliver 1 -> 3', [1, 1, 2]],
    ['deliver 1 -> 3; deliver 1 -> 3; repeat 1 -> 3; repeat 1 -> 3 vote=1', [1, 2, 2, 1]],
    ['deliver 1 -> 3 vote=1; deliver 1 -> 3 vote=1', [1, 1]],
    ['drop 1 -> 3; deliver 1 -> 3', [2]],
    ['drop 1 -> 3 vote=2; deliver 1 -> 3', [1]],
    ['drop all; deliver all', []],
    ['partition 1; heal; deliver 1 -> 3', [1]],
    ['inject 1 -> 3 LOOKING vote=7 zxid=1.1 epoch=1 round=4', [7]],
  ])('%s delivers the votes %j', (commands, votes) => expect(heard(commands)).toEqual(votes));

  test('the servers that a partition does not list are one side', () => {
    const { view } = story('servers 5; start all; partition 5 | 4; settle');
    expect([3, 4, 5].map((id) => view(id).state)).toEqual(['LEADING', 'LOOKING', 'LOOKING']);
  });
});

test.each(
  [
    [
      'start 1; start 1',
      'line 2: 1 cannot start here: it is LOOKING, and its steps are timeout, crash, wipe',
    ],
    ['down 1; start 1', 'it is listed as down'],
    ['finalize all', 'no server can finalize here'],
    ['start 1; resume 2 leader=3', 'servers resume once, before any step'],
    ['established 3; write; partition 1; log 1', 'it is FOLLOWING (serving) and cut off from 3'],
    ['start 1; deliver 2 -> 1', 'no message from 2 to 1 is in flight'],
    ['start all; deliver 2 -> 1 vote=3', 'the oldest there is LOOKING vote=2 zxid=0.0 epoch=0 round=1'],
    ['start all; deliver 2 -> 1; deliver 2 -> 1', 'no message from 2 to 1 is in flight'],
    ['start all; repeat 2 -> 1', 'no message from 2 to 1 has been delivered or lost yet'],
    ['start 1; deliver 1 -> 2', '2 is down'],
    ['inject 2 -> 1 LOOKING vote=2 zxid=0 epoch=0 round=1', '1 is down'],
    ['start all; partition 1; deliver 1 -> 2', 'the partition separates 1 from 2'],
    ['network fifo; start all; drop 1 -> 2', 'never loses or repeats'],
    [
      'network fifo; start all; deliver 2 -> 1; deliver 1 -> 3 vote=2',
      'older messages from 1 to 3 must go first',
    ],
    ['rules 3.4.3; disk 1 epoch=2; disk 2 epoch=1; start 1 2; deliver all', 'votes still cross after'],
    ['settle; start 1; expect settled', '"expect settled" must follow "settle"'],
    ['expect holds one-leader', 'unknown property "one-leader"'],
    ['expect holds two-leading', 'two-leading takes "possible"'],
    ['expect holds recovers', 'use "settle"'],
    [`start all;${'timeout all;'.repeat(3333)}`, 'line 3334: the limit is 10000 steps'],
    [`servers 9; start 1;${'timeout 1;'.repeat(5000)}`, 'the limit is 5000 steps'],
    [`established 3;${'write;'.repeat(101)}`, 'line 102: the limit is 100 writes'],
  ].map(([commands, message]) => ({ commands, message })),
)('refused: $message', async ({ commands, message }) => {
  await expect(run(commands)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});

test('a dead end after a failed expect is part of the failure', async () => {
  const { verdict, commands } = await run('start 1; expect 1 DOWN; start 1; start 2');
  expect([verdict, commands.length, commands[2].passed]).toEqual(['failed', 3, false]);
});

test('a story that ends in a cycle gives its trace a loop', async () => {
  const cycling = 'established 2 epoch=2 followers=1; disk 3 epoch=1 accepted-epoch=3; start 3; settle';
  const { trace } = await run(cycling);
  expect(trace.steps.slice(trace.loop).map(({ action }) => action)).toContain('give-up');
  expect(trace.loop).toBeGreaterThan(2);
  expect((await run(`${cycling}; crash 3`)).trace.loop).toBeUndefined();
});

describe('rules', () => {
  test("the user's take the place of the scenario's", async () => {
    expect((await run('rules 3.4; start 1')).trace.config.rules).toBe('3.4.14');
    expect((await run('rules 3.4; start 1', { rules: '3.8.0' })).trace.config.rules).toBe('3.8.0');
    expect((await run('rules custom; start 1', { rules: '3.8.0' })).verdict).toBe('passed');
  });

  test('a scenario can name a release or a reported bug, and nothing else', () => {
    expect(ownRules(parseScenario(source('rules 3.5.4'))).rules).toBe('3.5.4');
    expect(ownRules(parseScenario(source('rules ZOOKEEPER-1419-fixed'))).rules).toBe('zookeeper-1419-fixed');
    expect(() => ownRules(parseScenario(source('rules ZOOKEEPER-1')))).toThrow('story, line 1: ');
    expect(ownRules(parseScenario(source('servers 3'))).rules).toBeUndefined();
    for (const name of ['custom', 'fix.ts', './fix', '/tmp/my rules.js', '3.1'])
      expect(() => ownRules(parseScenario(source(`rules ${name}`)))).toThrow(/line 1: .*--rules/);
  });
});

describe('as the start of a search', () => {
  const FAILOVER = 'established 2; disk all zxid=1.3; crash 2; partition 1; settle; expect leader 1';

  test('its real steps lead to where it ends, whatever it expects', async () => {
    const { cluster, transitions } = begin(scenarioStart(source(FAILOVER), TODAY), TODAY);
    expect(transitions).toHaveLength((await run(FAILOVER)).trace.steps.length);
    expect(cluster.servers.map(({ view }) => view.state)).toEqual(['LOOKING', 'DOWN', 'LOOKING']);
  });

  test('it is played on the network and to the stage that the search uses', () => {
    const own = source('network fifo; start all; settle');
    const { conditions, prefix } = scenarioStart(own, TODAY, { until: 'elected', network: undefined });
    expect(conditions).toMatchObject({ network: 'fifo', until: 'elected' });
    expect(prefix.map(({ action }) => action)).not.toContain('report-epoch');
  });

  test.each([
    ['start 1; start 1', 'line 2: 1 cannot start'],
    ['start 1; inject 2 -> 1 LOOKING vote=2 zxid=0 epoch=0 round=1', 'line 2: a search cannot start after'],
  ])('%s is refused', (commands, message) => {
    expect(() => scenarioStart(source(commands), TODAY)).toThrow(message);
  });
});
