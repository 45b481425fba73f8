import { expect, test } from 'vitest';
import { movesOf, takeMove } from '../../../spec/cluster/cluster.js';
import { FAULTS, NO_FAULTS } from '../../../spec/cluster/setup.js';
import { begin } from '../../../spec/cluster/start.js';
import { TODAY } from '../../../spec/releases/rule-set.js';
import { canonicalKey } from '../../../spec/server/canonical-key.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { distinctSteps } from '../../../src/features/conform/distinct-steps.js';

/** Each (state, input) that a plain search of whole clusters meets. */
function naiveSteps(start, budgets) {
  const { setup, cluster: first } = begin(start, TODAY);
  const keyOf = ({ servers, everSent, spent }) =>
    canonicalKey([servers, everSent.map(canonicalKey).sort(), spent]);
  const clusters = new Map([[keyOf(first), first]]);
  const steps = new Set();
  for (const cluster of clusters.values()) {
    for (const server of cluster.servers) {
      for (const move of movesOf(cluster, server, setup)) {
        const { after } = takeMove(cluster, move, setup);
        if (FAULTS.some((fault) => after.spent[fault] > budgets[fault])) continue;
        if (move.fault !== 'crashes') steps.add(canonicalKey([server, move.action]));
        const key = keyOf(after);
        if (!clusters.has(key)) clusters.set(key, after);
      }
    }
  }
  return steps;
}

test.each([
  [{ voters: [1, 2], observers: [] }, { giveUps: 1 }],
  [{ voters: [1, 2], observers: [] }, { crashes: 1 }],
  [
    { voters: [1], observers: [2] },
    { crashes: 1, giveUps: 1 },
  ],
])('the walks take every step that a plain search of %j with %j meets', async (ensemble, faults) => {
  const conditions = { ensemble, network: 'any', until: 'elected', down: [], committed: 0n };
  const start = { conditions, disks: [makeDisk(0n), makeDisk(0n)], prefix: [] };
  const budgets = { ...NO_FAULTS, ...faults };
  const { complete, count, walks } = await distinctSteps(start, budgets, TODAY);
  const down = begin(start, TODAY).cluster.servers;
  const walked = new Set(
    walks.flatMap((walk) =>
      walk.map(({ action }, at) =>
        canonicalKey([walk[at - 1]?.step.server ?? down[action.server - 1], action]),
      ),
    ),
  );
  const expected = naiveSteps(start, budgets);
  expect(expected.size).toBeGreaterThan(50);
  expect([...expected].filter((step) => !walked.has(step))).toEqual([]);
  expect([complete, count]).toEqual([true, walked.size]);
});
