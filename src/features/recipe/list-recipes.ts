import { BUILT_IN_RECIPES, type BuiltIn } from '../../../spec/recipes/built-in/catalogue.js';
import { columns } from '../../text/columns.js';
import { sectionsText } from '../../text/printable.js';

export interface RecipeList {
  readonly format: 'flecheck-recipes';
  readonly version: 1;
  readonly recipes: readonly (Omit<BuiltIn, 'recipe'> & {
    readonly about: string;
    readonly properties: readonly string[];
  })[];
}

const HEADINGS: Record<BuiltIn['form'], string> = {
  sound: 'Sound recipes:',
  naive: 'Naive forms, which fail:',
  reported: 'Reported bugs, which fail:',
};

export function listRecipes(): RecipeList {
  const recipes = BUILT_IN_RECIPES.map(({ recipe: { about = '', properties }, ...entry }) => ({
    ...entry,
    about,
    properties: properties.map(({ name }) => name),
  }));
  return { format: 'flecheck-recipes', version: 1, recipes };
}

export function recipeListText({ recipes }: RecipeList): string {
  const sections = Object.entries(HEADINGS).map(([form, heading]) => {
    const rows = recipes
      .filter((recipe) => recipe.form === form)
      .map(({ name, about }) => [`  ${name}`, about]);
    return [heading, ...columns(rows)];
  });
  return sectionsText([
    ...sections,
    ['Check one with flecheck recipe NAME, or write your own with flecheck init --recipe.'],
  ]);
}
