import { BUILT_IN_RECIPES } from '../../../spec/recipes/built-in/catalogue.js';
import { type Program, type Resume, resume } from '../../../spec/recipes/program.js';
import type { Recipe } from '../../../spec/recipes/recipe.js';
import { InputError } from '../../text/input-error.js';
import { isRulesFile } from '../../text/is-rules-file.js';

/** A built-in recipe's name, the path of a file, or what `defineRecipe` returns. */
export type RecipeSource = string | Recipe;

export interface LoadedRecipe {
  readonly name: string;
  readonly recipe: Recipe;
  readonly resume: Resume;
  /** How many clients it has by default, if not three. */
  readonly clients?: number;
  /** For a user's recipe: refuses it unless it does again what it did at each place, which is given as JSON. */
  audit?(programs: ReadonlyMap<string, Program>, isComplete: boolean): Promise<void>;
}

export async function loadRecipe(source: RecipeSource): Promise<LoadedRecipe> {
  // Imported late, so that only a file pays for loading the compiler.
  if (typeof source !== 'string' || isRulesFile(source))
    return (await import('./user-recipe.js')).loadUserRecipe(source);
  const name = source.trim().toLowerCase();
  const { recipe, clients } = BUILT_IN_RECIPES.find((builtIn) => builtIn.name === name) ?? {};
  if (recipe) return { name, recipe, clients, resume: (place) => resume(recipe, place) };
  throw new InputError(
    `${source} is neither a .ts or .js file nor a built-in recipe; \`flecheck recipe\` lists those`,
  );
}
