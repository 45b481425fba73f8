import fc from 'fast-check';
import { expect, test } from 'vitest';
import { settle, startOfCalm } from '../../../spec/calm/settle.js';
import { begin } from '../../../spec/cluster/start.js';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import { TODAY } from '../../../spec/releases/rule-set.js';
import { traceSchema } from '../../../src/documents/trace-schema.js';
import { recordTrace } from '../../../src/ensemble/traces/record.js';
import { check } from '../../../src/features/check/check.js';
import { runScenario } from '../../../src/features/scenario/run-scenario.js';
import { scenarioStart } from '../../../src/features/scenario/scenario-start.js';
import { traceToScenario } from '../../../src/features/scenario/trace-to-scenario.js';
import { dice, randomWalk } from '../../support/random-walk.js';
import { source } from '../../support/story.js';

const run = (text, options = {}) => runScenario({ name: 'story', text }, options);
const traceOf = async (commands) => (await runScenario(source(commands))).trace;
const TWO_LEADING = 'start all; partition 3; deliver all; finalize 2; heal; deliver all; finalize 3';

const STARTS = [
  'servers 3',
  'network fifo; disk 1 zxid=1.5; disk 2 zxid=1.2 epoch=2; disk 3 zxid=-1; committed 1.1',
  'until elected; servers 4; down 2',
  'voters 0 5 9007199254740991; observers 7; group 3: 0 5 7; group 1: 9007199254740991; weight 5 0; weight 7 -1',
  'observers 4 5; established 2 epoch=3; disk all zxid=3.4294967293',
  'established 3; down 3; disk 1 zxid=1.1; disk 3 zxid=1.2',
  'servers 2; oracle',
  'servers 2; oracle any; established 2; crash 1; grant 2; drop-follower',
  'servers 2; oracle; until elected; start all; settle',
  'rules 3.3.6',
  'rules 3.5.4; observers 4',
  'rules 3.8.0; disk 1 zxid=1.1; disk 2 3 zxid=1.2',
  'next-voters 1 2 4; established 3; disk all zxid=1.1',
  'next-voters 1 2; next-observers 3; joiners alone; established 3; network fifo',
  'next-servers 4; next-group 1: 1 2; next-group 2: 3 4; next-weight 4 0',
  'servers 2; next-voters 2 3; rolling; order 3 2 1; established 2',
  'until replicated; disk 1 zxid=1.1; disk 2 3 zxid=1.2',
  'until replicated; rules 3.8.0; established 3; disk all zxid=1.1; write; read-packet 1 2; crash 3; give-up 1 2',
  'network tcp; observers 4',
  'network tcp; wildcard-addresses; rules 3.5.6; established 3',
];
const odds = { stale: 0.1, break: 0.02, hang: 0.01, block: 0.01, 'lose-port': 0.01 };

test('any walk of the spec becomes a scenario that passes, and gives the same trace', async () => {
  const taken = new Set();
  for (const commands of STARTS) {
    const ruleSet = releaseRuleSet(/rules ([\d.]+)/.exec(commands)?.[1] ?? TODAY.name);
    const start = scenarioStart(source(commands), ruleSet);
    const begun = begin(start, ruleSet);
    for (const throws of fc.sample(dice(150), { seed: 1, numRuns: 6 })) {
      const walk = randomWalk(start, ruleSet, throws, { from: begun.cluster, odds });
      const transitions = [...begun.transitions, ...walk.transitions];
      const trace = recordTrace({ property: null }, { start, ruleSet, transitions });
      const again = await run(traceToScenario(trace));
      expect(again.verdict).toBe('passed');
      expect(JSON.stringify(again.trace)).toBe(JSON.stringify(trace));
      for (const { action, mode } of trace.steps) taken.add(action).add(mode);
    }
  }
  const actions = traceSchema.shape.steps.element.shape.action.options;
  expect([...actions, 'diff', 'trunc', 'snap'].filter((action) => !taken.has(action))).toEqual([]);
});

test.each([
  ['a cold start', { zxids: [0, 0, 0] }],
  ['a lost leader', { zxids: [0, 0, 0], leaderLost: 3 }],
  ['the end of a story', { from: source('established 3; write; log 3; crash 3; give-up 1 2') }],
  ['a cycle', { rules: '3.4.3', zxids: [0, 0, 0], epochs: [2, 1, 1], down: [3], properties: ['recovers'] }],
])('each trace that check finds from %s becomes a scenario that takes its steps', async (_, job) => {
  const traces = (await check({ ...job, workers: 1 })).properties.flatMap(({ trace }) => trace ?? []);
  expect(traces).not.toEqual([]);
  for (const trace of traces) {
    const again = await run(traceToScenario(trace));
    expect([again.verdict, again.trace.steps]).toEqual(['passed', trace.steps]);
  }
});

