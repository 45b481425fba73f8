// The form of a user's recipe and of its requests. jiti strips a file's types without checking them.
import { z } from 'zod';
import { HANDLES_ERRORS, type Recipe, type RecipeProperty } from '../../../spec/recipes/recipe.js';
import { ERROR_CODES } from '../../../spec/recipes/service/requests.js';
import { parentOf } from '../../../spec/recipes/service/tree.js';
import { InputError } from '../../text/input-error.js';
import { aFunction, oneLine, propertyName } from '../rules/custom-properties.js';

const NAME = '(?!\\.\\.?(/|$))[ -.0-~]+';
const pathLike = (pattern: string) =>
  z.string().regex(new RegExp(pattern), 'expected a path in ASCII, such as /a/b');
const path = pathLike(`^(/${NAME})+$`);
const pathOrRoot = pathLike(`^(/|(/${NAME})+)$`);
const [flag, version] = [z.boolean().optional(), z.int32().min(-1).optional()];
const retry = flag;

const create = z
  .strictObject({
    op: z.literal('create'),
    path: z.string(),
    data: z.string().optional(),
    ephemeral: flag,
    sequential: flag,
    retry,
  })
  .refine((asked) => path.safeParse(asked.path + (asked.sequential ? '0' : '')).success, {
    path: ['path'],
    error: 'expected a path in ASCII, such as /a/b',
  });
const writes = [
  create,
  z.strictObject({ op: z.literal('delete'), path, version, retry }),
  z.strictObject({ op: z.literal('setData'), path: pathOrRoot, data: z.string(), version, retry }),
] as const;
const check = z.strictObject({ op: z.literal('check'), path: pathOrRoot, version });

const requestSchema = z.discriminatedUnion('op', [
  ...writes,
  z.strictObject({
    op: z.literal('multi'),
    retry,
    operations: z.array(z.discriminatedUnion('op', [...writes, check])).min(1),
  }),
  z.strictObject({ op: z.enum(['exists', 'getData']), path: pathOrRoot, watch: flag, retry }),
  z.strictObject({ op: z.literal('getChildren'), path: pathOrRoot, watch: flag, sorted: flag, retry }),
  z.strictObject({ op: z.enum(['sync', 'nextEvent', 'newSession']), retry }),
  z.strictObject({ op: z.literal('report'), value: z.json() }),
  z.strictObject({ op: z.literal('end'), error: z.enum(ERROR_CODES).optional() }),
]);

export const PROGRAM = {
  expected: 'a valid request',
  schema: z.object({ request: requestSchema, place: z.unknown() }),
};

const stage = aFunction<Recipe['client']['start']>();
const recipeSchema = z.strictObject({
  about: oneLine.optional(),
  znodes: z.record(path, z.string()).optional(),
  ignoresConnectionEvents: flag,
  client: z.object({ start: stage }).catchall(stage),
  properties: z.array(
    z.strictObject({
      name: propertyName,
      kind: z.enum(['always', 'sometimes', 'eventually']),
      claim: oneLine.optional(),
      test: aFunction<RecipeProperty['test']>(),
    }),
  ),
});

export function validRecipe(file: string, exported: unknown): Recipe {
  if (!(exported instanceof Object && 'client' in exported))
    throw new InputError(
      `${file}: expected export default defineRecipe({ client: { *start(zk) { ... } }, properties: [] })`,
    );
  const parsed = recipeSchema.safeParse(exported);
  if (!parsed.success) {
    const [{ path: at, message }] = parsed.error.issues;
    throw new InputError([file, z.core.toDotPath(at), message].filter(Boolean).join(': '));
  }
  const paths = ['/', ...Object.keys(parsed.data.znodes ?? {})];
  const orphan = paths.find((child, at) => at > 0 && !paths.slice(0, at).includes(parentOf(child)));
  if (orphan) throw new InputError(`${file}: znodes: ${orphan} needs its parent before it`);
  const names = [HANDLES_ERRORS, ...parsed.data.properties].map(({ name }) => name);
  const twin = names.find((name, at) => names.indexOf(name) < at);
  if (twin) throw new InputError(`${file}: there is already a property called ${twin}`);
  return parsed.data;
}
