import { expect, it, onTestFinished, vi } from 'vitest';
import { checkProtocol } from '../../src/checker/check-protocol.js';
import { Endings } from '../../src/checker/endings.js';
import { storyPage } from '../../src/render/html/page.js';
import { storyText } from '../../src/render/text.js';
import { inChromium } from '../render/html/browser.js';
import { toyLock } from './toy-lock.js';

const NO_LIMITS = { maxStates: Number.POSITIVE_INFINITY, stopReason: () => null };
const resultsOf = async (protocol, control) => (await checkProtocol(protocol, control)).results;
const verdictsOf = (results) => results.map(({ verdict }) => verdict);

it('gives a protocol its verdicts on each network', async () => {
  expect(verdictsOf(await resultsOf(toyLock('fifo'), NO_LIMITS))).toEqual(['holds', 'possible']);
  expect(verdictsOf(await resultsOf(toyLock('any'), NO_LIMITS))).toEqual(['violated', 'possible']);
});

it.each([{}, { fold: true, replies: true, subsume: true }])('shrinks its trace, using %j', async (uses) => {
  const [{ trace }] = await resultsOf(toyLock('any', uses), NO_LIMITS);
  const count = (verb) => trace.steps.filter((step) => step.verb === verb).length;
  expect(['request', 'grant', 'enter', 'release', 'free'].map(count)).toEqual([3, 3, 3, 1, 2]);
  expect(trace.steps.at(-1).states.toSorted()).toEqual(['done', 'holding', 'holding', 'taken']);
});

it('never says that a property holds after a search that was stopped', async () => {
  const results = await resultsOf(toyLock('fifo'), { ...NO_LIMITS, maxStates: 3 });
  expect(verdictsOf(results)).toEqual(['incomplete', 'incomplete']);
});

/** One node that counts round and round, and so never ends. Only the search for cycles can tell. */
function endlessCounter() {
  const lock = toyLock('fifo');
  const act = ({ id, state }) => [
    { node: { id, state: (state + 1) % 500 }, sent: [], label: { verb: 'count' }, tag: () => 'count' },
  ];
  return {
    starts: [[{ id: 0, state: 0 }]],
    properties: [{ name: 'ends', kind: 'eventually', claim: 'It ends', test: () => false }],
    systemOf(nodes) {
      const system = lock.systemOf(nodes);
      return { ...system, model: { ...system.model, act }, uses: undefined, taskOf: ({ verb }) => verb };
    },
    traceOf: (_, { loop }) => ({ loop }),
  };
}

it('never says that a property holds if only the search for cycles was stopped', async () => {
  expect(await resultsOf(endlessCounter(), NO_LIMITS)).toMatchObject([{ verdict: 'violated' }]);

  onTestFinished(() => vi.restoreAllMocks());
  // Every look at the clock finds a pause due, and the limit is passed once every state has been searched.
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));
  const findCycles = vi.spyOn(Endings.prototype, 'findCycles');
  const stopReason = () => (findCycles.mock.calls.length > 0 ? 'max-seconds' : null);
  expect(await checkProtocol(endlessCounter(), { ...NO_LIMITS, stopReason })).toMatchObject({
    counts: { states: 500 },
    stoppedBy: 'max-seconds',
    results: [{ verdict: 'incomplete' }],
  });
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
  const [exclusion] = await resultsOf(toyLock('any', { abstraction }), NO_LIMITS);
  expect(exclusion).toEqual(expect.not.objectContaining({ trace: expect.anything() }));
  expect(exclusion.verdict).toBe('incomplete');
});

async function storyOfViolation() {
  const protocol = toyLock('any');
  const [{ trace }] = await resultsOf(protocol, NO_LIMITS);
  return protocol.storyOf(trace);
}

it('shows its trace as text', async () => {
  const text = storyText(await storyOfViolation());
  expect(text).toContain('Claim: At most one client holds the lock');
  expect(text).toMatch(/^step +server +client 1 +client 2 +client 3$/m);
  expect(text).toMatch(/^ +12 .*\*holding .*client \d: enter$/m);
});

inChromium('its page', (open) => {
  it('draws each delivery, and steps to the violation', async () => {
    const page = await open(storyPage(await storyOfViolation()));
    await page.keyboard.press('End');
    expect(await page.locator('.position').innerText()).toBe('Step 12 of 12');
    expect((await page.locator('.cards').innerText()).match(/holding/g)).toHaveLength(2);
    expect(await page.locator('.runs text', { hasText: /^release$/ }).count()).toBe(2);
  });
});
