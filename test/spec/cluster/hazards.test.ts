import { expect, test } from 'vitest';
import { story } from '../../support/story.js';

const REJOINS = 'give-up 1; deliver all; report-epoch 1; answer-epoch 1; ack-epoch 1';
const LOGGED = 'disk all zxid=1.1; established 3; write; log 1';

/** Server 1 is about to be synced by 3, which has just been elected. */
function beforeSync(rules, own, others) {
  return `rules ${rules}; disk 1 zxid=${own}; disk 2 3 zxid=${others}; start 2 3; settle; start 1; deliver all;
    report-epoch 1; answer-epoch 1; ack-epoch 1`;
}
const behind = (rules) => `${beforeSync(rules, '1.1', '1.2')}; sync 1 diff`;

// biome-ignore format: a table
test.each([
  ['a TRUNC of an acknowledged write', `${LOGGED}; ack-write 1; ${REJOINS}; sync 1 trunc`, ['acked-write-truncated']],
  ['a TRUNC of a write that was only logged', `${LOGGED}; ${REJOINS}; sync 1 trunc`, undefined],
  ['a crash before currentEpoch', `${behind('3.8.4')}; crash 1`, undefined],
  ['a crash after it', `${behind('3.8.4')}; store-epoch 1; crash 1`, ['epoch-before-history']],
  ['a give-up after the ack', `${behind('3.8.4')}; store-epoch 1; ack-new-leader 1; give-up 1`, ['ack-before-history']],
  ['a crash with the DIFF logged', `${behind('3.8.6')}; store-epoch 1; crash 1`, undefined],
  ['a give-up with the DIFF logged and not applied', `${behind('3.8.6')}; give-up 1`, ['memory-behind-log']],
  ['a give-up with the DIFF applied', `${behind('3.9.5')}; give-up 1`, undefined],
  ['a wipe of an empty disk', 'start 1; wipe 1', undefined],
  ['several, sorted and each once', `${behind('3.8.4')}; store-epoch 1; wipe 1 2`, ['disk-wiped', 'epoch-before-history']],
])('the hazards of %s', (_name, commands, hazards) => {
  expect(story(commands).cluster.history.hazards).toEqual(hazards);
});

test('a TRUNC cannot take the first entry of a log', () => {
  const { cluster } = story(`established 3; write; log 1; ack-write 1; ${REJOINS}; sync 1 trunc`);
  expect(cluster.history.hazards).toEqual(['trunc-target-absent']);
});
