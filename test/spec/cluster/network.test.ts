import { expect, test } from 'vitest';
import { deliverable, perform } from '../../../spec/cluster/cluster.js';
import { story } from '../../support/story.js';

/** 1 has sent 3 a vote for itself, and then a vote for 2. */
const TWO_ON_A_LINK = 'start all; deliver 2 -> 1';

const onLink = (envelopes, from, to) =>
  envelopes
    .filter((mail) => mail.to === to && mail.message.from === from)
    .map(({ message }) => message.leader);

function offers(commands, from, to) {
  const { cluster, setup } = story(commands);
  return onLink(deliverable(cluster, setup), from, to);
}

test('any offers every message that was ever sent', () => {
  expect(offers(TWO_ON_A_LINK, 1, 3)).toEqual([1, 2]);
  expect(offers(`${TWO_ON_A_LINK}; deliver all`, 1, 3)).toEqual([1, 2, 3]);
});

test('fifo offers the oldest message of a link, once', () => {
  expect(offers(`network fifo; ${TWO_ON_A_LINK}`, 1, 3)).toEqual([1]);
  expect(offers(`network fifo; ${TWO_ON_A_LINK}; deliver 1 -> 3`, 1, 3)).toEqual([2]);
  expect(offers(`network fifo; ${TWO_ON_A_LINK}; deliver all`, 1, 3)).toEqual([]);
});

test.each([
  ['any', [1]],
  ['fifo', [1, 1]],
])('a resend on %s leaves %j in flight', (network, votes) => {
  expect(onLink(story(`network ${network}; start 1; timeout 1`).cluster.inFlight, 1, 2)).toEqual(votes);
});

test.each(['crash', 'wipe'])("a %s loses a server's messages to itself, and no others", (fault) => {
  const commands = `start 1 2; ${fault} 1`;
  expect([offers(commands, 1, 1), offers(commands, 1, 2), offers(commands, 2, 1)]).toEqual([[], [1], [2]]);
});

test('a message that was never sent is not delivered, and nothing is delivered to a server that is down', () => {
  const { cluster, setup } = story('start 1');
  const [{ message }] = cluster.inFlight;
  const deliver = (server, changes) =>
    perform(cluster, { action: 'deliver', server, message: { ...message, ...changes } }, setup);
  expect(deliver(1, {})).not.toBeNull();
  expect(deliver(2, {})).toBeNull();
  for (const changes of [
    { from: 2 },
    { leader: 2 },
    { zxid: 1n },
    { peerEpoch: 1 },
    { round: 2 },
    { state: 'LEADING' },
  ])
    expect(deliver(1, changes)).toBeNull();
});

test('a server that never starts has no steps, and is sent nothing', () => {
  const { cluster, setup } = story('down 3; start 1');
  expect(cluster.everSent.map(({ to }) => to)).toEqual([1, 2]);
  expect(perform(cluster, { action: 'start', server: 3 }, setup)).toBeNull();
});
