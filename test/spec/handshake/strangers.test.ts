// Up to 3.4.14 a leader counts followers that its own file does not list as voters.
import { expect, test } from 'vitest';
import { lacksQuorum } from '../../../spec/cluster/calm.js';
import { story } from '../../support/story.js';

/** Server 4 has the next file and follows 3, whose file lists only 1, 2 and 3. */
const joined = (rules, next = 'next-servers 4') =>
  `rules ${rules}; ${next}; rolling; established 3; restart 4; settle`;
const LOGGED = 'write; log 3; ack-write 3; log 4';

test.each(['3.3.6', '3.4.5', '3.4.12', '3.4.14'])('on %s a stranger commits a write', (rules) => {
  expect(story(`${joined(rules)}; ${LOGGED}; ack-write 4`).event).toMatchObject({
    kind: 'committed',
    quorum: [3, 4],
  });
});

test('on 3.5.10 it does not', () => {
  expect(() => story(`${joined('3.5.10')}; ${LOGGED}; ack-write 4`)).toThrow('cannot ack-write');
});

test.each([
  ['3.4.5', 'established'],
  ['3.4.12', 'established'],
  ['3.4.13', 'new-leader-acks'],
  ['3.5.10', 'new-leader-acks'],
])("on %s a stranger's ack of NEWLEADER leaves the leader in the phase %s", (rules, phase) => {
  const elected = 'give-up 1 2 3 4; deliver all; finalize 1 2 3; timeout 4; deliver all';
  const agreed = 'report-epoch 3; report-epoch 2; answer-epoch 2; ack-epoch 2; store-epoch 3';
  const synced = 'report-epoch 4; answer-epoch 4; ack-epoch 4; sync 4; store-epoch 4; ack-new-leader 4';
  expect(story([joined(rules), elected, agreed, synced].join(';')).view(3).session.phase).toBe(phase);
});

test.each([
  ['3.4.14', 'next-servers 4', false],
  ['3.4.14', 'next-observers 4', true],
  ['3.5.10', 'next-servers 4', true],
])('on %s after %s, a leader with only the new server lacks a quorum: %s', (rules, next, lacks) => {
  const { view, setup } = story(`${joined(rules, next)}; crash 1 2`);
  expect(lacksQuorum(view(3), setup.ids.map(view), setup)).toBe(lacks);
});