test('it expects the property, so that an edit which avoids it fails', async () => {
  const text = traceToScenario({ ...(await traceOf(TWO_LEADING)), property: 'two-leading' });
  expect((await run(text)).verdict).toBe('passed');
  const { commands } = await run(text.replace(/^finalize 3.*$/m, ''));
  expect(commands.at(-1)).toMatchObject({ command: 'expect possible two-leading', passed: false });
});

test.each([
  ['cycle', 'rules 3.4.3; disk 1 epoch=2; disk 2 epoch=1; start 1 2', '3.4.3'],
  ['stuck', 'disk 1 zxid=-1; start 1 2', '3.9'],
])(
  'a failure to recover that ends as %s is left to settle, which other rules then pass',
  async (end, commands, release) => {
    const ruleSet = releaseRuleSet(release);
    const start = scenarioStart(source(commands), ruleSet);
    const { setup, cluster, transitions } = begin(start, ruleSet);
    const calm = settle(startOfCalm(cluster, setup), setup);
    const calmFrom = transitions.length;
    const heading = {
      property: 'recovers',
      calmFrom,
      ...(end === 'cycle' && { loop: calmFrom + calm.loop }),
    };
    const trace = recordTrace(heading, {
      start,
      ruleSet,
      transitions: [...transitions, ...calm.transitions],
    });

    const text = traceToScenario(trace);
    expect(text).toMatch(new RegExp(`\ndrop all\nsettle\nexpect ${end}\n$`));
    const again = await run(text);
    expect([again.verdict, again.trace.steps, again.trace.loop]).toEqual(['passed', trace.steps, trace.loop]);
    expect((await run(text, { rules: '3.5.10' })).commands.at(-1).failure).toBe('settle ended as settled');
  },
);

test.each(['any', 'fifo', 'tcp'])(
  'on %s, settle takes the very steps that recovers does',
  async (network) => {
    const start = scenarioStart(source(`network ${network}`), TODAY);
    for (const throws of fc.sample(dice(30), { seed: 1, numRuns: 10 })) {
      const { setup, cluster, transitions } = randomWalk(start, TODAY, throws);
      const calm = settle(startOfCalm(cluster, setup), setup);
      const trace = recordTrace(
        { property: 'recovers', calmFrom: transitions.length },
        { start, ruleSet: TODAY, transitions: [...transitions, ...calm.transitions] },
      );
      expect((await run(traceToScenario(trace))).trace.steps).toEqual(trace.steps);
    }
  },
);

test('a trace with only the fields that the format requires is enough', async () => {
  const { steps } = await traceOf(`until elected; ${TWO_LEADING}`);
  const bare = traceSchema.parse({
    format: 'flecheck-trace',
    version: 1,
    property: 'two-leading',
    config: { voters: [1, 2, 3], observers: [], rules: '3.9.5', network: 'any', disks: [] },
    steps: steps.map(({ action, server, message, servers }) => ({
      ...{ action, server, message },
      servers: servers.map(({ id, state, round, leader }) => ({ id, state, round, leader })),
    })),
  });
  expect((await run(traceToScenario(bare))).verdict).toBe('passed');
});

test("a trace of a reported bug names that bug's rules", async () => {
  const trace = await traceOf('rules zookeeper-975; start all; settle');
  expect(traceToScenario(trace)).toContain('\nrules ZOOKEEPER-975\n');
  expect((await run(traceToScenario(trace))).trace).toEqual(trace);
});

test('a message that no server sent stays marked', async () => {
  const trace = await traceOf('start 1; inject 9 -> 1 LOOKING vote=none zxid=none epoch=none round=1');
  expect(trace.steps[1]).toMatchObject({ stray: true, message: { from: 9, leader: null } });
  expect((await run(traceToScenario(trace))).trace).toEqual(trace);
});

test('a trace of a rules file asks for --rules, and its text stays in comments', async () => {
  const plain = await traceOf('start 1');
  const text = 'x\ncrash 1\rcrash 1\u001b[2J';
  const scenario = traceToScenario({
    ...plain,
    ...{ property: text, kind: 'always', claim: text, diagnosis: text },
    config: { ...plain.config, rules: `${text}.ts` },
    steps: plain.steps.map((step) => ({ ...step, reason: text })),
  });
  expect(scenario).not.toContain('\u001b');
  await expect(run(scenario)).rejects.toThrow('pass it with --rules');
  expect((await run(scenario, { rules: '3.9' })).trace).toEqual(plain);
});
