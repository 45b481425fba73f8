import { expect, it } from 'vitest';
import { checked } from '../../features/check/checking.js';

it('the message that is kept for a sender does not depend on who has the best data', async () => {
  const statesFor = async (zxids) => (await checked({ zxids, until: 'elected', giveUps: 1 })).stats.states;
  expect(await statesFor([3, 2, 1])).toBe(await statesFor([1, 2, 3]));
});
