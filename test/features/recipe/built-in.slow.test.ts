import { expect, test } from 'vitest';
import { recipeReportSchema } from '../../../src/documents/recipe-schema.js';
import { checkRecipe } from '../../../src/features/recipe/check-recipe.js';
import { listRecipes } from '../../../src/features/recipe/list-recipes.js';

const { recipes } = listRecipes();
const resultOf = ({ properties }, name) => properties.find((property) => property.name === name);
const NEED_AN_EXPIRY = [
  'lock-with-herd',
  'lock-trusting-wake-up',
  'configuration-without-version',
  'membership-without-owner-check',
  'curator-696',
];

test.each(recipes.filter(({ form }) => form === 'sound'))('$name keeps every property', async ({ name }) => {
  const report = await checkRecipe(name, { clients: 2 });
  const failing = report.properties.filter(
    ({ kind, verdict }) => kind !== 'sometimes' && verdict !== 'holds',
  );
  expect(failing).toEqual([]);
  if (name.endsWith('lock')) expect(resultOf(report, 'two-believe').verdict).toBe('possible');
});

test.each(recipes.filter(({ form }) => form !== 'sound'))(
  '$name breaks $breaks',
  async ({ name, breaks, fix }) => {
    const report = await checkRecipe(name, { clients: 2, expiries: Number(NEED_AN_EXPIRY.includes(name)) });
    const { verdict, trace } = resultOf(report, breaks);
    expect(verdict).toBe('violated');
    expect(trace.loop ?? trace.steps.length).toBeLessThan(20);
    expect(recipeReportSchema.parse(report)).toEqual(report);
    // So the test above has cleared the fix of the same property, within bounds that include these.
    expect(recipes.find((other) => other.name === fix)).toMatchObject({
      form: 'sound',
      properties: expect.arrayContaining([breaks]),
    });
  },
);

test('two readers share the lock', async () => {
  const report = await checkRecipe('shared-lock', { connectionLosses: 0, expiries: 0 });
  expect(resultOf(report, 'readers-overlap').verdict).toBe('possible');
  expect(resultOf(report, 'two-believe').verdict).toBe('unreachable');
});
