import type { Job } from '../../ensemble/job/job.js';
import { makeFolder } from '../../text/files.js';
import { InputError } from '../../text/input-error.js';
import { type EnsembleReader, ensembleIn } from '../flags/ensemble-in.js';
import { jobOfFlags } from '../flags/job-of-flags.js';
import { AnswerStore } from './answer-store.js';
import type { Capacity } from './checkers.js';
import { type Cell, readPlan } from './plan/read-plan.js';
import { type Prepared, prepare } from './prepare.js';
import type { SweepResult } from './result.js';
import { type SweepOptions, sweep } from './sweep.js';

export interface SweepPlanOptions extends Capacity, Partial<Pick<SweepOptions, 'signal' | 'onProgress'>> {
  readonly ignoreKnown?: boolean;
  /** A folder that keeps finished jobs. Without it, nothing is written. */
  readonly cache?: string;
  readonly onWarning?: (message: string) => void;
}

const NO_STORE: SweepOptions['store'] = { find: async () => undefined, keep: async () => {} };

/** Runs the jobs of a plan's file on this machine. Rejects with an `InputError` for a bad plan. */
export async function sweepPlan(file: string, options: SweepPlanOptions = {}): Promise<SweepResult> {
  const { workers, maxMemory, cache, onProgress } = options;
  const { signal = new AbortController().signal, onWarning: warn = () => {} } = options;
  if (typeof file !== 'string' || file === '')
    throw new InputError('the plan must be a file, since its paths lead from its folder');
  // Imported late, so that a program which never sweeps does not load the pool of threads.
  const runner = (await import('./local-runner.js')).localRunner({ workers, maxMemory });
  const prepared = await preparePlan(file, options.ignoreKnown, warn);
  if (cache) await makeFolder(cache);
  const store = cache ? new AnswerStore(cache, warn) : NO_STORE;
  return sweep(prepared, { runner, store, signal, warn, onProgress });
}

export async function preparePlan(
  file: string,
  ignoreKnown: boolean | undefined,
  warn: (message: string) => void,
): Promise<Prepared> {
  const cells = await readPlan(file, ignoreKnown ? { 'ignore-known': true } : {});
  const prepared = await prepare(cells, jobReader(warn));
  for (const warning of prepared.warnings) warn(warning);
  return prepared;
}

/** Reads each zoo.cfg once, so that its warnings are given once. */
function jobReader(warn: (message: string) => void): (flags: Cell['located']) => Promise<Job> {
  const ensembles = new Map<string, ReturnType<EnsembleReader>>();
  const readOnce: EnsembleReader = (...request) => {
    const key = JSON.stringify(request);
    const ensemble = ensembles.get(key) ?? ensembleIn(warn, ...request);
    ensembles.set(key, ensemble);
    return ensemble;
  };
  return async ({
    rules,
    'server-rules': serverRules,
    rolling,
    'wildcard-addresses': wildcard,
    'ignore-known': ignores,
    'stop-at-violation': stops,
    ...rest
  }) => ({
    ...(await jobOfFlags(
      {
        ...rest,
        rolling: rolling === 'true',
        'wildcard-addresses': wildcard === 'true',
        'ignore-known': ignores === 'true',
      },
      readOnce,
    )),
    rules,
    serverRules,
    nextRules: rest['next-rules'],
    stopAtViolation: stops === 'true',
  });
}
