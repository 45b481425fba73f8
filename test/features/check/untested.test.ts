import { expect, it } from 'vitest';
import { conclusionOf } from '../../../src/features/check/text/report-text.js';
import { checked } from './checking.js';

const TWO = { servers: 2, zxids: [0, 0] };
const neverCommits = () => ({ commitQuorum: () => false });

it('rules that never commit a write do not get a PASS', async () => {
  expect(conclusionOf(await checked({ ...TWO, writes: 1 }, neverCommits))).toMatch(/^NO COMMIT/);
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
