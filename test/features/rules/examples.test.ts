import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { coldCluster, movesOf, perform, takeMove } from '../../../spec/cluster/cluster.js';
import { makeSetup } from '../../../spec/cluster/setup.js';
import { TODAY } from '../../../spec/releases/rule-set.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { majorityEnsemble } from '../../../spec/server/ensemble.js';
import { loadRules } from '../../../src/features/rules/load-rules.js';
import { ROOT } from '../../support/cli.js';

const CONDITIONS = { ensemble: majorityEnsemble(3), network: 'any', down: [], committed: 0n };
const SCHEDULES = fc.sample(fc.array(fc.nat(999), { minLength: 120, maxLength: 120 }), {
  seed: 4,
  numRuns: 60,
});

/** Whether two rule sets take the same steps on every one of the random schedules. */
function actAlike(pair, until, faults) {
  const [left, right] = pair.map((rules) => makeSetup({ ...CONDITIONS, until }, { ...TODAY, rules }));
  return SCHEDULES.every((choices) => {
    let cluster = coldCluster(left, [makeDisk(1n), makeDisk(1n), makeDisk(1n)]);
    return choices.every((choice) => {
      const moves = cluster.servers
        .flatMap((server) => movesOf(cluster, server, left))
        .filter(({ fault }) => !fault || (faults.includes(fault) && cluster.spent[fault] < 2));
      const { action, step, after } = takeMove(cluster, moves[choice % moves.length], left);
      const other = perform(cluster, action, right);
      cluster = after;
      return other !== null && sameValue(other.step, step);
    });
  });
}

const rulesOf = async (name) => (await loadRules(name)).ruleSet.rules;
const exampleOf = (issue) => rulesOf(join(ROOT, `docs/examples/zookeeper-${issue}.ts`));

test.each([
  [3537, '3.5.10', '3.6.3', 'established'],
  [1818, '3.5.4', '3.5.5', 'established'],
  [1514, '3.4.3', '3.4.4', 'elected'],
])('the patch of %i turns %s into %s', async (issue, before, after, until) => {
  const example = await exampleOf(issue);
  expect(actAlike([example, await rulesOf(before)], until, ['giveUps'])).toBe(false);
  expect(actAlike([example, await rulesOf(after)], until, ['giveUps'])).toBe(true);
});

test('the patch of 261 is what 3.6.0 has, 3537 aside', async () => {
  const [example, before] = [await exampleOf(261), await rulesOf('3.5.10')];
  const { wipedDisk, acceptsLookingVote, checkEpochAck } = await rulesOf('ZOOKEEPER-261-fixed');
  const after = { ...before, wipedDisk, acceptsLookingVote, checkEpochAck };
  expect(actAlike([example, before], 'established', ['wipes'])).toBe(false);
  expect(actAlike([example, after], 'established', ['wipes'])).toBe(true);
});
