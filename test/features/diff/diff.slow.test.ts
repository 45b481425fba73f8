import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import { diffSchema } from '../../../src/documents/diff-schema.js';
import { decodeAction, decodeStart } from '../../../src/documents/encode.js';
import { replayOnSpec } from '../../../src/ensemble/traces/replay.js';
import { describeNetworkDemands } from '../../../src/ensemble/wording/network-demands.js';
import { changedRules } from '../../../src/features/diff/changed-rules.js';
import { diff } from '../../../src/features/diff/diff.js';
import { divergenceOn } from '../../../src/features/diff/divergence.js';
import { findsChange } from '../../../src/features/diff/text/diff-text.js';
import { loadRules } from '../../../src/features/rules/load-rules.js';
import { ROOT } from '../../support/cli.js';
import { BY_ID, REFACTORING, rulesFile } from './rules-files.js';

/** Threads need the built package. */
const ONE_START = { zxids: [0, 0, 0], workers: 1 };
const ELECTION = { ...ONE_START, until: 'elected' };
const CALM = { ...ELECTION, giveUps: 0 };
const UNDO_1514 =
  'checkLeader: (tally, vote, self) => vote.leader === self.id || base.checkLeader(tally, vote, self)';

const example = (issue) => join(ROOT, `docs/examples/zookeeper-${issue}.ts`);

/** The result fits its schema, and each of its two runs replays on its own rules. */
async function diffed(left, right, job, options = undefined) {
  const result = await diff(left, right, { exactBounds: true, ...job }, options);
  expect(diffSchema.safeParse(result).error).toBeUndefined();
  for (const [rules, trace] of [
    [left, result.trace],
    [right, result.rightTrace],
  ])
    if (trace) expect(replayOnSpec(trace, (await loadRules(rules)).ruleSet).failure).toBeNull();
  return result;
}

