import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fairCycle, forEachComponent } from '../../src/engine/fair-cycles.js';
import { Pacer } from '../../src/engine/pacer.js';
import { seeded } from '../support/seeded.js';

const SIZE = 5;
const NODES = [...Array(SIZE).keys()];
const node = fc.nat(SIZE - 1);
const someArcs = fc.array(fc.record({ from: node, to: node, task: fc.nat(2) }), { maxLength: 12 });

function graphOf(arcs, size = SIZE) {
  const forEachArc = (at, visit) => {
    for (const { from, to, task } of arcs) if (from === at) visit(to, task);
  };
  return { size, forEachArc };
}

/** A run that takes just these arcs, each of them for ever. */
function isFair(taken, arcs) {
  const isEnabled = (task, at) => arcs.some((arc) => arc.from === at && arc.task === task);
  return [0, 1, 2].every((task) => taken.some((arc) => arc.task === task || !isEnabled(task, arc.from)));
}

/** Tries each set of nodes as the one that a run stays in. */
function nodesOnFairCycles(arcs) {
  const found = new Set();
  for (let bits = 1; bits < 2 ** SIZE; bits++) {
    const nodes = NODES.filter((at) => bits & (1 << at));
    const inside = arcs.filter(({ from, to }) => nodes.includes(from) && nodes.includes(to));
    const reachesAll = (start) => {
      const reached = new Set(inside.filter(({ from }) => from === start).map(({ to }) => to));
      for (const at of reached) for (const { from, to } of inside) if (from === at) reached.add(to);
      return reached.size === nodes.length;
    };
    if (nodes.every(reachesAll) && isFair(inside, arcs)) for (const at of nodes) found.add(at);
  }
  return found;
}

test('it finds a fair cycle through just the nodes that have one', async () => {
  const property = fc.asyncProperty(someArcs, async (arcs) => {
    const graph = graphOf(arcs);
    const found = new Set();
    await forEachComponent(graph, new Pacer(() => false), (component) => {
      for (const start of component) {
        const cycle = fairCycle(graph, new Set(component), start);
        if (!cycle) continue;
        found.add(start);
        expect([start, ...cycle.map(({ to }) => to)]).toEqual([...cycle.map(({ from }) => from), start]);
        expect(arcs).toEqual(expect.arrayContaining(cycle));
        expect(isFair(cycle, arcs)).toBe(true);
      }
    });
    expect(found).toEqual(nodesOnFairCycles(arcs));
  });
  await fc.assert(property, seeded(150));
});

test('a long cycle does not overflow the stack', async () => {
  const size = 30_000;
  const sizes = [];
  const ring = { size, forEachArc: (at, visit) => visit((at + 1) % size, 0) };
  await forEachComponent(ring, new Pacer(() => false), ({ length }) => sizes.push(length));
  expect(sizes).toEqual([size]);
});
