import { type Budgets, NO_FAULTS } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import type { GrantingPolicy } from '../../../spec/oracle/policy.js';
import { type Disk, makeDisk } from '../../../spec/server/disk.js';
import { type Ensemble, majorityEnsemble } from '../../../spec/server/ensemble.js';
import { makeZxid, NO_DATA } from '../../../spec/server/zxid.js';
import { startOf } from './random-starts.js';

export interface SmallSearch {
  readonly name: string;
  readonly start: Start;
  readonly budgets: Budgets;
}

function search(
  name: string,
  ensemble: Ensemble,
  disks: readonly Disk[],
  faults: Partial<Budgets>,
  oraclePolicy?: GrantingPolicy,
): SmallSearch {
  const start = startOf(ensemble, disks, 'elected');
  const conditions = { ...start.conditions, ...(oraclePolicy && { oraclePolicy }) };
  return { name, start: { ...start, conditions }, budgets: { ...NO_FAULTS, ...faults } };
}

const THREE = majorityEnsemble(3);
const WEIGHTS = [{ id: 1, members: [1, 2, 0].map((weight, at) => ({ id: at + 1, weight })) }];
const EMPTY = Array<Disk>(3).fill(makeDisk(0n));
/** 1 wins by epoch, and 2 beats 3 by zxid. */
const UNEQUAL = [makeDisk(makeZxid(1, 1), 2), makeDisk(makeZxid(1, 2)), makeDisk(makeZxid(1, 1))];

/** Small enough that a search with every tally stored takes seconds. */
// biome-ignore format: a table
export const SEARCHES: readonly SmallSearch[] = [
  search('3 voters with unequal data, 1 crash', THREE, UNEQUAL, { crashes: 1 }),
  search('3 voters, one with zxid -1, 1 give-up', THREE, EMPTY.with(2, makeDisk(NO_DATA)), { giveUps: 1 }),
  search('3 voters of weights 1, 2 and 0', { ...THREE, groups: WEIGHTS }, EMPTY, {}),
  search('3 voters and an oracle', { ...THREE, oracle: true }, EMPTY, {}),
  search('2 voters and any oracle, 1 give-up', { ...majorityEnsemble(2), oracle: true }, EMPTY.slice(1), { giveUps: 1 }, 'any'),
  search('2 voters and an observer, 1 crash, 1 give-up', { voters: [1, 2], observers: [3] }, EMPTY, { crashes: 1, giveUps: 1 }),
  search('3 voters with equal data, 1 give-up', THREE, EMPTY, { giveUps: 1 }),
];
