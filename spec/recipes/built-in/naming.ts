// Each client takes two names. A name is the suffix of a sequential node, and a lost reply leaves a gap.
import type { Recipe, RecipeState } from '../recipe.js';
import { EVERYONE_FINISHES, inAnySession, suffixOf } from './common.js';

const NAMES_EACH = 2;

/** `assumesNoGaps` takes each suffix after its first to be the one after its last. */
export function naming({ assumesNoGaps = false } = {}): Recipe {
  const namesIn = ({ clients }: RecipeState): number[][] => clients.map(({ report }) => report?.names ?? []);
  return {
    ignoresConnectionEvents: true,
    znodes: { '/names': '' },
    client: {
      *start(zk, { names = [] }) {
        const path = yield* inAnySession(zk, () => zk.retry(zk.create('/names/n-', { sequential: true })));
        const name = assumesNoGaps && names.length > 0 ? names.at(-1) + 1 : suffixOf(path);
        return zk.checkpoint('use', { names: [...names, name] });
      },
      *use(zk, { names }) {
        yield* zk.report({ names });
        return names.length < NAMES_EACH ? zk.checkpoint('start', { names }) : undefined;
      },
    },
    properties: [
      {
        name: 'unique',
        kind: 'always',
        claim: 'No name is given twice',
        test: (state) => new Set(namesIn(state).flat()).size === namesIn(state).flat().length,
      },
      {
        name: 'increasing',
        kind: 'always',
        claim: "Each of a client's names is above the one before",
        test: (state) =>
          namesIn(state).every((names) => names.every((name, at) => at === 0 || name > names[at - 1])),
      },
      EVERYONE_FINISHES,
    ],
  };
}
