// Small models for the engine's tests. A node is `{ id, view, hidden }` and a message `{ from, body }`.
import { Machine } from '../../src/engine/machine.js';
import { Pacer } from '../../src/engine/pacer.js';
import { Search } from '../../src/engine/search.js';
import { Space } from '../../src/engine/space.js';
import { Tables } from '../../src/engine/tables.js';

export function toy(size, parts, { view = 0, hidden = 0, budgets = [] } = {}) {
  const model = {
    key: (value) => JSON.stringify(value),
    senderOf: ({ from }) => from,
    viewOf: ({ id, view }) => [id, view],
    receive: () => [],
    act: () => [],
    partnerOf: () => undefined,
    actWith: () => [],
    record: (history, label) => [...history, label],
    progressOf: () => 0,
    ...parts,
  };
  const nodes = Array.from({ length: size }, (_, id) => ({ id, view, hidden }));
  return { model, size, budgets, beginning: { nodes, history: [], mail: [] } };
}

/** `sends` is a list of `[to, body]`. */
export function step(node, changes, { sends = [], label = 'step', ...rest } = {}) {
  const sent = sends.map(([to, body]) => ({ to, message: { from: node.id, body } }));
  return { node: { ...node, ...changes }, sent, label, tag: () => label, ...rest };
}

/** A search that has not run yet. `options` has the network, and the reductions to switch on. */
export function searchOf(
  { model, size, budgets, beginning },
  { network = 'any', subsume = false, ...options } = {},
) {
  const tables = new Tables(model, network);
  const space = new Space(new Machine(model, tables), { size, budgets, ...options });
  return new Search(space, space.begin(beginning), subsume);
}

export function worldText(nodes, history) {
  return `${nodes.map(({ view }) => view).join(' ')}|${history}`;
}

export function worldOf({ machine: { tables }, size, historyAt }, state) {
  const nodes = Array.from(state.subarray(0, size), (node) => tables.nodes.values[node]);
  return worldText(nodes, tables.histories.values[state[historyAt]]);
}

/** `worlds` has the first state of each. `changes` has each visible step, with the world that it leads to. */
export async function explore(subject, options = {}, watcher = {}) {
  const search = searchOf(subject, options);
  const [worlds, changes] = [new Map(), new Set()];
  const finished = await search.run(
    {
      onState(state, id) {
        const world = worldOf(search.space, state);
        if (!worlds.has(world)) worlds.set(world, id);
      },
      onEdge(edge, actor, _from, next) {
        if (edge.visible) changes.add(`${actor} ${edge.step.tag()} ${worldOf(search.space, next)}`);
      },
      ...watcher,
    },
    new Pacer(() => false),
  );
  return { search, finished, worlds, changes, states: search.visited.size };
}

/** Each node counts from 0 to `top`. */
export function counters(size, top) {
  return toy(size, { act: (node) => (node.view < top ? [step(node, { view: node.view + 1 })] : []) });
}

/** Node 0 sends 0, 1, 2… to node 1, whose view has a bit for each that it has heard. */
export function stream(length) {
  return toy(2, {
    act: (node) =>
      node.id === 0 && node.view < length
        ? [step(node, { view: node.view + 1 }, { sends: [[1, node.view]] })]
        : [],
    receive: (node, { body }) => [step(node, { view: node.view | (1 << body) })],
  });
}

/** Each node but 0 raises a hand, and tells 0. That keeps a hidden list, and may cheer once it has `needed`. */
export function showOfHands(size, needed) {
  const heard = ({ hidden }) => hidden.toString(2).replaceAll('0', '').length;
  return toy(size, {
    act(node) {
      if (node.view > 0) return [];
      if (node.id > 0) return [step(node, { view: 1 }, { sends: [[0, 'hand']], label: 'raise' })];
      return heard(node) >= needed ? [step(node, { view: 1, hidden: 0 }, { label: 'cheer' })] : [];
    },
    receive: (node, { from }) =>
      node.view > 0 ? [] : [step(node, { hidden: node.hidden | (1 << from) }, { label: 'hear' })],
  });
}
