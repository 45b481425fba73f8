// Before 3.9.3 a DIFF reaches memory only after UPTODATE, and a vote carries the zxid in memory.
import { expect, test } from 'vitest';
import { HISTORY_FIRST } from '../../../spec/handshake/rules.js';
import { answersOf, checked, failuresOf, resultFor } from './checking.js';

/** Small enough for an exact search. Both servers must give up before there is a second election. */
const TWO_UP = { zxids: ['1.1', '1.2', '1.2'], down: [3], giveUps: 2 };
const BEHIND = { zxids: ['1.1', '1.2', '1.2'], giveUps: 1, properties: ['established-has-history'] };

test.each(['3.8.6', '3.9.2'])('%s loses a committed write to one give-up, and says why', async (rules) => {
  const { verdict, trace } = resultFor(await checked({ ...BEHIND, rules }), 'established-has-history');
  expect(verdict).toBe('violated');
  const story = trace.steps.map(({ reason }) => reason).join('\n');
  expect(story).toContain('its memory stays at zxid 1.1 until UPTODATE');
  expect(story).toContain('never applied the DIFF to 1.2 in its log, so it now claims zxid 1.1 with epoch 2');
  expect(story).toContain('with the history in its memory, which ends at zxid 1.1');
});

test('3.9.3 does not', async () => {
  expect(failuresOf(await checked({ ...BEHIND, rules: '3.9.3' }))).toEqual([]);
});

test.each(['3.8.4', '3.8.6'])('on %s the reductions change no answer', async (rules) => {
  const auto = await checked({ ...TWO_UP, rules });
  expect(failuresOf(auto)).toContain('established-has-history');
  const exact = await checked({ ...TWO_UP, rules, reductions: 'generic', without: ['calm-skip'] });
  expect(answersOf(auto)).toEqual(answersOf(exact));
});

test('a rules file that sets syncPlan alone keeps when its release applies a DIFF', async () => {
  const historyFirst = () => ({ syncPlan: () => HISTORY_FIRST });
  const [onOld, onNew] = [
    { ...BEHIND, rules: '3.8.4' },
    { ...BEHIND, rules: '3.9.3' },
  ];
  expect(failuresOf(await checked({ ...onOld, ...TWO_UP }, historyFirst))).toEqual([
    'established-has-history',
  ]);
  expect(failuresOf(await checked({ ...onNew, ...TWO_UP }, historyFirst))).toEqual([]);
  const mended = () => ({ ...historyFirst(), appliesDiffWhenLogged: () => true });
  expect(failuresOf(await checked({ ...onOld, ...TWO_UP }, mended))).toEqual([]);
});
