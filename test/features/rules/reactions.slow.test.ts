import { expect, test } from 'vitest';
import { LATECOMER_AHEAD } from '../../support/story.js';
import { answersOf, checked, resultFor } from '../check/checking.js';

test.each(['step-down', 'raise-and-step-down', 'raise-epoch'])(
  'no reduction changes what comes of %s',
  async (reaction) => {
    const reacts = () => ({ reactToLateReport: () => reaction });
    // The follower has given up and decided again, so its next report is a late one.
    const text = 'servers 2\nestablished 2 epoch=1\ngive-up 1\n';
    const job = { from: { name: 'late', text }, giveUps: 1, writes: 1 };
    const [auto, none] = [await checked(job, reacts), await checked({ ...job, reductions: 'none' }, reacts)];
    expect(answersOf(auto)).toEqual(answersOf(none));
  },
);

test('a leader that raises its epoch alone can share it with the next', async () => {
  const job = {
    from: { name: 'ahead', text: LATECOMER_AHEAD },
    giveUps: 2,
    properties: ['one-leader-per-epoch'],
  };
  const verdictWith = async (reaction) => {
    const reacts = () => ({
      reactToLateReport: ({ disk }, leader) =>
        disk.acceptedEpoch > leader.disk.currentEpoch ? reaction : 'go-on',
    });
    return resultFor(await checked(job, reacts), 'one-leader-per-epoch').verdict;
  };
  expect([await verdictWith('raise-epoch'), await verdictWith('raise-and-step-down')]).toEqual([
    'violated',
    'holds',
  ]);
});
