// A user's recipe, loaded and guarded as a rules file is.
import { type Place, resume } from '../../../spec/recipes/program.js';
import type { Recipe, RecipeState } from '../../../spec/recipes/recipe.js';
import { InputError } from '../../text/input-error.js';
import { BOOLEAN } from '../rules/answers.js';
import { guard } from '../rules/guard.js';
import { runModule } from '../rules/run-module.js';
import { audit, type Tested } from './audit.js';
import type { LoadedRecipe, RecipeSource } from './load-recipe.js';
import { PROGRAM, validRecipe } from './valid-recipe.js';

/** A stage that makes more requests than this is taken to loop, and its states would have no end. */
const MAX_REQUESTS = 50;

export async function loadUserRecipe(source: RecipeSource): Promise<LoadedRecipe> {
  const file = typeof source === 'string' ? source : 'defineRecipe';
  const read = async (): Promise<Recipe> =>
    validRecipe(file, typeof source === 'string' ? (await runModule(file)).exported : source);
  const recipe = await read();
  const tested: (Tested | undefined)[] = [];
  const properties = recipe.properties.map((property, at) => {
    const guarded = guard({ file, name: `the test of ${property.name}`, answer: BOOLEAN }, property.test);
    const test = (state: RecipeState): boolean => {
      const answer = guarded(state);
      tested[at] ??= { state, answer };
      return answer;
    };
    return { ...property, test };
  });
  const guardedResume = guard({ file, name: 'the client', answer: PROGRAM }, (place: Place) =>
    resume(recipe, place),
  );
  return {
    name: file,
    recipe: { ...recipe, properties },
    resume(place) {
      if (place.replies.length <= MAX_REQUESTS) return guardedResume(place);
      throw new InputError(
        `${file}: the stage ${place.stage} makes over ${MAX_REQUESTS} requests; a loop must pass a checkpoint`,
      );
    },
    audit: (programs, isComplete) => audit({ file, read, programs, tested, isComplete }),
  };
}
