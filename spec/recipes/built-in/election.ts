// Master election: whoever creates one ephemeral node is the master, and the others watch it.
import type { Recipe, RecipeProperty } from '../recipe.js';
import { createOnce, isLiveAs, startAgain } from './common.js';

const MASTER = '/master';

export const MASTER_PROPERTIES: readonly RecipeProperty[] = [
  {
    name: 'one-master',
    kind: 'always',
    claim: 'At most one client with a live session is the master',
    test: ({ clients }) => clients.filter((client) => isLiveAs('master', client)).length < 2,
  },
  {
    name: 'some-master',
    kind: 'eventually',
    claim: 'In the end a client with a live session is the master',
    test: ({ clients }) => clients.some((client) => isLiveAs('master', client)),
  },
];

/** `withoutOwnerCheck` takes a NodeExists for the work of a rival, though its own first try may have done it. */
export function election({ withoutOwnerCheck = false } = {}): Recipe {
  return {
    ignoresConnectionEvents: true,
    client: {
      *start(zk) {
        return zk.checkpoint((yield* createOnce(zk, MASTER, true)) ? 'lead' : 'watch');
      },
      *watch(zk) {
        const master = yield* zk.retry(zk.exists(MASTER, { watch: true }));
        if (!master) return zk.checkpoint('start');
        return zk.checkpoint(master.owner === zk.session && !withoutOwnerCheck ? 'lead' : 'wait');
      },
      *wait(zk) {
        yield* zk.nextEvent();
        return zk.checkpoint('start');
      },
      *lead(zk) {
        yield* zk.report({ master: zk.session });
        // It serves until the expiry of its session throws.
        for (;;) yield* zk.nextEvent();
      },
      expired: startAgain,
    },
    properties: MASTER_PROPERTIES,
  };
}