describe('differences', () => {
  test('3.5.4 loses the round when it decides', async () => {
    const result = await diffed('3.5.4', '3.5.8', CALM);
    expect(result).toMatchObject({ same: false, complete: true, decisiveRules: ['decidedVote'] });
    expect(result.differences).toEqual([{ server: 1, field: 'currentVote.round', left: '-1', right: '1' }]);
    expect(result.trace.steps.at(-1).action).toBe('finalize');
    expect(describeNetworkDemands(result.trace)).toBe('nothing but delay');
  });

  test('3537 changes a step, and no verdict or outcome', async () => {
    const result = await diffed('3.5.10', example(3537), CALM);
    expect(result).toMatchObject({ same: false, verdicts: [], onlyLeft: [], onlyRight: [] });
    expect(result.decisiveRules).toContain('recvsetEntry');
  });

  test('undoing 1514 shows only after a give-up, which is the default', async () => {
    const file = rulesFile(UNDO_1514);
    const calm = await diffed('3.9', file, CALM);
    expect(calm).toMatchObject({ same: true, trace: null, notes: [expect.stringContaining('--give-ups 1')] });
    const { same, trace, decisiveRules } = await diffed('3.9', file, ELECTION);
    expect({ same, decisiveRules }).toEqual({ same: false, decisiveRules: ['checkLeader'] });
    expect(trace.steps.filter(({ action }) => action === 'give-up')).toHaveLength(1);
  });

  test('a vote order by id changes a verdict and the outcomes, and shows at the first delivery', async () => {
    const result = await diffed('3.9', rulesFile(BY_ID), { ...CALM, zxids: 'all' });
    expect(result.verdicts).toContainEqual({ name: 'elected-has-history', left: 'holds', right: 'violated' });
    expect([result.onlyLeft.length, result.onlyRight.length]).toEqual([121 - 38, 0]);
    expect(result.trace.steps.map(({ action }) => action)).toEqual(['start', 'start', 'start', 'deliver']);
    expect(result.left.outcomes).toBeUndefined();
  });

  test('swapping the sides swaps the result', async () => {
    const file = rulesFile(
      'termPredicate: (tally, vote, quorum) => base.termPredicate(tally, vote, quorum) || tally.size === 3',
    );
    const [there, back] = [await diffed('3.9', file, CALM), await diffed(file, '3.9', CALM)];
    expect(there.onlyRight).toHaveLength(44 - 38);
    expect([back.onlyLeft, back.trace, back.rightTrace]).toEqual([
      there.onlyRight,
      there.rightTrace,
      there.trace,
    ]);
  });

  test.each([
    [
      'initialVote',
      'initialVote: (self, quorum) => ({ ...base.initialVote(self, quorum), peerEpoch: 7 })',
      {},
    ],
    ['boot', 'boot: () => null', {}],
    [
      'updateElectionVote',
      'updateElectionVote: (vote) => vote',
      { leaderLost: 3, zxids: ['1.1', '1.1', '1.1'] },
    ],
  ])('a change of %s shows in the very first step', async (rule, code, job) => {
    const { trace, decisiveRules } = await diffed('3.9', rulesFile(code), { ...CALM, ...job });
    expect([trace.steps.length, decisiveRules]).toEqual([1, [rule]]);
  });

  test('a scenario is compared on its way to the start state', async () => {
    const from = { name: 'story', text: 'servers 3\nstart 1\nstart 2\nsettle\n' };
    const { trace } = await diffed('3.5.4', '3.5.8', { from, giveUps: 0, until: 'elected', workers: 1 });
    expect(trace.searchFrom).toBe(trace.steps.length);
    expect(trace.steps.at(-1).action).toBe('finalize');
  });

  test('a schedule that ordered links cannot give has no step to spare', async () => {
    // On an ordered link, a server's vote comes before its word that it leads.
    const file = rulesFile(`joinsInRound: (recvset, settled, vote, self, quorum) =>
      base.joinsInRound(recvset, settled, vote, self, quorum) ||
      (vote.state === 'LEADING' && vote.leader > self.proposal.leader)`);
    const { trace } = await diffed('3.9', file, CALM);
    const ruleSets = [releaseRuleSet('3.9'), (await loadRules(file)).ruleSet];
    const actions = trace.steps.map(decodeAction);
    const parts = (steps) => divergenceOn(decodeStart(trace), steps, ruleSets) !== null;
    expect(describeNetworkDemands(trace)).not.toBe('nothing but delay');
    expect(parts(actions)).toBe(true);
    for (let at = trace.searchFrom; at < actions.length; at++)
      expect(parts(actions.toSpliced(at, 1))).toBe(false);
  });

  test('a verdict that only the calm schedule changes is a difference, with its schedule', async () => {
    const file = rulesFile(
      'replyWhileLooking: (vote, self) => (self.round > 1 ? null : base.replyWhileLooking(vote, self)), proposalInHigherRound: () => ({ leader: 9, zxid: 0n, peerEpoch: 0 })',
    );
    const result = await diffed('3.9', file, { ...ONE_START, giveUps: 0 });
    expect(result.verdicts).toEqual([{ name: 'recovers', left: 'holds', right: 'violated' }]);
    expect(result).toMatchObject({
      same: false,
      unreachedRules: [],
      notes: [expect.stringContaining('not minimal')],
    });
  });
});

