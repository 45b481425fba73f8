import { expect, test } from 'vitest';
import { noAnswer } from '../../../src/features/sweep/answer.js';
import { driftOf, isOpen, unpinnedFailures } from '../../../src/features/sweep/drift.js';
import { commandOf } from '../../../src/features/sweep/result.js';
import { renderSweep, renderSweepMarkdown } from '../../../src/features/sweep/sweep-text.js';

const ROW = {
  matrix: 'A',
  flags: { rules: '3.9', crashes: '1' },
  release: '3.9.5',
  result: 'passed',
  stoppedBy: null,
  verdicts: { p: 'holds' },
  failed: [],
  vacuous: [],
  possibleLeaders: [2, 3],
  establishedLeaders: null,
  outcomes: 38,
};
const VIOLATED = { result: 'failed', verdicts: { p: 'violated' }, failed: ['p'] };
const NEW_FAILURE = { result: 'failed', verdicts: { p: 'holds', q: 'violated' }, failed: ['q'] };
const CUT = { ...noAnswer(['p']), stoppedBy: 'max-seconds' };
const resultOf = (...rows) => ({
  format: 'flecheck-sweep',
  version: 1,
  jobs: rows.map((row) => ({ ...ROW, ...row })),
});
const changes = (was, is) =>
  driftOf(resultOf(was), resultOf(is)).flatMap((drift) =>
    drift.changes.map(({ of, property, expected, actual }) => `${property ?? of}: ${expected} > ${actual}`),
  );

test.each([
  ['a pinned violation', VIOLATED, VIOLATED, []],
  [
    'a new name, release or order of flags',
    {},
    { matrix: 'B', release: '3.9.6', flags: { crashes: '1', rules: '3.9' } },
    [],
  ],
  [
    'an uncatalogued cause of a known violation',
    { verdicts: { p: 'violated' } },
    VIOLATED,
    ['p: violated by known bugs only > violated'],
  ],
  ['a new violation', {}, VIOLATED, ['p: holds > violated']],
  ['a violation that is gone', VIOLATED, {}, ['p: violated > holds']],
  ['a property that is no longer checked', {}, { verdicts: { q: 'holds' } }, ['p: holds > null']],
  ['a new property', {}, { verdicts: { p: 'holds', q: 'possible' } }, []],
  ['a new property that fails', {}, NEW_FAILURE, []],
  [
    'other leaders and outcomes',
    {},
    { possibleLeaders: [], outcomes: 0 },
    ['possibleLeaders: 2,3 > ', 'outcomes: 38 > 0'],
  ],
  ['a job that is cut short', {}, CUT, []],
  ['a violation in a job that is cut short', {}, { ...CUT, ...VIOLATED }, ['p: holds > violated']],
  ['a pass where there was no answer', CUT, {}, []],
  ['a violation where there was no answer', CUT, VIOLATED, ['p: incomplete > violated']],
])('%s', (_, was, is, expected) => {
  expect(changes(was, is)).toEqual(expected);
  expect(driftOf(resultOf(was), resultOf(is))).toHaveLength(Math.min(1, expected.length));
});

test('a failure that the stored result does not know is named', () => {
  expect(unpinnedFailures(resultOf({}), resultOf(NEW_FAILURE))).toEqual(['q']);
  expect(unpinnedFailures(resultOf(NEW_FAILURE), resultOf(NEW_FAILURE))).toEqual([]);
});

test('a job that only one side has is drift', () => {
  const drift = driftOf(resultOf({}), resultOf({ flags: {} }));
  expect(drift.map(({ kind, flags }) => [kind, flags])).toEqual([
    ['added', {}],
    ['removed', ROW.flags],
  ]);
});

test('a job is open unless it ended as it asked to, with every verdict', () => {
  const rows = [
    {},
    { ...CUT, stoppedBy: 'violation' },
    CUT,
    { ...CUT, stoppedBy: null },
    { ...CUT, ...VIOLATED },
  ];
  expect(resultOf(...rows).jobs.map(isOpen)).toEqual([false, false, true, true, true]);
});

test('an open job is never called "no drift"', () => {
  const text = renderSweep(resultOf(CUT), { file: 'old.json', drift: [] });
  expect(text).toContain('incomplete (max-seconds)');
  expect(text).toContain('NO ANSWER: 1 job did not finish');
});

test("a user's text stays text in a terminal, a table and a command", () => {
  const result = resultOf({ matrix: '<b>\x1b[2J', flags: { rules: 'a|b`.ts' } }, { matrix: '<b>\x1b[2J' });
  expect(renderSweep(result)).not.toContain('\x1b');
  const markdown = renderSweepMarkdown(result);
  expect(markdown).not.toMatch(/(?<!\\)<b>|a\|b/);
  expect(commandOf({ rules: "it's.ts", zxids: '-1,0,0', 'stop-at-violation': 'true' })).toBe(
    "flecheck check --rules 'it'\\''s.ts' '--zxids=-1,0,0' --stop-at-violation",
  );
});
