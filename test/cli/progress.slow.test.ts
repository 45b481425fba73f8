import { expect, it } from 'vitest';
import { TimeLeft } from '../../src/checker/limits/time-left.js';
import { ProgressLines } from '../../src/cli/progress.js';
import { check } from '../../src/index.js';

const SO_FAR = { states: 1000, transitions: 0, depth: 3, memoryMb: 50, startStates: 0 };

function written(isTTY, ...moments) {
  let text = '';
  const lines = new ProgressLines({ write: (more) => (text += more), isTTY, columns: 200 });
  for (const moment of moments) lines.show({ ...SO_FAR, ...moment });
  return text;
}

it('a long search prints each verdict once, and a short one prints nothing', () => {
  const verdicts = [{ name: 'all-agree', verdict: 'possible' }];
  expect(written(false, { seconds: 2, verdicts })).toBe('');
  expect(written(false, { seconds: 6, verdicts }, { seconds: 7, verdicts })).toBe('all-agree: possible\n');
});

it('a log gets the time left now and then, and a terminal all the time', () => {
  const moments = [11, 12, 42].map((seconds) => ({ seconds, secondsLeft: 600 }));
  expect(written(false, ...moments).match(/about 10 min left/g)).toHaveLength(2);
  expect(written(true, ...moments).match(/about 10 min left/g)).toHaveLength(3);
});

it('the time left is that of the searches to come, shared among the threads', () => {
  const timeLeft = new TimeLeft(2);
  expect(timeLeft.seconds([])).toBeUndefined();
  timeLeft.expected.own = 11;
  timeLeft.noteFinished('own', 4);
  expect(timeLeft.seconds([])).toBe(20);
  timeLeft.expected.shared = 1;
  expect(timeLeft.seconds([{ kind: 'shared', seconds: 30, shareDone: 0.25 }])).toBe(90);
});

it('a job that is stopped in its shared search has told the other verdicts, and its report says no holds', async () => {
  const stop = new AbortController();
  const told = new Map();
  const onProgress = ({ verdicts }) => {
    for (const { name, verdict } of verdicts) told.set(name, verdict);
    if (told.has('one-leader-per-epoch')) stop.abort();
  };
  const ensemble = { voters: [1, 2, 3, 4, 5], observers: [6] };
  const report = await check({ ensemble, down: [1], workers: 1 }, { signal: stop.signal, onProgress });
  expect([told.get('one-leader-per-epoch'), told.has('recovers')]).toEqual(['holds', false]);
  expect(new Set(report.properties.map(({ verdict }) => verdict))).toEqual(
    new Set(['incomplete', 'possible']),
  );
  expect(report.notes).toContainEqual(expect.stringContaining('--skip recovers would finish'));
});
