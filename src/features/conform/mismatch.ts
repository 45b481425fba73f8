import { perform, type Transition } from '../../../spec/cluster/cluster.js';
import { begin } from '../../../spec/cluster/start.js';
import { Walk } from '../../../spec/cluster/walk.js';
import type { RuleSet } from '../../../spec/releases/rule-set.js';
import type { Trace } from '../../documents/trace-schema.js';
import { Shrinker } from '../../engine/shrinker.js';
import { retake } from '../../ensemble/schedule/retake.js';
import { recordTrace } from '../../ensemble/traces/record.js';
import { compareRuns, type Divergence } from './compare.js';
import type { Driver } from './driver.js';
import { performWithStrays, type Trial } from './random-runs.js';

const TRIALS_SHRUNK = 3;

type FailedTrial = Trial & { readonly divergence: Divergence };

export interface Mismatch extends Omit<Divergence, 'at'> {
  /** The spec's side. Its last step is the one that differs, and no single step before it can go. */
  readonly trace: Trace;
}

export function describeDivergence({ server, differences }: Omit<Divergence, 'at'>): string {
  const parts = differences.map(({ what, spec, jar }) => `${what}: ${jar} on the class, ${spec} in the spec`);
  return `server ${server} differs in ${parts.join('; and in ')}`;
}

/** Shrinking ends at a local minimum, so a few trials are shrunk and the best is kept. */
export async function shortestMismatch(
  driver: Driver,
  ruleSet: RuleSet,
  failed: readonly FailedTrial[],
): Promise<Mismatch> {
  const earliest = failed.toSorted((a, b) => a.divergence.at - b.divergence.at).slice(0, TRIALS_SHRUNK);
  const shrunk: Mismatch[] = [];
  for (const trial of earliest) shrunk.push(await shrunkMismatch(driver, ruleSet, trial));
  return shrunk.sort((a, b) => a.trace.steps.length - b.trace.steps.length)[0];
}

/** If the trial delivered only messages that were really sent, so does the shrunk run. */
async function shrunkMismatch(
  driver: Driver,
  ruleSet: RuleSet,
  { start, steps, divergence: found }: FailedTrial,
): Promise<Mismatch> {
  const cold = begin({ ...start, prefix: [] }, ruleSet);
  const { setup, cluster } = cold;
  const isSent = ({ before, action }: Transition): boolean => perform(before, action, setup) !== null;
  const compare = async (run: readonly Transition[]): Promise<Divergence | null> =>
    (await compareRuns(driver, [{ ...setup, steps: run }]))[0];

  const actions = steps.slice(0, found.at + 1).map(({ action }) => action);
  const faulty = new Walk(cluster, setup).takePossible(actions, performWithStrays).transitions;
  const performer = faulty.every(isSent) ? perform : performWithStrays;
  const shrinker = new Shrinker(faulty);
  for (const candidate of shrinker.candidates()) {
    const run = retake(candidate, cold, performer);
    const divergence = await compare(run);
    if (divergence) shrinker.best = run.slice(0, divergence.at + 1);
  }
  const transitions = shrinker.best;

  // A class that does not answer the same way twice keeps the difference that was first seen.
  const { server, differences } = (await compare(transitions)) ?? found;
  const diagnosis = `On ZooKeeper ${driver.version}, ${describeDivergence({ server, differences })}`;
  const trace = recordTrace({ property: null, diagnosis }, { start, ruleSet, transitions });
  for (const [at, transition] of transitions.entries()) if (!isSent(transition)) trace.steps[at].stray = true;
  return { server, differences, trace };
}
