// A report and a diff for the tests of the renderers, from real searches.
import { check } from '../../src/features/check/check.js';
import { diff } from '../../src/features/diff/diff.js';

/** ZOOKEEPER-1419: `recovers` is violated, and some other properties have examples. */
export const failingReport = () =>
  check({ rules: 'ZOOKEEPER-1419', zxids: ['1.1', '1.1', '1.1'], epochs: [2, 1, 2], down: [3] });

/** The rules part where 1 decides: 3.5.4's decided vote loses its round, which no server's state shows. */
export const subtleDiff = () =>
  diff('3.9', '3.5.4', { zxids: [0, 0, 0], down: [3], until: 'elected', giveUps: 0 });
