import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { powerSet } from '../support/naive-quorum.js';
import { seeded } from '../support/seeded.js';
import { randomToy, toyTables } from './random-toys.js';
import { explore, showOfHands, step, toy } from './toys.js';

const sorted = (keys) => [...keys].sort();
const seen = ({ worlds, changes }) => ({ worlds: sorted(worlds.keys()), changes: sorted(changes) });

describe('each reduction saves what it is meant to', () => {
  it('folding leaves no state for a quiet step', async () => {
    // Each of 4 hands is down, up, or up and heard. The cheer forgets what was heard.
    expect((await explore(showOfHands(5, 4))).states).toBe(3 ** 4 + 1);
    expect((await explore(showOfHands(5, 4), { fold: true })).states).toBe(2 ** 4 + 1);
  });

  const echo = toy(4, {
    act: (node) =>
      node.id > 0 && node.view === 0 ? [step(node, { view: 1 }, { sends: [[0, 'ping']] })] : [],
    receive: (node, { from, body }) => (body === 'ping' ? [step(node, {}, { sends: [[from, 'pong']] })] : []),
  });

  it('replies that are sent at once leave no state where one is owed', async () => {
    expect((await explore(echo)).states).toBe(3 ** 3);
    expect((await explore(echo, { replies: true })).states).toBe(2 ** 3);
  });

  it('subsumption keeps only the state with the most messages', async () => {
    expect((await explore(echo, { subsume: true })).states).toBe(2 ** 3);
  });

  it('subsumption keeps a state with fewer messages if it has more budget', async () => {
    const act = (node) => {
      if (node.view === 0)
        return [step(node, { view: 1 }, { cost: 0, sends: [[0, 'gift']] }), step(node, { view: 1 })];
      return node.view === 1 ? [step(node, { view: 'paid' }, { cost: 0 })] : [];
    };
    const receive = (node) => (node.view === 1 ? [step(node, { view: 'given' })] : []);
    const { worlds } = await explore(toy(1, { act, receive }, { budgets: [1] }), { subsume: true });
    expect(sorted(worlds.keys())).toEqual(['0|', '1|', 'given|', 'paid|']);
  });

  it('a reply that needs a quiet step is not sent without it', async () => {
    // Node 0 can answer only after it has quietly given up its chance to rise.
    const either = toy(2, {
      act(node) {
        if (node.view !== 0 || node.hidden !== 0) return [];
        return node.id === 0
          ? [step(node, { hidden: 1 }), step(node, { view: 'risen' })]
          : [step(node, { view: 1 }, { sends: [[0, 'ping']] })];
      },
      receive(node) {
        if (node.id === 1) return [step(node, { view: 'answered' })];
        return node.hidden === 1 ? [step(node, {}, { sends: [[1, 'pong']] })] : [];
      },
    });
    const { worlds } = await explore(either, { fold: true, replies: true, subsume: true });
    expect([worlds.has('0 answered|'), worlds.has('risen answered|')]).toEqual([true, false]);
  });

  it('independent steps are taken in one order, but only once the budgets are spent', async () => {
    const parts = {
      partnerOf: ({ id }) => (id > 0 ? 0 : undefined),
      actWith: (node, host) =>
        host.view === 0 && node.view < 3 ? [step(node, { view: node.view + 1 }, { independent: true })] : [],
      act: (node) => (node.id === 0 ? [step(node, { view: 'gone' }, { cost: 0 })] : []),
    };
    const count = async (budget, ignores) =>
      (await explore(toy(4, parts, { budgets: [budget] }), {}, { ignoresOrder: () => ignores })).states;
    expect([await count(0, false), await count(0, true), await count(1, true)]).toEqual([64, 10, 128]);
  });
});

it('every mix of reductions meets the worlds and the visible steps of the plain search', async () => {
  const helped = new Set();
  const property = fc.asyncProperty(toyTables, async (table) => {
    const subject = randomToy(table, 'any');
    let expanded = 0;
    const plain = await explore(subject, {}, { isDone: () => expanded++ > 4000 });
    fc.pre(plain.finished);
    for (const names of powerSet(['fold', 'replies', 'subsume']).slice(1)) {
      const reduced = await explore(subject, Object.fromEntries(names.map((name) => [name, true])));
      expect({ finished: reduced.finished, ...seen(reduced) }, String(names)).toEqual({
        finished: true,
        ...seen(plain),
      });
      if (reduced.states < plain.states) helped.add(String(names));
    }
  });
  await fc.assert(property, seeded(60));
  expect(helped.size).toBe(7);
});
