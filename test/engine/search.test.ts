import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { seeded } from '../support/seeded.js';
import { naiveExplore, randomToy, toyTables } from './random-toys.js';
import { counters, explore, searchOf, step, stream, toy } from './toys.js';

describe('a plain search', () => {
  it('meets each state and each transition of a grid once', async () => {
    const { finished, states, search } = await explore(counters(4, 9));
    expect([finished, states, search.transitions, search.depth]).toEqual([
      true,
      10 ** 4,
      4 * 9 * 10 ** 3,
      36,
    ]);
  });

  it('ends on a graph with cycles', async () => {
    const clocks = toy(2, { act: (node) => [step(node, { view: (node.view + 1) % 12 })] });
    expect((await explore(clocks)).states).toBe(144);
  });

  it('takes a joint step in both nodes at once, and keeps the history in the state', async () => {
    const suitors = toy(3, {
      partnerOf: ({ id, view }) => (id > 0 && view === 0 ? 0 : undefined),
      actWith: (node, host) => [
        step(
          node,
          { view: 1 },
          { partner: { ...host, view: host.view + 1 }, historic: true, label: node.id },
        ),
      ],
    });
    const { worlds } = await explore(suitors);
    expect([...worlds.keys()]).toEqual(['0 0 0|', '1 1 0|1', '1 0 1|2', '2 1 1|1,2', '2 1 1|2,1']);
  });

  it('says that it has not finished when its watcher ends it', async () => {
    let expanded = 0;
    const watcher = { onExpand: () => expanded++, isDone: () => expanded === 5 };
    expect((await explore(counters(2, 9), {}, watcher)).finished).toBe(false);
    expect(expanded).toBe(5);
  });

  it('says that it has not finished when its pacer ends it', async () => {
    const pacer = { isDue: true, rest: async () => false };
    expect(await searchOf(counters(2, 9)).run({}, pacer)).toBe(false);
  });

  it.each(['any', 'fifo'])(
    'has the states of a naive search on %s, each by a shortest path',
    async (network) => {
      const property = fc.asyncProperty(toyTables, async (table) => {
        const subject = randomToy(table, network);
        const naive = naiveExplore(subject, network, 1500);
        fc.pre(naive !== null);
        const { states, worlds, changes, search } = await explore(subject, { network });
        const depths = new Map([...worlds].map(([world, id]) => [world, search.ancestry(id).length - 1]));
        expect({ states, worlds: depths, changes }).toEqual(naive);
      });
      await fc.assert(property, seeded(20));
    },
  );
});

describe('the networks', () => {
  it('fifo delivers each prefix of what was sent', async () => {
    expect((await explore(stream(6), { network: 'fifo' })).states).toBe(1 + 2 + 3 + 4 + 5 + 6 + 7);
  });

  it('any delivers each subset of what was sent', async () => {
    expect((await explore(stream(6))).states).toBe(2 ** 7 - 1);
  });

  const once = (body, receive) => ({
    act: (node) =>
      node.id > 0 && node.view === 0 ? [step(node, { view: 1 }, { sends: [[0, body(node)]] })] : [],
    receive,
  });

  it('only any repeats a message', async () => {
    const tally = toy(
      2,
      once(
        () => 'x',
        (node) => [step(node, { view: Math.min(3, node.view + 1) })],
      ),
    );
    expect((await explore(tally)).worlds.has('3 1|')).toBe(true);
    expect([...(await explore(tally, { network: 'fifo' })).worlds.keys()]).toEqual(['0 0|', '0 1|', '1 1|']);
  });

  it('fifo keeps no order between senders', async () => {
    const race = toy(
      3,
      once(
        ({ id }) => id,
        (node, { body }) => [step(node, { view: node.view * 10 + body })],
      ),
    );
    const { worlds, states } = await explore(race, { network: 'fifo' });
    expect([worlds.has('12 1 1|'), worlds.has('21 1 1|'), states]).toEqual([true, true, 10]);
  });

  it.each(['any', 'fifo'])("a step can drop a node's own mail on %s, and no other", async (network) => {
    const forgetful = toy(2, {
      act(node) {
        if (node.view === 0)
          return [step(node, { view: 1 }, { sends: [[0, node.id === 0 ? 'own' : 'other']] })];
        return node.id === 0 && node.view === 1 ? [step(node, { view: 2 }, { dropsOwnMail: true })] : [];
      },
      receive: (node, { body }) => (node.view === 2 ? [step(node, { view: body })] : []),
    });
    const { worlds } = await explore(forgetful, { network });
    expect([...worlds.keys()].filter((world) => /^[a-z]/.test(world))).toEqual(['other 1|']);
  });
});

describe('budgets', () => {
  const spenders = (budgets) =>
    toy(
      2,
      { act: (node) => budgets.map((_, cost) => step(node, { view: node.view + 100 ** cost }, { cost })) },
      { budgets },
    );

  it.each([
    [[0, 0], 1],
    [[3, 0], 10],
    [[0, 2], 6],
    [[3, 2], 60],
    [[1, 1, 1], 27],
  ])('%j are shared among the nodes, and apart from each other', async (budgets, states) => {
    expect((await explore(spenders(budgets))).states).toBe(states);
    expect((await explore(spenders(budgets), { subsume: true })).states).toBe(states);
  });
});
