import fc from 'fast-check';
import { expect, test } from 'vitest';
import { begin } from '../../../spec/cluster/start.js';
import { Walk } from '../../../spec/cluster/walk.js';
import { TODAY } from '../../../spec/releases/rule-set.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { majorityEnsemble } from '../../../spec/server/ensemble.js';
import { Shrinker } from '../../../src/engine/shrinker.js';
import { retake } from '../../../src/ensemble/schedule/retake.js';
import { runSchedule, schedules } from '../../../src/ensemble/schedule/schedule.js';

function three(network, down = []) {
  const conditions = { ensemble: majorityEnsemble(3), network, until: 'established', down, committed: 0n };
  const { setup, cluster } = begin({ conditions, disks: Array(3).fill(makeDisk(0n)), prefix: [] }, TODAY);
  return { setup, cluster };
}

const actionsOf = (run) => run.map(({ action }) => action);
const sample = (count) => fc.sample(schedules(400), { seed: 1, numRuns: count, unbiased: true });

test.each(['any', 'fifo'])('on %s, a schedule takes only steps that the spec allows', (network) => {
  const { setup, cluster } = three(network, [3]);
  const runs = sample(40).map((schedule) => runSchedule(schedule, cluster, setup));
  expect(runs.flat().length).toBeGreaterThan(1000);
  for (const run of runs)
    expect(new Walk(cluster, setup).takePossible(actionsOf(run)).actions).toEqual(actionsOf(run));
});

test('schedules get as far as committed writes, and through every fault', () => {
  const { setup, cluster } = three('any');
  const kinds = sample(60).flatMap((schedule) =>
    runSchedule(schedule, cluster, setup).map(({ step }) => step.event.kind),
  );
  expect([...new Set(kinds)]).toEqual(
    expect.arrayContaining(['up-to-date', 'committed', 'crashed', 'wiped', 'gave-up', 'timed-out']),
  );
});

function upToTwoLeading(run) {
  const at = run.findIndex(
    ({ after }) => after.servers.filter(({ view }) => view.state === 'LEADING').length === 2,
  );
  return at < 0 ? null : run.slice(0, at + 1);
}

function longTwoLeading() {
  const { setup, cluster } = three('any');
  const runs = sample(100).map((schedule) => upToTwoLeading(runSchedule(schedule, cluster, setup)));
  return { cluster, setup, faulty: runs.find((run) => run?.length > 40) };
}

test('a shrunk run still shows the fault, and has no step to spare', () => {
  const { cluster, setup, faulty } = longTwoLeading();
  const shrinker = new Shrinker(faulty);
  for (const candidate of shrinker.candidates())
    shrinker.best = upToTwoLeading(retake(candidate, { cluster, setup })) ?? shrinker.best;
  const actions = actionsOf(shrinker.best);
  const shows = (kept) => upToTwoLeading(new Walk(cluster, setup).takePossible(kept).transitions) !== null;
  expect(actions.length).toBeLessThan(faulty.length / 2);
  expect(shows(actions)).toBe(true);
  expect(actions.filter((_, at) => shows(actions.toSpliced(at, 1)))).toEqual([]);
});
