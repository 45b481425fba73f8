import { expect, it } from 'vitest';
import { checkProtocol } from '../../src/checker/check-protocol.js';
import { toyLock } from './toy-lock.js';

const NO_LIMITS = { maxStates: Number.POSITIVE_INFINITY, stopReason: () => null };
const verdictsOf = (results) => results.map(({ verdict }) => verdict);

it('gives a protocol its verdicts on each network', async () => {
  expect(verdictsOf(await checkProtocol(toyLock('fifo'), NO_LIMITS))).toEqual(['holds', 'possible']);
  expect(verdictsOf(await checkProtocol(toyLock('any'), NO_LIMITS))).toEqual(['violated', 'possible']);
});

it.each([{}, { fold: true, replies: true, subsume: true }])('shrinks its trace, using %j', async (uses) => {
  const [{ trace }] = await checkProtocol(toyLock('any', uses), NO_LIMITS);
  const count = (verb) => trace.steps.filter((step) => step.verb === verb).length;
  expect(['request', 'grant', 'enter', 'release', 'free'].map(count)).toEqual([3, 3, 3, 1, 2]);
  expect(trace.steps.at(-1).states.toSorted()).toEqual(['done', 'holding', 'holding', 'taken']);
});

it('never says that a property holds after a search that was stopped', async () => {
  const results = await checkProtocol(toyLock('fifo'), { ...NO_LIMITS, maxStates: 3 });
  expect(verdictsOf(results)).toEqual(['incomplete', 'incomplete']);
});

it('reports no witness that only an abstraction has', async () => {
  const real = toyLock('any');
  const { model } = real.systemOf([]);
  const walksIn = (node) => (node.state === 'idle' ? model.receive({ ...node, state: 'waiting' }, {}) : []);
  const abstraction = {
    model: { ...model, act: walksIn, receive: () => [] },
    of: (node) => node,
    isLikelyNeeded: () => true,
  };
  const [exclusion] = await checkProtocol(toyLock('any', { abstraction }), NO_LIMITS);
  expect(exclusion).toEqual(expect.not.objectContaining({ trace: expect.anything() }));
  expect(exclusion.verdict).toBe('incomplete');
});
