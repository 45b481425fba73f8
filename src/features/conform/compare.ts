import type { Conditions } from '../../../spec/cluster/setup.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { type Difference, differencesBetween } from './answer.js';
import type { Driver } from './driver.js';
import { ensembleCommand, modeOf, type SpecStep, scriptOf } from './script.js';

export interface SpecRun extends Pick<Conditions, 'ensemble' | 'network' | 'change'> {
  /** From every server down. */
  readonly steps: readonly SpecStep[];
}

export interface Divergence {
  /** The index of the first step that differs. */
  readonly at: number;
  readonly server: ServerId;
  readonly differences: readonly Difference[];
}

/** Takes each run on the real class. The result for a run is null if every step agrees. */
export async function compareRuns(driver: Driver, runs: readonly SpecRun[]): Promise<(Divergence | null)[]> {
  const scripts = runs.map((run) => scriptOf(run.steps, modeOf(run), run.ensemble));
  const answers = await driver.ask(
    scripts.flatMap((lines, run) => [
      ensembleCommand(runs[run].ensemble, modeOf(runs[run])),
      ...lines.map(({ command }) => command),
    ]),
  );
  return scripts.map((lines) => {
    const [, ...own] = answers.splice(0, 1 + lines.length);
    const wrong = lines.flatMap((line, at) =>
      own[at] === line.expected ? [] : { ...line, actual: own[at] },
    );
    if (wrong.length === 0) return null;
    const [{ at, server, expected, actual }] = wrong.sort((a, b) => a.at - b.at);
    return { at, server, differences: differencesBetween(expected, actual) };
  });
}
