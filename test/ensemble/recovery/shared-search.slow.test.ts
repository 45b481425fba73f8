// One search for many orders of zxids must fail for just those that fail when searched on their own.
import { describe, expect, it } from 'vitest';
import { weakOrderCount, weakOrders } from '../../../src/ensemble/job/weak-orders.js';
import { sharingKey } from '../../../src/ensemble/reductions/grouping.js';
import { searchStart } from '../../../src/ensemble/search-with-fallbacks.js';
import { SharedSearch } from '../../../src/ensemble/shared-search.js';
import { checked, planWith, verdictsOf, weighted } from '../../features/check/checking.js';
import { MUTATIONS, overridesOf } from '../../features/check/mutations.js';
import { naiveSearch } from '../../features/check/naive-search.js';

const CONTROL = { maxStates: Number.POSITIVE_INFINITY, stopReason: () => null };
const OBSERVED = { voters: [1, 2, 3], observers: [4] };
const group = (id, ...ids) => ({ id, members: ids.map((member) => ({ id: member, weight: 1 })) });
const voteOrder = (change) => overridesOf([{ rule: 'totalOrderPredicate', change, rarity: 1 }]);

async function failsAlone(plan, start, onlySchedule = 'rank') {
  const reductions = new Set([...plan.reductions].filter((name) => name !== 'passive-observers'));
  const job = { ...plan.job, stopAtViolation: true };
  const own = { ...plan, job, reductions, properties: [], onlySchedule };
  return (await searchStart(own, start, CONTROL)).witnesses.has('recovers');
}

/** Each start state that fails is hidden in turn among those that pass. */
async function compare(plan) {
  const totals = { failing: 0, passing: 0, apart: 0, fallbacks: [] };
  const sharing = new Map();
  for (const start of plan.starts) {
    const key = sharingKey(start, plan);
    if (!sharing.has(key)) sharing.set(key, { passing: [], failing: [] });
    sharing.get(key)[(await failsAlone(plan, start)) ? 'failing' : 'passing'].push(start);
  }
  for (const { passing, failing } of sharing.values()) {
    for (const start of failing) {
      const { witnesses } = await new SharedSearch(plan, [...passing, start], CONTROL).run();
      expect(witnesses.get('recovers')?.start).toBe(start);
    }
    totals.failing += failing.length;
    totals.passing += passing.length;
    if (passing.length === 0) continue;
    const { witnesses, searches, fallbacks, stoppedBy } = await new SharedSearch(
      plan,
      passing,
      CONTROL,
    ).run();
    expect({ found: witnesses.size, stoppedBy }).toEqual({ found: 0, stoppedBy: null });
    totals.apart += searches - 1;
    totals.fallbacks.push(...fallbacks);
  }
  return totals;
}

/** Changes a release's own rule, which the shared search then trusts as it does the others. */
async function planted(job, overrides) {
  const plan = await planWith(job, overrides);
  return { ...plan, ruleSet: { ...plan.ruleSet, opaque: new Set() } };
}

it.each([
  ['three voters', {}],
  ['an observer', { ensemble: OBSERVED }],
  ['two observers', { ensemble: { voters: [2, 3], observers: [1, 4] } }],
  ['weights', { ensemble: weighted(2, 1, 0) }],
  [
    'groups',
    { ensemble: { voters: [1, 2, 3], observers: [], groups: [group(1, 1), group(2, 2), group(3, 3)] } },
  ],
  ['a server that is down', { servers: 4, down: [2] }],
  ['a lost leader', { servers: 4, leaderLost: 2 }],
  ['a lost leader and an observer', { ensemble: OBSERVED, leaderLost: 3 }],
  ['3.8.0', { rules: '3.8.0' }],
])('with %s, no start state has to be searched on its own', async (_, job) => {
  expect(await compare(await planWith(job))).toMatchObject({ failing: 0, apart: 0, fallbacks: [] });
});

it.each([
  { rules: '3.3.6' },
  { rules: '3.4.5' },
  { rules: '3.4.14', ensemble: { voters: [1, 2], observers: [3] } },
  { rules: '3.5.4', leaderLost: 1 },
  { epochs: [1, 2, 1] },
  { acceptedEpochs: [1, 3, 1] },
  { ensemble: OBSERVED, acceptedEpochs: [1, 1, 1, 3] },
])('it answers as separate searches do for %j', async (job) => {
  const { failing, passing } = await compare(await planWith(job));
  expect(failing + passing).toBeGreaterThan(2);
});

