// A case is plain data: a job, changes to its rules, and a random walk to where its search begins.

import fc from 'fast-check';
import { begin } from '../../../spec/cluster/start.js';
import { serverIds } from '../../../spec/server/ensemble.js';
import { randomWalk } from '../../support/random-walk.js';
import { planWith, weighted } from './checking.js';
import { overridesOf } from './mutations.js';

const plain = (model) => fc.record(model, { noNullPrototype: true });
const voters = (...ids) => ({ voters: ids, observers: [] });
const group = (id, ...ids) => ({ id, members: ids.map((member) => ({ id: member, weight: 1 })) });

/** Quorum systems, by how many of their servers run. */
// biome-ignore format: a table
export const SHAPES = {
  2: [
    { ensemble: voters(1, 2) },
    { ensemble: voters(1, 2, 3), down: [1] },
    { ensemble: voters(0, 7, 30), down: [30] },
    { ensemble: voters(1, 2, 3), leaderLost: 2 },
    { ensemble: { ...voters(1, 2), oracle: true } },
    { ensemble: { voters: [1], observers: [2] } },
    { ensemble: weighted(2, 1) },
    { ensemble: weighted(1, 0) },
  ],
  3: [
    { ensemble: voters(1, 2, 3) },
    { ensemble: voters(1, 2, 3) },
    { ensemble: voters(1, 2, 3) },
    { ensemble: voters(1, 2, 3, 4), down: [2] },
    { ensemble: voters(1, 2, 3, 4), leaderLost: 4 },
    { ensemble: { voters: [1, 3], observers: [2] } },
    { ensemble: { voters: [1, 2, 3], observers: [4] }, leaderLost: 3 },
    { ensemble: { ...voters(1, 2, 3), oracle: true } },
    { ensemble: weighted(1, 1, 0) },
    { ensemble: weighted(2, 1, 1) },
    { ensemble: weighted(3, 1, 1) },
    { ensemble: weighted(2, -1, 1) },
    { ensemble: { ...voters(1, 2, 3, 4), groups: [group(1, 1), group(2, 2), group(3, 3, 4)] }, down: [4] },
  ],
};

export const RELEASES = [
  '3.3.6',
  '3.4.0',
  '3.4.5',
  '3.4.6',
  '3.4.14',
  '3.5.0',
  '3.5.4',
  '3.5.10',
  '3.6.0',
  '3.8.0',
  '3.9',
  '3.9',
];

export const NO_FAULT = [{}];
export const ONE_FAULT = [{ crashes: 1 }, { giveUps: 1 }, { giveUps: 1 }, { wipes: 1 }, { writes: 1 }];
export const TWO_FAULTS = [
  { giveUps: 2 },
  { crashes: 1, giveUps: 1 },
  { crashes: 1, writes: 1 },
  { giveUps: 1, writes: 1 },
];

/** The search with `recovers` and the one without use different reductions. */
const SCOPES = [{ until: 'elected' }, { skip: ['recovers'] }, {}, {}];

/** The last is one write short of a rollover. */
const ZXIDS = ['1.1', '1.1', '1.1', '1.2', '1.2', '0', '-1', '1.4294967294'];

function disksFor({ voters: ids }) {
  const each = (...values) =>
    fc.array(fc.constantFrom(...values), { minLength: ids.length, maxLength: ids.length });
  return fc.oneof(
    { weight: 3, arbitrary: plain({ zxids: each('1.1', '1.2') }) },
    { weight: 1, arbitrary: plain({ zxids: each(...ZXIDS) }) },
    { weight: 1, arbitrary: plain({ zxids: each(...ZXIDS), epochs: each(1, 2) }) },
    { weight: 1, arbitrary: plain({ zxids: each('1.1', '1.2'), acceptedEpochs: each(1, 1, 2, 3) }) },
  );
}

export function jobs({ shapes, faults, scopes = SCOPES, networks = ['any'], releases = ['3.9'] }) {
  return fc
    .constantFrom(...shapes)
    .chain((shape) =>
      fc.tuple(
        fc.constant(shape),
        disksFor(shape.ensemble),
        fc.constantFrom(...faults),
        fc.constantFrom(...scopes),
        plain({ network: fc.constantFrom(...networks), rules: fc.constantFrom(...releases) }),
      ),
    )
    .map((parts) => Object.assign({}, ...parts))
    .filter(({ writes, until }) => !(writes && until === 'elected'));
}

export function cases(job, { mutations = fc.constant([]), steps = [0] } = {}) {
  return plain({ job, mutations, walk: plain({ steps: fc.constantFrom(...steps), seed: fc.nat(99_999) }) });
}

/** They show lost behaviour in the handshake, which the outcomes say nothing of. */
const PROBES = [
  ...[2, 3].map((count) => [`${count}-established`, ({ established }) => established.length === count]),
  ...[2, 3, 4].map((wanted) => [
    `epoch-${wanted}`,
    ({ established }) => established.some(({ epoch }) => epoch === wanted),
  ]),
  ['write-committed', ({ committed }) => committed.length > 0],
].map(([name, test]) => ({ name, kind: 'sometimes', claim: name, test: ({ history }) => test(history) }));

export async function planOfCase({ job, mutations, walk }, flags = {}) {
  const plan = await planWith(
    { ...job, ...flags },
    mutations.length > 0 ? overridesOf(mutations) : undefined,
  );
  const properties = [...plan.properties, ...(job.until === 'elected' ? [] : PROBES)];
  if (walk.steps === 0) return { ...plan, properties };
  const dice = fc.sample(fc.noBias(fc.nat(2 ** 30 - 1)), { seed: walk.seed, numRuns: walk.steps });
  const from = begin(plan.first, plan.ruleSet).cluster;
  const { transitions } = randomWalk(plan.first, plan.ruleSet, dice, {
    from,
    odds: { 'give-up': 0.1, wipe: 0 },
  });
  const first = { ...plan.first, prefix: [...plan.first.prefix, ...transitions.map(({ action }) => action)] };
  return { ...plan, properties, first, starts: [first] };
}

/** Pairs of rules that differ on the wire, each in another way. */
export const MIXES = {
  versionsDiffer: ['3.4.14', '3.8.0'],
  roundsDiffer: ['3.4.14', '3.5.4'],
  needsBcVote: ['3.4.5', '3.4.14'],
  ordersDiffer: ['3.4.0', '3.4.6'],
  drops: ['3.4.5', '3.9'],
  deafens: ['3.4.5', '3.5.7'],
  hangsUp: ['3.5.10', 'ZOOKEEPER-3720'],
  lacksEpochs: ['3.3.6', '3.4.14'],
};

/** The same jobs, with one of a pair for each server. Some two that run have different rules. */
export function mixed(job, pairs = Object.values(MIXES)) {
  const sides = fc.array(fc.nat(1), { minLength: 5, maxLength: 5 });
  return fc
    .tuple(job, fc.constantFrom(...pairs), sides)
    .map(([{ rules: _rules, ...flags }, pair, chosen]) => {
      const ids = serverIds(flags.ensemble);
      const [first, second] = ids.filter((id) => !flags.down?.includes(id) && id !== flags.leaderLost);
      const sideOf = (id) => (id === second ? 1 - sideOf(first) : chosen[ids.indexOf(id)]);
      const until = pair.includes('3.3.6') && { until: 'elected', skip: [], writes: 0 };
      return { ...flags, ...until, serverRules: ids.map((id) => pair[sideOf(id)]) };
    });
}
