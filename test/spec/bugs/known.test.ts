import { expect, test } from 'vitest';
import { isKnown4040 } from '../../../spec/bugs/known.js';
import { settle } from '../../../spec/calm/settle.js';
import { perform } from '../../../spec/cluster/cluster.js';
import { begin } from '../../../spec/cluster/start.js';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import { TODAY } from '../../../spec/releases/rule-set.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { majorityEnsemble } from '../../../spec/server/ensemble.js';
import { makeZxid } from '../../../spec/server/zxid.js';

/** The last server starts beside the others, which are established behind server 2 in epoch 2. */
function latecomer(disk, rules, size = 3) {
  const ensemble = majorityEnsemble(size);
  const conditions = { ensemble, network: 'any', until: 'established', down: [], committed: 0n };
  const disks = ensemble.voters.map((id) => (id === size ? disk : makeDisk(makeZxid(1, 1), 2)));
  const prefix = ensemble.voters.map((server) =>
    server === size ? { action: 'start', server } : { action: 'resume', server, peer: 2 },
  );
  return begin({ conditions, disks, prefix }, { ...TODAY, rules });
}

const today = releaseRuleSet('3.9').rules;
const accepted = (epoch) => makeDisk(makeZxid(1, 1), 1, epoch);

test.each([
  ['has accepted a higher epoch', accepted(3), today, 'cycle', true],
  ['has not', accepted(2), today, 'settled', false],
  ['refuses every epoch', accepted(1), { ...today, answerEpoch: () => 'refused' }, 'cycle', false],
  [
    'never decides',
    accepted(3),
    { ...today, ooePredicate: () => false, joinsInRound: () => false },
    'stuck',
    false,
  ],
])('a latecomer that %s', (_does, disk, rules, end, isKnown) => {
  const { cluster, setup } = latecomer(disk, rules);
  const run = settle(cluster, setup);
  expect([run.end, isKnown4040(run)]).toEqual([end, isKnown]);
});

test('a cycle with another server stuck beside it is something worse', () => {
  const rules = { ...today, acceptsNotification: (_notification, self) => self.id !== 1 };
  const { cluster, setup } = latecomer(accepted(3), rules, 5);
  const run = settle(perform(cluster, { action: 'give-up', server: 1 }, setup).after, setup);
  expect([run.end, isKnown4040(run)]).toEqual(['cycle', false]);
});
