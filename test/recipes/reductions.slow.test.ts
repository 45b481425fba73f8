import fc from 'fast-check';
import { expect, test } from 'vitest';
import { election } from '../../spec/recipes/built-in/election.js';
import { lock } from '../../spec/recipes/built-in/lock.js';
import { checkProtocol } from '../../src/checker/check-protocol.js';
import { recipeProtocol } from '../../src/recipes/protocol.js';
import { seeded } from '../support/seeded.js';
import { scripted, someRequests, stepperOf } from './random-recipes.js';

/** All that a property can see in any state, and in a state where a run can end. */
async function observed(recipe, bounds, isReduced) {
  const seen = { always: new Set(), eventually: new Set() };
  const properties = Object.keys(seen).map((kind) => ({
    ...{ name: kind, kind },
    test: (state) => Boolean(seen[kind].add(JSON.stringify(state))),
  }));
  const protocol = recipeProtocol(stepperOf(recipe, bounds, isReduced), properties);
  await checkProtocol(protocol, { maxStates: Number.POSITIVE_INFINITY, stopReason: () => null });
  return seen;
}

async function expectSameAsPlain(recipe, bounds) {
  const [reduced, plain] = [await observed(recipe, bounds, true), await observed(recipe, bounds, false)];
  for (const kind of ['always', 'eventually']) {
    expect([...plain[kind]].filter((state) => !reduced[kind].has(state)).slice(0, 1), kind).toEqual([]);
    expect(reduced[kind].size, kind).toBe(plain[kind].size);
  }
  return plain;
}

test.each([
  ['lock-without-sync', lock({ withoutSync: true })],
  ['election', election()],
])('properties see the same of %s with the reductions as without', async (_name, recipe) => {
  await expectSameAsPlain(recipe, { clients: 2, connectionLosses: 1, expiries: 1 });
});

test('a client can read what an event has told it is gone, with the reductions too', async () => {
  const reader = [
    ['getData', '/a', { watch: true }],
    ['nextEvent'],
    ['sync'],
    ['exists', '/a'],
    ['exists', '/a'],
  ];
  const recipe = scripted([reader, [['delete', '/a']]], { reports: true, znodes: { '/a': '' } });
  const { eventually } = await expectSameAsPlain(recipe, { clients: 2, connectionLosses: 1, expiries: 0 });
  const wentBack = [...eventually]
    .map((state) => JSON.parse(state).clients[0].report ?? [])
    .filter(([, event, , , last]) => event?.value?.type === 'deleted' && last.value);
  expect(wentBack.map(([, , sync]) => sync.error)).toContain('ConnectionLoss');
  expect(wentBack.filter(([, , sync]) => !sync.error)).toEqual([]);
});

test('properties see the same of random recipes', async () => {
  const request = someRequests(['/a', '/a', '/b']);
  const waiting = fc.oneof(
    { arbitrary: request, weight: 3 },
    { arbitrary: fc.constant(['nextEvent']), weight: 1 },
  );
  const watch = fc.tuple(
    fc.constantFrom('exists', 'getData', 'getChildren'),
    fc.constant('/a'),
    fc.constant({ watch: true }),
  );
  const scripts = fc.tuple(fc.tuple(watch, waiting, waiting), fc.tuple(request, request));
  const faults = fc.constantFrom([1, 0], [1, 0], [2, 0], [0, 1], [1, 1]);
  const property = fc.asyncProperty(
    scripts,
    faults,
    fc.boolean(),
    fc.boolean(),
    async (both, budgets, hasNode, ignores) => {
      const options = {
        reports: true,
        znodes: hasNode ? { '/a': '' } : {},
        ignoresConnectionEvents: ignores,
      };
      await expectSameAsPlain(scripted(both, options), {
        clients: 2,
        connectionLosses: budgets[0],
        expiries: budgets[1],
      });
    },
  );
  await fc.assert(property, seeded(6));
});
