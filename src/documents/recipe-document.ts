import { InputError } from '../text/input-error.js';
import type { FlecheckDocument } from './document.js';
import type { Inconsistency } from './inconsistency.js';
import type { RecipeDocument, RecipeTrace } from './recipe-schema.js';

export function isOfRecipe(document: FlecheckDocument | RecipeDocument): document is RecipeDocument {
  return document.format === 'flecheck-recipe-trace' || document.format === 'flecheck-recipe-report';
}

function tracesOf(document: RecipeDocument): { path: PropertyKey[]; trace: RecipeTrace }[] {
  if (document.format === 'flecheck-recipe-trace') return [{ path: [], trace: document }];
  return document.properties.flatMap(({ trace }, at) =>
    trace ? [{ path: ['properties', at, 'trace'], trace }] : [],
  );
}

/** The trace of this property. With no name: the first counterexample, or else the first example. */
export function pickRecipeTrace(document: RecipeDocument, source: string, name?: string): RecipeTrace {
  const traces = tracesOf(document).map(({ trace }) => trace);
  if (traces.length === 0) throw new InputError(`${source}: it holds no trace`);
  if (name === undefined) return traces.find(({ kind }) => kind !== 'sometimes') ?? traces[0];
  const picked = traces.find(({ property }) => property === name);
  if (picked) return picked;
  throw new InputError(
    `--trace: ${source} has no trace ${name}, only ${traces.map(({ property }) => property).join(', ')}`,
  );
}

/** What the schema cannot say, and showing a trace relies on. */
export function* recipeInconsistencies(document: RecipeDocument): Generator<Inconsistency> {
  for (const { path, trace } of tracesOf(document)) {
    const { config, start, steps, loop } = trace;
    const message = `it must agree with config.clients, which is ${config.clients}`;
    if (start.clients.length !== config.clients) yield { path: [...path, 'start', 'clients'], message };
    for (const [at, { clients, client, events }] of steps.entries()) {
      const isStranger = events.some((event) => event.client > config.clients) || client > config.clients;
      if (isStranger || clients.length !== config.clients) yield { path: [...path, 'steps', at], message };
    }
    if (loop !== undefined && loop >= steps.length)
      yield { path: [...path, 'loop'], message: 'there is no such step' };
  }
}
