import { HANDLES_ERRORS, type Recipe, type RecipeProperty } from '../../../spec/recipes/recipe.js';
import { checkProtocol } from '../../checker/check-protocol.js';
import type { Control } from '../../checker/limits/control.js';
import { limitsOf, passedLimit, usedMemoryMb } from '../../checker/limits/limits.js';
import { MAX_CLIENTS, type RecipeReport } from '../../documents/recipe-schema.js';
import { type CheckOptions, type Job, MAX_BUDGET } from '../../ensemble/job/job.js';
import { requireWhole, validateJob } from '../../ensemble/job/validate-job.js';
import { FRESH_READS } from '../../recipes/fresh-reads.js';
import { LOCAL_STEPS } from '../../recipes/local-steps.js';
import { recipeProtocol } from '../../recipes/protocol.js';
import { Stepper } from '../../recipes/stepper.js';
import { InputError } from '../../text/input-error.js';
import { loadRecipe, type RecipeSource } from './load-recipe.js';

/** Each field is the flag of that name. */
export interface RecipeJob extends Pick<Job, 'properties' | 'maxSeconds' | 'maxStates' | 'maxMemory'> {
  readonly clients?: number;
  readonly connectionLosses?: number;
  readonly expiries?: number;
  readonly reductions?: 'auto' | 'none';
}

/** Explores every run of a built-in recipe or a file within the job's bounds. */
export async function checkRecipe(
  source: RecipeSource,
  job: RecipeJob = {},
  options: CheckOptions = {},
): Promise<RecipeReport> {
  const began = performance.now();
  const seconds = (): number => (performance.now() - began) / 1000;
  const { connectionLosses = 1, expiries = 1, maxSeconds, maxStates, maxMemory, reductions } = job;
  requireWhole('clients', job.clients, 1, MAX_CLIENTS);
  requireWhole('connectionLosses', connectionLosses, 0, MAX_BUDGET);
  requireWhole('expiries', expiries, 0, MAX_BUDGET);
  validateJob({ maxSeconds, maxStates, maxMemory, reductions });
  const limits = limitsOf(job);

  const { name, recipe, resume, audit, ...loaded } = await loadRecipe(source);
  const clients = job.clients ?? loaded.clients ?? 3;
  const config = {
    recipe: name,
    ...(recipe.about && { about: recipe.about }),
    clients,
    connectionLosses,
    expiries,
  };
  const stepper = new Stepper(recipe, resume, config, reductions !== 'none');
  const control: Control = {
    maxStates: maxStates ?? Number.POSITIVE_INFINITY,
    stopReason(counts) {
      options.onProgress?.({ ...counts, startStates: 0, seconds: seconds(), memoryMb: usedMemoryMb() });
      return options.signal?.aborted ? 'interrupt' : passedLimit(limits);
    },
  };
  const protocol = recipeProtocol(stepper, selected(recipe, job));
  const { results, counts, stoppedBy } = await checkProtocol(protocol, control);
  await audit?.(stepper.programs, stoppedBy === null);

  const { states, transitions, depth } = counts;
  return {
    format: 'flecheck-recipe-report',
    version: 1,
    complete: stoppedBy === null,
    stoppedBy,
    config,
    reductions: reductions === 'none' ? [] : [FRESH_READS, LOCAL_STEPS],
    stats: { states, transitions, depth, seconds: seconds() },
    properties: results.map(({ trace, ...result }) => ({
      ...result,
      fails: result.verdict === 'violated',
      ...(trace && { trace }),
    })),
  };
}

function selected({ properties }: Recipe, { properties: only = [] }: RecipeJob): RecipeProperty[] {
  const all = [...properties, HANDLES_ERRORS];
  const names = all.map(({ name }) => name);
  const stranger = only.find((name) => !names.includes(name));
  if (stranger !== undefined)
    throw new InputError(`--property: there is no "${stranger}"; the properties are ${names.join(', ')}`);
  return all.filter(({ name }) => only.length === 0 || only.includes(name));
}
