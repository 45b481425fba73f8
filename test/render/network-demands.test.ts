import { expect, test } from 'vitest';
import { TODAY } from '../../spec/releases/rule-set.js';
import { replayOnSpec } from '../../src/ensemble/traces/replay.js';
import { flightsOf } from '../../src/ensemble/wording/flights.js';
import { describeNetworkDemands } from '../../src/ensemble/wording/network-demands.js';
import { bare, play, randomWalk, twoLeading } from './stories.js';

/** Server 1 has sent 2 a vote for 1, in step 1, and then a vote for 3, in step 4. */
const TWO_ON_A_LINK = 'servers 3; start all; deliver 3 -> 1';

test.each([
  ['deliver 1 -> 2 vote=1', 'nothing but delay'],
  ['deliver 1 -> 2 vote=1; deliver 1 -> 2 vote=3', 'nothing but delay'],
  ['deliver 1 -> 2 vote=3', 'loss'],
  ['deliver 1 -> 2 vote=3; deliver 1 -> 2 vote=1', 'a reordering'],
  ['deliver 1 -> 2 vote=1; repeat 1 -> 2 vote=1', 'a repeat'],
  ['deliver 1 -> 2 vote=1; timeout 1; deliver 1 -> 2; repeat 1 -> 2 vote=3', 'nothing but delay'],
  ['deliver 1 -> 2 vote=3; repeat 1 -> 2 vote=3', 'loss and a repeat'],
  ['deliver 1 -> 2 vote=1; deliver 1 -> 2; repeat 1 -> 2 vote=1', 'a repeat and a reordering'],
  ['timeout 2; deliver 3 -> 2; deliver 2 -> 1 vote=2; deliver 2 -> 1 vote=3', 'loss of duplicates'],
  ['crash 1; start 1; deliver 1 -> 1', 'nothing but delay'],
])('%s', async (story, text) => {
  const trace = await play(`${TWO_ON_A_LINK}; ${story}`);
  expect(describeNetworkDemands(trace)).toBe(text);
});

test('a message from nowhere is not passed off as delay', async () => {
  const trace = await twoLeading();
  trace.steps[3].message.round = 9;
  expect(describeNetworkDemands(trace)).toBe('loss and a message that none of its servers sent');
});

test('what is in flight when the calm schedule begins is lost, on `any` alone', async () => {
  expect(describeNetworkDemands(await play('servers 3; start 1 2', { calmFrom: 2 }))).toBe('loss');
  const resent = await play('servers 3; start 1 2; drop all; settle', { calmFrom: 2 });
  expect(describeNetworkDemands(resent)).toBe('loss');
  expect(describeNetworkDemands(await play('servers 3; network fifo; start 1 2', { calmFrom: 2 }))).toBe(
    'nothing but delay',
  );
});

test('a trace asks nothing exactly when it replays on ordered links', () => {
  const answers = Array.from({ length: 150 }, (_, seed) => {
    const trace = randomWalk(seed, 4 + (seed % 12));
    const ordered = { ...trace, config: { ...trace.config, network: 'fifo' } };
    const replays = replayOnSpec(ordered, TODAY).failure === null;
    expect(describeNetworkDemands(trace) === 'nothing but delay', `seed ${seed}`).toBe(replays);
    return replays;
  });
  expect(new Set(answers)).toEqual(new Set([true, false]));
  expect(describeNetworkDemands(randomWalk(1, 500, { network: 'fifo' }))).toBe('nothing but delay');
});

test('each delivery is paired with an earlier send of it, and each send is accounted for once', () => {
  const trace = randomWalk(7, 600);
  const flights = flightsOf(trace);
  for (const { to, message, sentAt, deliveredAt } of flights) {
    expect(trace.steps[sentAt].sent).toContainEqual({ to, ...message });
    if (deliveredAt !== null) expect(deliveredAt).toBeGreaterThan(sentAt);
  }
  const arrivals = flights.map(({ deliveredAt }) => deliveredAt).filter((at) => at !== null);
  expect(arrivals).toEqual(trace.steps.flatMap(({ message }, at) => (message ? [at] : [])));
  const sends = trace.steps.flatMap(({ sent }) => sent);
  expect(flights.filter(({ fate }) => fate !== 'repeated')).toHaveLength(sends.length);
});

test('a trace that records no sends still has arrows, and its demands are unknown', async () => {
  const trace = bare(await twoLeading());
  expect(flightsOf(trace).map(({ sentAt }) => sentAt)).toEqual([1, 1, 3, 2, 2, 7]);
  expect(describeNetworkDemands(trace)).toMatch(/^unknown/);
});
