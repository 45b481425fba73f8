import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Shrinker } from '../../src/engine/shrinker.js';

function shrunk(run, shows, options) {
  const shrinker = new Shrinker(run, options);
  const tried = [];
  for (const { kept, later } of shrinker.candidates()) {
    tried.push([...kept, ...later]);
    if (shows(tried.at(-1))) shrinker.best = tried.at(-1);
  }
  return { best: shrinker.best, tried };
}

const upTo = (length) => Array.from({ length }, (_, at) => at);

test('whatever the test of a run, the result passes it and no single step can go', () => {
  const cases = fc.tuple(fc.array(fc.nat(9), { maxLength: 40 }), fc.constantFrom(1, 3, undefined));
  const property = fc.property(cases, ([run, maxGap]) => {
    const remainder = (steps) => steps.reduce((sum, step) => sum * 3 + step, 0) % 7;
    const shows = (steps) => remainder(steps) === remainder(run);
    const { best } = shrunk(run, shows, { maxGap });
    expect(shows(best)).toBe(true);
    expect(best.filter((_, at) => shows(best.toSpliced(at, 1)))).toEqual([]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test('a long run with few steps that matter takes few tries', () => {
  const { best, tried } = shrunk(upTo(1000), (run) => run.includes(17) && run.includes(800));
  expect(best).toEqual([17, 800]);
  expect(tried.length).toBeLessThan(60);
});

test('with a gap of one, steps go singly, from the last', () => {
  expect(shrunk(upTo(3), () => false, { maxGap: 1 }).tried.map(String)).toEqual(['0,1', '0,2', '1,2']);
});

test('a group goes at once, where its steps cannot go one by one', () => {
  const isOdd = (step) => step % 2 === 1;
  const shows = (run) => ['0,1,2,3,4', '0,2,4'].includes(String(run));
  expect(shrunk(upTo(5), shows).best).toEqual(upTo(5));
  expect(shrunk(upTo(5), shows, { groups: [isOdd] }).best).toEqual([0, 2, 4]);
});
