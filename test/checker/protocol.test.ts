import { expect, it } from 'vitest';
import { checkProtocol } from '../../src/checker/check-protocol.js';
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
