import { expect, it } from 'vitest';
import { check } from '../../../src/features/check/check.js';
import { conclusionOf, isHollow } from '../../../src/features/check/text/report-text.js';
import { defineRules } from '../../../src/features/rules/define-rules.js';
import { checked } from './checking.js';

const TWO = { servers: 2, zxids: [0, 0] };
const neverCommits = () => ({ commitQuorum: () => false });

it('rules that never commit a write do not get a PASS', async () => {
  const conclusion = async (job) => conclusionOf(await checked({ ...TWO, writes: 1, ...job }, neverCommits));
  expect(await conclusion({})).toBe('FAIL: write-commits is violated.');
  expect(await conclusion({ skip: ['write-commits'] })).toMatch(/^NO COMMIT/);
  expect(conclusionOf(await checked({ ...TWO, writes: 1 }))).toMatch(/^PASS/);
  expect(conclusionOf(await checked(TWO))).toMatch(/^PASS/);
});

it.each([
  [{}, neverCommits, ['commitQuorum is never called within these bounds: it needs --writes 1']],
  [{ writes: 1 }, neverCommits, []],
  [{}, () => ({ sendCapacity: () => 2 }), ['it needs --network tcp']],
  [{ until: 'elected' }, () => ({ nextEpoch: () => 7 }), ['it needs --until established']],
  [{ until: 'elected' }, () => ({ boot: (disk) => disk }), []],
  [{ rules: '3.4.14' }, undefined, []],
])('a changed rule that the bounds keep from being called is named (%#)', async (flags, rules, expected) => {
  const { notes } = await checked({ ...TWO, ...flags }, rules);
  expect(notes.filter((note) => note.includes('never called'))).toEqual(
    expected.map((text) => expect.stringContaining(text)),
  );
});

it('a write with no later leader is said to test nothing', async () => {
  const note = expect.stringContaining('a lost write cannot show');
  expect((await checked({ ...TWO, writes: 1 })).notes).toContainEqual(note);
  expect((await checked({ ...TWO, writes: 1, crashes: 1 })).notes).not.toContainEqual(note);
});

it.each([
  ['commitQuorum', '--writes 1', { writes: 1 }],
  ['clearsTallyInHigherRound', '--give-ups 1', { giveUps: 1 }],
])('a pass that never reaches %s says so in its verdict', async (rule, needs, flags) => {
  const rules = defineRules('3.9', (base) => ({ [rule]: (...args) => base[rule](...args) }));
  const report = await check({ ...TWO, rules });
  expect(conclusionOf(report)).toMatch(new RegExp(`^UNTESTED: .*${rule}.*${needs}`));
  expect([isHollow(report), isHollow(await check({ ...TWO, ...flags, rules }))]).toEqual([true, false]);
});

it.each([
  ['a release', undefined],
  [
    'rules with no finalize wait',
    (_, rules) => ({
      decidesAtOnce: (tally, vote, _self, quorum) => rules.termPredicate(tally, vote, quorum),
    }),
  ],
])('the branches that %s reach are those of real steps', async (_, overrides) => {
  const job = { zxids: ['1.1', '1.1', '1.2'], until: 'elected', down: overrides && [1] };
  const unreached = async (without) => {
    const report = await checked({ ...job, without }, overrides);
    expect(report.reductions.used.includes('tallies')).toBe(without.length === 0);
    return report.unreached.map(({ branch }) => branch);
  };
  expect(await unreached([])).toEqual(await unreached(['tallies']));
});