describe('the same', () => {
  test.each([
    ['the election with a give-up', ELECTION],
    ['every start state', { ...CALM, zxids: 'all' }],
    ['the handshake', { ...ONE_START, giveUps: 0 }],
    ['the handshake with a give-up', { ...ONE_START, down: [1] }],
    ['real tallies', { ...CALM, reductions: 'generic' }],
    ['fifo', { ...ELECTION, down: [1], network: 'fifo' }],
    ['four servers', { ...CALM, servers: 4, zxids: [0, 0, 0, 0] }],
  ])('a refactoring is the same on %s', async (_, job) => {
    expect(await diffed('3.9', rulesFile(REFACTORING), job)).toMatchObject({
      ...{ same: true, complete: true, changedRules: ['termPredicate'], unreachedRules: [] },
      ...{ verdicts: [], onlyLeft: [], onlyRight: [], trace: null },
    });
  });

  test('a real patch gives the release that has it', async () => {
    expect((await diffed(example(1818), '3.5.7', { ...ELECTION, down: [1] })).same).toBe(true);
  });

  test('a change on a tally that can be guessed but not reached is none', async () => {
    // Server 1 proposes 2 only after it has counted a vote from 2.
    const impossible = 'self.id === 1 && vote.leader === 2 && !tally.has(2)';
    for (const does of ['true', 'tally.no.such']) {
      const file = rulesFile(`decidesAtOnce: (tally, vote, self) => ${impossible} && ${does}`);
      expect((await diffed('3.9', file, CALM)).same).toBe(true);
    }
  });

  test('a property that one side adds is a change only if it fails', async () => {
    const adding = (holds) =>
      rulesFile(`properties: [{ name: 'mine', kind: 'always', claim: 'Mine', test: () => ${holds} }]`);
    const passing = await diffed('3.9', adding(true), { ...CALM, properties: ['mine'] });
    expect(passing).toMatchObject({ same: true, verdicts: [{ name: 'mine', left: null, right: 'holds' }] });
    expect([findsChange(passing), findsChange(await diffed('3.9', adding(false), CALM))]).toEqual([
      false,
      true,
    ]);
  });

  test('releases differ only in the rules that their histories override', () => {
    const between = (...releases) => changedRules(...releases.map(releaseRuleSet));
    expect(between('3.9', 'master')).toEqual([]);
    expect(between('3.7.2', '3.8.4')).toEqual(['consultsOracle']);
    expect(between('3.4.5', '3.5.4')).not.toContain('sameVote');
    expect(between('3.5.9', '3.5.10')).toEqual(['newLeaderTasks', 'shutdownSteps', 'syncPlan']);
  });
});

describe('no answer', () => {
  test.each([
    ['wipedDisk: () => ({ ...base.wipedDisk(), acceptedEpoch: 1 })', '--wipes 1', { wipes: 1 }],
    ['clearsTallyInHigherRound: () => false', '--give-ups 1', { giveUps: 1 }],
    ["answerEpoch: () => 'refused'", '--until established', { until: 'established' }],
    ['commitQuorum: () => true', '--until established --writes 1', { until: 'established', writes: 1 }],
  ])('%s needs %s, and that does reach it', async (code, needs, more) => {
    const [file, job] = [rulesFile(code), { ...CALM, down: [1] }];
    const unreachedRules = [{ rule: code.split(':')[0], needs }];
    expect(await diffed('3.9', file, job)).toMatchObject({ same: null, complete: true, unreachedRules });
    expect(await diffed('3.9', file, { ...job, ...more })).toMatchObject({ same: false, unreachedRules: [] });
  });

  test('each network hides resends in its own way', async () => {
    const [file, job] = [rulesFile('resendsOnTimeout: () => false'), { ...CALM, down: [1] }];
    const notes = expect.arrayContaining([expect.stringContaining('hidden by the network')]);
    expect(await diffed('3.9', file, job)).toMatchObject({ same: false, onlyLeft: [], onlyRight: [], notes });
    const unreachedRules = [{ rule: 'resendsOnTimeout', needs: '--network any' }];
    expect(await diffed('3.9', file, { ...job, network: 'fifo' })).toMatchObject({
      same: null,
      unreachedRules,
      notes,
    });
    expect((await diffed('3.9', rulesFile('replyWhenDecided: () => null'), job)).notes).toEqual([]);
  });

  test.each([
    ['max-states', { maxStates: 20 }, {}],
    ['max-seconds', { maxSeconds: 0.001 }, {}],
    ['max-memory', { maxMemory: 1 }, {}],
    ['interrupt', {}, { signal: AbortSignal.abort() }],
  ])('%s is never the same, and invents no change', async (stop, limit, options) => {
    const result = await diffed('3.9', rulesFile(REFACTORING), { workers: 1, ...limit }, options);
    expect(result).toMatchObject({
      same: null,
      complete: false,
      verdicts: [],
      onlyLeft: [],
      onlyRight: [],
      unreachedRules: [],
    });
    expect([result.left.stoppedBy, result.right.stoppedBy]).toEqual([stop, stop]);
    expect(result.left.config.limits).toEqual({
      states: limit.maxStates,
      seconds: limit.maxSeconds,
      memoryMb: limit.maxMemory,
    });
  });

  test('a difference that was found before a limit stands', async () => {
    const result = await diffed('3.9', rulesFile(BY_ID), { maxStates: 100 });
    expect(result).toMatchObject({ same: false, complete: false, decisiveRules: ['totalOrderPredicate'] });
  });
});
