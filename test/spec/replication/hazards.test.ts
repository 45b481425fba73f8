import { expect, test } from 'vitest';
import { story } from '../../support/story.js';
import { ahead, behind, read, rejoin, serving } from './openings.js';

const TRUNCATED = `give-up 1; ${rejoin(1)}; sync 1 trunc; read-packet 1`;
const PROPOSED = `${serving('3.9.5')}; write; read-packet 1`;
/** 2.1 is committed, and waits to be applied. */
const COMMITTED = 'write; log 3; ack-write 3; read-packet 2; log 2; read-ack 2 -> 3';
const OBSERVER = `voters 2 3; observers 1; until replicated; disk 1 zxid=1.1; disk 2 3 zxid=1.2;
  start 2 3; settle; start 1; ${rejoin(1)}; sync 1 diff; ${read(1, 4)}; store-epoch 1`;

// biome-ignore format: a table
test.each([
  ['a TRUNC of a write whose ACK is counted', `${PROPOSED}; log 1; read-ack 1 -> 3; ${TRUNCATED}`, ['acked-write-truncated']],
  ['a TRUNC of a write whose ACK is on its way', `${PROPOSED}; log 1; ${TRUNCATED}`, ['acked-write-truncated']],
  ['a TRUNC of a write that was logged after the link had closed', `${PROPOSED}; ${TRUNCATED}`, undefined],
  ["a TRUNC of an earlier leader's write", `${ahead('3.9.5')}; sync 1 trunc; read-packet 1; give-up 1`, undefined],
  ['a give-up after a TRUNC and a write', `${ahead('3.9.5')}; ${COMMITTED}; sync 1 trunc; ${read(1, 3)}; give-up 1`, ['partial-trunc-kept']],
  ['a crash there', `${ahead('3.9.5')}; ${COMMITTED}; sync 1 trunc; ${read(1, 3)}; crash 1`, undefined],
  ['a SNAP that stays in memory', `${behind('3.6.2')}; sync 1 snap; read-packet 1; give-up 1`, ['partial-snap-kept']],
  ['a SNAP that is dropped', `${behind('3.6.3')}; sync 1 snap; read-packet 1; give-up 1`, undefined],
  ["a DIFF's zxid without its writes", `${behind('3.4.10')}; sync 1 diff; read-packet 1; give-up 1`, ['partial-diff-kept']],
  ['a DIFF that is logged and not applied', `${behind('3.8.6')}; sync 1 diff; ${read(1, 4)}; store-epoch 1; give-up 1`, ['memory-behind-log']],
  ['a follower that is not fast-forwarded', `${serving('3.4.11')}; write; read-packet 1; log 1; give-up 1`, ['not-fast-forwarded']],
  ['a queue that is not drained', `${serving('3.8.6')}; ${COMMITTED}; ${read(1, 2)}; give-up 1`, ['memory-ahead-of-log']],
  ['a crash of an observer that stays one', `${OBSERVER}; crash 1`, undefined],
])('the hazards of %s', (_name, commands, hazards) => {
  expect(story(commands).cluster.history.hazards).toEqual(hazards);
});
