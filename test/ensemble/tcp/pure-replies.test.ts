import { expect, it } from 'vitest';
import { planWith, reportFor, verdictsOf } from '../../features/check/checking.js';

it('a reply of the cover is concretised without counting the vote that drew it', async () => {
  const answersItself = (base) => ({
    replyWhileLooking: (message, self) =>
      message.from === self.id
        ? { ...self.currentVote, state: 'FOLLOWING' }
        : base.replyWhileLooking(message, self),
  });
  const job = { rules: '3.6.0', servers: 2, zxids: ['0', '1.2'], network: 'tcp', properties: ['recovers'] };
  expect(verdictsOf(await reportFor(await planWith(job, answersItself)))).toEqual({ recovers: 'violated' });
});
