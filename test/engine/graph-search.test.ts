import { expect, it } from 'vitest';
import { GraphSearch } from '../../src/engine/graph-search.js';

// 0 is a node like any other, and there is a cycle through it.
const SUCCESSORS = { 0: [1, 2], 1: [3], 2: [3, 4], 3: [0], 4: [] };

function explored(order, keyOf = (node) => node) {
  const search = new GraphSearch(keyOf, order);
  const visits = [];
  search.add(0);
  for (let node = search.next(); node !== undefined; node = search.next()) {
    visits.push(node);
    for (const next of SUCCESSORS[node]) search.add(next, `from ${node}`);
  }
  return { search, visits };
}

it.each([
  ['breadth-first', [0, 1, 2, 3, 4], 'from 1'],
  ['depth-first', [0, 2, 4, 3, 1], 'from 2'],
])('%s visits each node once, and keeps the step that first led to it', (order, expected, stepTo3) => {
  const { search, visits } = explored(order);
  expect(visits).toEqual(expected);
  expect([search.reached.get(0), search.reached.get(3)]).toEqual([null, stepTo3]);
});

it('takes nodes with one key for one node', () => {
  expect(explored('breadth-first', (node) => node % 3).visits).toEqual([0, 1, 2]);
});

it('goes on with what is added after the frontier has run empty', () => {
  const { search } = explored('breadth-first');
  search.add(4);
  search.add(5);
  expect([search.next(), search.next()]).toEqual([5, undefined]);
});

it('lets a caller put off the test for a new node until it takes the node', () => {
  const search = new GraphSearch(String);
  search.push(7);
  search.push(7);
  expect([search.reach(search.next()), search.reach(search.next())]).toEqual([true, false]);
});
