import { BRANCHES, type Branch, branchesOf } from '../../../spec/cluster/branches.js';
import type { RuleSet } from '../../../spec/releases/rule-set.js';
import { InputError } from '../../text/input-error.js';
import type { JarOptions } from '../java/jvm.js';
import { loadRules, type RulesSource } from '../rules/load-rules.js';
import { compareRuns } from './compare.js';
import { type Driver, withDriver } from './driver.js';
import { branchesIn, casesIn, RULES_OF_THE_CLASS, rulesOfJar } from './jar-rules.js';
import { type Mismatch, shortestMismatch } from './mismatch.js';
import { isElectionStep } from './script.js';
import { nothingToCompare, sourcesOf } from './sources.js';

export const DEFAULT_STEPS = 200_000;
export const DEFAULT_SEED = 1;
const MAX_STEPS = 1_000_000_000;
const MAX_SEED = 2 ** 31 - 1;

export interface ConformOptions extends JarOptions {
  /** A release or a rules file. The jar's own release unless given. */
  readonly rules?: RulesSource;
  /** The least number of random steps. The exhaustive searches come on top. */
  readonly steps?: number;
  readonly seed?: number;
}

export interface Conformance {
  readonly format: 'flecheck-conformance';
  readonly version: 1;
  readonly jar: { readonly version: string };
  readonly rules: string;
  readonly seed: number;
  /** Election steps that the class took as the spec does. */
  readonly steps: number;
  /** Where those steps came from, in the order of their running. */
  readonly sources: readonly { readonly name: string; readonly steps: number; readonly distinct?: number }[];
  /** How often each branch that these rules have was among those steps. */
  readonly branches: Readonly<Record<string, number>>;
  /** The same for what a reconfig, the `tcp` network and an oracle add. */
  readonly extensions: Readonly<Record<string, number>>;
  /** The run ends at the first. */
  readonly mismatches: readonly Mismatch[];
  readonly notes: readonly string[];
}

/** Does this build of ZooKeeper behave as the spec says? */
export async function conform(options: ConformOptions): Promise<Conformance> {
  const { jar, rules, steps = DEFAULT_STEPS, seed = DEFAULT_SEED } = options;
  requireStepsAndSeed(steps, seed);
  const named = rules === undefined ? undefined : (await loadRules(rules)).ruleSet;
  return withDriver(options, (driver) =>
    conformOn(driver, named ?? rulesOfJar(jar, driver.version), steps, seed),
  );
}

export function requireStepsAndSeed(steps: number, seed: number): void {
  for (const [flag, value, most] of [
    ['steps', steps, MAX_STEPS],
    ['seed', seed, MAX_SEED],
  ] as const) {
    if (!Number.isInteger(value) || value < 0 || value > most)
      throw new InputError(`--${flag}: expected one whole number from 0 to ${most}`);
  }
}

export async function conformOn(
  driver: Driver,
  ruleSet: RuleSet,
  randomSteps: number,
  seed: number,
): Promise<Conformance> {
  const branches: Partial<Record<Branch, number>> = Object.fromEntries(
    branchesIn(ruleSet).map((branch) => [branch, 0]),
  );
  const cases = casesIn(ruleSet);
  const extensions = Object.fromEntries(cases.map(([name]) => [name, 0]));
  const sources: Conformance['sources'][number][] = [];
  const notes = uncheckedRulesNote(ruleSet);
  const mismatches: Mismatch[] = [];

  for await (const { name, distinct, note, batches } of sourcesOf(ruleSet, randomSteps, seed)) {
    const source = { name, steps: 0, ...(distinct !== undefined && { distinct }) };
    sources.push(source);
    if (note) notes.push(note);
    for (const trials of batches) {
      const runs = trials.map(({ start, steps }) => ({ ...start.conditions, steps }));
      const divergences = await compareRuns(driver, runs);
      const agreed = runs
        .flatMap(({ steps }, run) => steps.slice(0, divergences[run]?.at))
        .filter(isElectionStep);
      source.steps += agreed.length;
      for (const branch of agreed.flatMap(({ step }) => branchesOf(step.event)))
        if (BRANCHES[branch].part === 'election') branches[branch] = (branches[branch] ?? 0) + 1;
      for (const [name, test] of cases) extensions[name] += agreed.filter(test).length;
      const failed = divergences.flatMap((divergence, run) =>
        divergence ? [{ ...trials[run], divergence }] : [],
      );
      if (failed.length > 0) mismatches.push(await shortestMismatch(driver, ruleSet, failed));
      if (mismatches.length > 0) break;
    }
    if (mismatches.length > 0) break;
  }

  const steps = sources.reduce((sum, source) => sum + source.steps, 0);
  if (steps === 0 && mismatches.length === 0) throw nothingToCompare(ruleSet);
  const heading = { format: 'flecheck-conformance', version: 1, jar: { version: driver.version } } as const;
  return { ...heading, rules: ruleSet.name, seed, steps, sources, branches, extensions, mismatches, notes };
}

function uncheckedRulesNote({ opaque }: RuleSet): string[] {
  const unchecked = [...opaque].filter((rule) => !RULES_OF_THE_CLASS.includes(rule)).sort();
  return unchecked.length === 0
    ? []
    : [`Changed, but outside the election class and so not checked: ${unchecked.join(', ')}.`];
}