it.each(Object.keys(MUTATIONS.totalOrderPredicate))('and under the vote order "%s"', async (change) => {
  const { failing, passing } = await compare(await planWith({}, voteOrder(change)));
  expect(failing + passing).toBe(13);
});

describe('a planted fault is found in just the start states that have it', () => {
  it('where only equal zxids meet it in the handshake', async () => {
    const refusesEqual = (base) => ({
      nextEpoch(tentative, reporter, leader) {
        const isFirstSync = reporter.id !== leader.id && reporter.disk.acceptedEpoch === 1;
        return isFirstSync && reporter.lastZxid === leader.lastZxid
          ? 50
          : base.nextEpoch(tentative, reporter, leader);
      },
      answerEpoch: (offered, self) => (offered >= 50 ? 'refused' : base.answerEpoch(offered, self)),
    });
    const { failing, passing } = await compare(await planted({}, refusesEqual));
    expect([failing > 0, passing > 0]).toEqual([true, true]);
  });

  it('where only two certain servers meet it, in a later election', async () => {
    const tieStands = (base) => ({
      totalOrderPredicate: (a, b, quorum) =>
        !(a.peerEpoch > 1 && a.zxid === b.zxid && a.leader + b.leader === 3) &&
        base.totalOrderPredicate(a, b, quorum),
    });
    const { failing, passing } = await compare(await planWith({}, tieStands));
    expect([failing > 0, passing > 0]).toEqual([true, true]);
  });

  it.each([
    [
      'has accepted an epoch and not stored it',
      ({ acceptedEpoch, currentEpoch }) => acceptedEpoch > currentEpoch,
    ],
    ['was sent a snapshot by an established leader', ({ zxid }) => zxid === 2n << 32n],
  ])('where only an observer that %s meets it', async (_, isHit) => {
    const refuses = (base) => ({
      answerEpoch: (offered, self) =>
        self.id === 4 && isHit(self.disk) ? 'refused' : base.answerEpoch(offered, self),
    });
    expect((await compare(await planted({ ensemble: OBSERVED }, refuses))).failing).toBe(13);
  });
});

describe('it falls back to separate searches', () => {
  it('if start states disagree about a vote outside a calm run', async () => {
    const plan = await planWith({}, voteOrder('higher id'));
    const { fallbacks, witnesses } = await new SharedSearch(plan, [...plan.starts], CONTROL).run();
    expect([...fallbacks]).toEqual([expect.stringContaining('disagree about a vote')]);
    expect(await failsAlone(plan, witnesses.get('recovers').start)).toBe(true);
  });
});

describe('the two schedules', () => {
  it('differ under 3.4.3, so a small ensemble gets both', async () => {
    const plan = await planWith({ rules: '3.4.3' });
    const failures = { id: 0, rank: 0 };
    for (const start of plan.starts)
      for (const schedule of ['id', 'rank']) failures[schedule] += await failsAlone(plan, start, schedule);
    expect(failures).toEqual({ id: 13, rank: 11 });
    for (const start of plan.starts) {
      const report = await checked({ rules: '3.4.3', zxids: start.disks.map(({ zxid }) => String(zxid)) });
      expect(verdictsOf(report).recovers).toBe('violated');
    }
  });

  it.each(['3.3.6', '3.4.3', '3.9'])('by rank is what a naive search follows, under %s', async (rules) => {
    const plan = {
      ...(await planWith({ rules, zxids: ['1.3', '1.1', '1.2'], down: [3] })),
      onlySchedule: 'rank',
    };
    const { recovers } = naiveSearch(plan).answers.verdicts;
    expect(await failsAlone(plan, plan.first)).toBe(recovers === 'violated');
  });

  it('are named in the report', async () => {
    const notes = async (job) => (await checked(job)).notes.join(' ');
    expect(await notes({})).toContain('two fair schedules');
    expect(await notes({ servers: 5, down: [1, 2] })).toContain('Only the schedule by rank');
    expect(await notes({ without: ['shared-recovery'] })).not.toContain('by rank');
  });
});

it('counts the orders that it lists', () => {
  for (const size of [1, 2, 3, 4, 5]) expect(weakOrderCount(size)).toBe([...weakOrders(size)].length);
});
