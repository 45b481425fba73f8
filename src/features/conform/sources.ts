// The runs of the spec that the class is held to.
import fc from 'fast-check';
import type { Start } from '../../../spec/cluster/start.js';
import { hasReconfig, whyNoChange } from '../../../spec/releases/changes-of-members.js';
import type { RuleSet } from '../../../spec/releases/rule-set.js';
import { InputError } from '../../text/input-error.js';
import { distinctSteps } from './distinct-steps.js';
import { scheduledRuns, strayRuns, type Trial } from './random-runs.js';
import { changeStarts, oracleStarts, plainStarts, starts } from './random-starts.js';
import { isElectionStep } from './script.js';
import { SEARCHES } from './searches.js';

const SIZES = [3, 4, 5];
const STRAY_SHARE = 1 / 4;
const RUNS_PER_BATCH = 25;
const WALKS_PER_BATCH = 500;

export interface Source {
  readonly name: string;
  readonly distinct?: number;
  readonly note?: string;
  readonly batches: Iterable<readonly Trial[]>;
}

/** Whole ensembles come first, the plainest first, since a mismatch there makes the clearest trace. */
export async function* sourcesOf(ruleSet: RuleSet, steps: number, seed: number): AsyncGenerator<Source> {
  const shapes = [
    { name: '3 plain voters', size: 3, from: plainStarts },
    ...SIZES.map((size) => ({ name: `${size} servers`, size, from: starts(size) })),
  ];
  const seeds = fc.sample(fc.integer(), { seed, numRuns: shapes.length, unbiased: true });
  const wanted = (steps * (1 - STRAY_SHARE)) / shapes.length;
  for (const [at, { name, size, from }] of shapes.entries()) {
    const batches = sampled(scheduledRuns(from, size, ruleSet), wanted, seeds[at], ruleSet);
    yield { name: `random schedules of ${name}`, batches };
  }
  const strays = fc.oneof(...SIZES.map((size) => strayRuns(starts(size), ruleSet)));
  yield {
    name: 'made-up notifications to one server',
    batches: sampled(strays, steps * STRAY_SHARE, seed, ruleSet),
  };

  for (const [name, trials, share] of extensionsOf(ruleSet))
    yield { name, batches: sampled(trials, steps * share, seed, ruleSet) };

  for (const { name, start, budgets } of SEARCHES) {
    const { complete, count, walks } = await distinctSteps(start, budgets, ruleSet);
    const batches = Array.from({ length: Math.ceil(walks.length / WALKS_PER_BATCH) }, (_, batch) =>
      walks
        .slice(batch * WALKS_PER_BATCH, (batch + 1) * WALKS_PER_BATCH)
        .map((walk) => ({ start, steps: walk })),
    );
    const note = complete ? undefined : `The search of ${name} was stopped after ${count} distinct steps.`;
    yield { name: `search of ${name}`, distinct: count, note, batches };
  }
}

/** Runs of a kind of their own. Their `share` of the steps comes on top. */
type Extension = [name: string, trials: fc.Arbitrary<Trial>, share: number];

function extensionsOf(ruleSet: RuleSet): Extension[] {
  const { release } = ruleSet;
  const onTcp = starts(3).map(
    (start): Start => ({ ...start, conditions: { ...start.conditions, network: 'tcp' } }),
  );
  const [rolling, reconfig] = [changeStarts('rolling'), changeStarts('reconfig')];
  // A message takes three steps on `tcp`, so those runs are longer.
  const extensions: Extension[] = [
    ['random schedules of 3 servers on tcp', scheduledRuns(onTcp, 6, ruleSet), 0.05],
  ];
  if (!whyNoChange(release, { by: 'rolling' }))
    extensions.push(['random schedules of rolling restarts', scheduledRuns(rolling, 2, ruleSet), 0.02]);
  if (hasReconfig(release)) {
    extensions.push(['random schedules of reconfigs', scheduledRuns(reconfig, 4, ruleSet), 0.1]);
    extensions.push(['made-up configurations to one server', strayRuns(reconfig, ruleSet), 0.03]);
  }
  if (ruleSet.rules.consultsOracle()) {
    const granting = fc.oneof(oracleStarts(2), oracleStarts(2), oracleStarts(3));
    extensions.push([
      'random schedules with an oracle that grants',
      scheduledRuns(granting, 2, ruleSet),
      0.05,
    ]);
    extensions.push(['made-up notifications with an oracle that grants', strayRuns(granting, ruleSet), 0.02]);
  }
  return extensions;
}

function* sampled(
  trials: fc.Arbitrary<Trial>,
  wanted: number,
  seed: number,
  ruleSet: RuleSet,
): Generator<Trial[]> {
  // Each batch has a seed of its own, so that two neighbouring values of `--seed` share no batch.
  const [seeds] = fc.sample(fc.infiniteStream(fc.integer()), { seed, numRuns: 1, unbiased: true });
  for (let made = 0; made < wanted; ) {
    const batch = fc.sample(trials, { seed: seeds.next().value, numRuns: RUNS_PER_BATCH, unbiased: true });
    const count = batch.reduce((sum, { steps }) => sum + steps.filter(isElectionStep).length, 0);
    if (count === 0) throw nothingToCompare(ruleSet);
    made += count;
    yield batch;
  }
}

export function nothingToCompare({ name }: Pick<RuleSet, 'name'>): InputError {
  return new InputError(`${name}: no server starts under these rules, so there is nothing to compare`);
}
