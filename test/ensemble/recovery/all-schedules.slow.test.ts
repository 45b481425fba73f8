import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TODAY } from '../../../spec/releases/rule-set.js';
import { replayOnSpec } from '../../../src/ensemble/traces/replay.js';
import { check } from '../../../src/features/check/check.js';
import { defineRules } from '../../../src/features/rules/define-rules.js';
import { runScenario } from '../../../src/features/scenario/run-scenario.js';
import { traceToScenario } from '../../../src/features/scenario/trace-to-scenario.js';
import { planWith, reportFor } from '../../features/check/checking.js';
import { anyMutation, overridesOf } from '../../features/check/mutations.js';
import { seeded } from '../../support/seeded.js';

const EQUAL = ['1.1', '1.1', '1.1'];
const recovery = async (job, overrides = undefined) =>
  (await reportFor(await planWith({ properties: ['recovers'], schedules: 'all', ...job }, overrides)))
    .properties[0];

const takeTurnsToLead = (base) => ({
  totalOrderPredicate: (a, b) => a.zxid < b.zxid || (a.zxid === b.zxid && a.leader < b.leader),
  termPredicate: (tally, vote, quorum) => tally.size === 2 || base.termPredicate(tally, vote, quorum),
});
const echoesItself = (base) => ({
  replyWhenDecided: (vote, self) =>
    vote.from === self.id ? { ...self.currentVote, state: 'LOOKING' } : base.replyWhenDecided(vote, self),
});

test.each([
  ['another order of turns', { rules: '3.5.10', leaderLost: 3, zxids: EQUAL }, takeTurnsToLead],
  ['old mail', { rules: '3.9', servers: 2, zxids: [0, 0], giveUps: 1 }, echoesItself],
])('a livelock that needs %s is found only under every schedule', async (_, job, overrides) => {
  expect((await recovery({ ...job, schedules: 'fixed' }, overrides)).verdict).toBe('holds');
  expect((await recovery(job)).verdict).toBe('holds');
  const { verdict, trace } = await recovery(job, overrides);
  expect([verdict, trace.calmChosen]).toEqual(['violated', true]);

  const rules = defineRules(job.rules, overrides);
  expect((await runScenario({ name: 'livelock', text: traceToScenario(trace) }, { rules })).verdict).toBe(
    'passed',
  );
  expect(replayOnSpec(trace, TODAY).failure).not.toBeNull();
  // Part of a cycle is no cycle.
  const own = (await planWith(job, overrides)).ruleSet;
  if (trace.loop < trace.steps.length - 1)
    expect(replayOnSpec({ ...trace, loop: trace.loop + 1 }, own).failure).toMatchObject({ step: null });
});

test('a run that lasts only because one timer never fires is no livelock', async () => {
  // While 3 goes on leading nobody, its answers can end every finalize wait of 1, in ever higher rounds.
  const text = `servers 3
    start all
    deliver 3 -> 1
    deliver 1 -> 3
    deliver 1 -> 3
    deliver 3 -> 3
    finalize 3`;
  expect((await recovery({ from: { name: 'lonely', text }, giveUps: 0 })).verdict).toBe('holds');
});

test('the known cycle is told from others', async () => {
  const { causes, causesComplete } = await recovery({ zxids: EQUAL, acceptedEpochs: [1, 1, 3] });
  expect([causes.map(({ bugs }) => bugs), causesComplete]).toEqual([[['ZOOKEEPER-4040']], true]);
});

test('no reduction changes the verdict, and what a fixed schedule fails is failed', async () => {
  const jobs = fc.constantFrom(
    { servers: 2, zxids: [0, 0] },
    { leaderLost: 3, zxids: EQUAL },
    { servers: 2, zxids: [1, 0], giveUps: 1 },
  );
  const verdicts = new Set();
  await fc.assert(
    fc.asyncProperty(jobs, anyMutation, async (job, mutation) => {
      const verdictWith = async (flags) => {
        const plan = await planWith(
          { properties: ['recovers'], schedules: 'all', ...job, ...flags },
          overridesOf([mutation]),
        );
        // Otherwise the schedule by id would go first, and find most failures for it.
        const onlySchedule = flags.schedules === 'fixed' ? 'id' : 'all';
        return (await reportFor({ ...plan, onlySchedule })).properties[0].verdict;
      };
      const plain = await verdictWith({ without: ['calm-skip', 'tallies', 'dead-data', 'fold'] });
      expect(await verdictWith({})).toBe(plain);
      if (plain === 'holds') expect(await verdictWith({ schedules: 'fixed' })).toBe('holds');
      verdicts.add(plain);
    }),
    seeded(16),
  );
  expect([...verdicts]).toEqual(expect.arrayContaining(['holds', 'violated']));
});

test.each([
  ['holds', { servers: 2, zxids: [1, 0], giveUps: 1 }],
  ['holds', { leaderLost: 3, zxids: EQUAL, acceptedEpochs: [1, 6, 1] }],
  ['violated', { rules: '3.5.10', leaderLost: 3, zxids: EQUAL }, takeTurnsToLead],
])(
  'recovers %s whether or not wide gaps are merged, and a pass that merges them says so',
  async (verdict, job, overrides = undefined) => {
    for (const without of [[], ['calm-gaps']]) {
      const flags = { properties: ['recovers'], schedules: 'all', without, ...job };
      const { properties, notes } = await reportFor(await planWith(flags, overrides));
      expect(properties[0].verdict).toBe(verdict);
      expect(notes.some((note) => note.includes('calm-gaps'))).toBe(
        verdict === 'holds' && without.length === 0,
      );
    }
  },
);

test.each([{ network: 'tcp' }, { until: 'replicated' }, { nextServers: 4 }, { schedules: 'some' }])(
  '%j is refused',
  async (job) => {
    await expect(check({ schedules: 'all', ...job })).rejects.toThrow(/^--schedules /);
  },
);
