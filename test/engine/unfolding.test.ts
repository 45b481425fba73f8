import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { NONE } from '../../src/engine/edge.js';
import { Machine } from '../../src/engine/machine.js';
import { shrink } from '../../src/engine/shrink-path.js';
import { Space } from '../../src/engine/space.js';
import { stepsTo, Unfolding } from '../../src/engine/unfolding.js';
import { seeded } from '../support/seeded.js';
import { firstState, naiveMoves, randomToy, toyTables } from './random-toys.js';
import { explore, showOfHands, step, worldOf, worldText } from './toys.js';

const ALL = { fold: true, replies: true, subsume: true };

/** `searched` is the subject itself, or a model that guesses at it. */
async function unfolder(subject, searched = subject) {
  const { search, worlds } = await explore(searched, ALL);
  const { machine } = search.space;
  const plain = new Space(
    searched === subject ? machine : new Machine(subject.model, machine.tables),
    subject,
  );
  const unfolding = new Unfolding(search, plain, subject.beginning, () => false);
  const pathTo = (world) => {
    const end = unfolding.reach(worlds.get(world));
    return end && stepsTo(end);
  };
  const shrunk = (path, isMet) =>
    shrink(plain, plain.begin(subject.beginning), path, {
      sameInput: (a, b) => a.step.label === b.step.label,
      isMet: (end) => isMet(worldOf(plain, end)),
    });
  /** Takes the steps without the engine. Null if one is impossible. */
  const replayed = (path) => {
    let state = firstState(subject);
    for (const { actor, edge } of path) {
      const message = edge.message === NONE ? undefined : machine.tables.messages.values[edge.message];
      const wanted = JSON.stringify([actor, message, edge.step]);
      const moves = naiveMoves(subject, 'any', state);
      state = moves.find((move) => JSON.stringify([move.actor, move.message, move.step]) === wanted)?.after;
      if (!state) return null;
    }
    return worldText(state.nodes, state.history);
  };
  return { worlds, pathTo, shrunk, replayed };
}

const labelsOf = (path) => path.map(({ edge }) => edge.step.label).sort();

it('unfolding puts back the quiet steps, and shrinking drops what the goal does not need', async () => {
  const { pathTo, shrunk } = await unfolder(showOfHands(5, 2));
  const path = pathTo('1 1 1 1 1|');
  expect(labelsOf(path)).toEqual(['cheer', 'hear', 'hear', 'raise', 'raise', 'raise', 'raise']);
  const short = shrunk(path, (world) => world.startsWith('1'));
  expect(labelsOf(short)).toEqual(['cheer', 'hear', 'hear', 'raise', 'raise']);
});

it('every world of a random model has real steps, and none of them is spare after shrinking', async () => {
  const property = fc.asyncProperty(toyTables, async (table) => {
    const { worlds, pathTo, shrunk, replayed } = await unfolder(randomToy({ ...table, size: 2 }, 'any'));
    for (const world of [...worlds.keys()].slice(-12)) {
      const path = pathTo(world);
      expect(replayed(path)).toBe(world);
      const short = shrunk(path, (end) => end === world);
      expect(replayed(short)).toBe(world);
      for (const at of short.keys()) expect(replayed(short.toSpliced(at, 1))).not.toBe(world);
    }
  });
  await fc.assert(property, seeded(25));
});

describe('a model that guesses', () => {
  /** Keeps no list, and cheers when its inbox has enough hands. */
  function guessing(real, needed) {
    const act = (node) => {
      if (node.id > 0 || node.view > 0) return real.model.act(node);
      const cheer = step(node, { view: 1 }, { label: 'cheer' });
      return { dependsOn: () => true, steps: (hands) => (hands.length >= needed ? [cheer] : []) };
    };
    return { ...real, model: { ...real.model, act, receive: () => [] } };
  }

  it('is unfolded into the real steps behind each guess', async () => {
    const real = showOfHands(4, 2);
    const { worlds, pathTo, replayed } = await unfolder(real, guessing(real, 2));
    expect([...worlds.keys()].sort()).toEqual([...(await explore(real)).worlds.keys()].sort());
    for (const world of worlds.keys()) expect(replayed(pathTo(world))).toBe(world);
  });

  it('gets no path for a guess that no real steps bear out', async () => {
    const real = showOfHands(4, 2);
    const { worlds, pathTo } = await unfolder(real, guessing(real, 1));
    expect(worlds.has('1 1 0 0|')).toBe(true);
    expect(pathTo('1 1 0 0|')).toBeNull();
  });
});
