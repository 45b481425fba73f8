// The lock and the shared lock. Each client takes the lock once. The options are the usual mistakes.
import type { ClientState, Recipe, RecipeProperty, RecipeState, Steps, ZooKeeper } from '../recipe.js';
import {
  childrenIn,
  EVERYONE_FINISHES,
  inOrder,
  isLiveAs,
  remove,
  startAgain,
  suffixOf,
  watchIfThere,
} from './common.js';

const LOCK = '/lock';

export interface LockOptions {
  /** Clients 1, 4 and 7 write, and the others read. */
  readonly isShared?: boolean;
  /** After a ConnectionLoss, it creates again without looking for its first node. */
  readonly withoutGuid?: boolean;
  /** It looks for that node on a server that may not have it yet. */
  readonly withoutSync?: boolean;
  /** It finds that node, but keeps its name in place of its path. */
  readonly keepsBareName?: boolean;
  readonly sortsByName?: boolean;
  readonly watchesParent?: boolean;
  /** It takes the deletion of the node before its own for a grant. */
  readonly trustsWakeUp?: boolean;
  /** If the node before its own is gone before the watch is set, it waits all the same. */
  readonly waitsForGoneNode?: boolean;
  readonly readersAwaitLaterWriters?: boolean;
}

export function lock(options: LockOptions = {}): Recipe {
  const { isShared = false } = options;
  const reads = (id: number): boolean => isShared && id % 3 !== 1;

  function* enqueue(zk: ZooKeeper): Steps<string> {
    const prefix = `${reads(zk.id) ? 'read' : 'write'}-${zk.session}-`;
    for (;;) {
      const create = zk.create(`${LOCK}/${prefix}`, { ephemeral: true, sequential: true });
      const { value: created } = yield* zk.attempt(create, 'ConnectionLoss');
      if (created) return created;
      if (options.withoutGuid) continue;
      if (!options.withoutSync) yield* zk.retry(zk.sync());
      const own = (yield* childrenIn(zk, LOCK)).find((name) => name.startsWith(prefix));
      if (own) return options.keepsBareName ? own : `${LOCK}/${own}`;
    }
  }

  /** The last node that keeps this one from holding the lock. */
  function blockerOf(node: string, queue: string[], isReader: boolean): string | undefined {
    if (options.sortsByName) queue.sort();
    // A name that is not in the queue has every node before it.
    const earlier = queue.includes(node) ? queue.slice(0, queue.indexOf(node)) : queue;
    if (!isReader) return earlier.at(-1);
    return (options.readersAwaitLaterWriters ? queue : earlier).findLast((path) => path.includes('/write-'));
  }

  return {
    ignoresConnectionEvents: true,
    znodes: { [LOCK]: '' },
    client: {
      *start(zk) {
        return zk.checkpoint('look', { node: yield* enqueue(zk) });
      },
      *look(zk, { node }) {
        const blocker = blockerOf(node, yield* inOrder(zk, LOCK, options.watchesParent), reads(zk.id));
        if (!blocker) return zk.checkpoint('hold', { node });
        return options.watchesParent
          ? zk.checkpoint('wait', { node })
          : zk.checkpoint('watch', { node, blocker });
      },
      *watch(zk, { node, blocker }) {
        const isThere = yield* watchIfThere(zk, blocker);
        return zk.checkpoint(isThere || options.waitsForGoneNode ? 'wait' : 'look', { node });
      },
      *wait(zk, { node }) {
        yield* zk.nextEvent();
        return zk.checkpoint(options.trustsWakeUp ? 'hold' : 'look', { node });
      },
      *hold(zk, { node }) {
        const token = suffixOf(node);
        yield* zk.report({ [reads(zk.id) ? 'reads' : 'holds']: zk.session, token });
        yield* zk.report({ token });
        // An expiry has released the lock just as well.
        yield* zk.attempt(remove(zk, node), 'SessionExpired');
      },
      expired: startAgain,
    },
    properties: [...lockProperties(reads), ...(isShared ? [READERS_OVERLAP] : [])],
  };
}

const writes = (client: ClientState): boolean => isLiveAs('holds', client);
const holds = (client: ClientState): boolean => writes(client) || isLiveAs('reads', client);

/** Each client with each other one. */
function pairsOf({ clients }: RecipeState): [ClientState, ClientState][] {
  return clients.flatMap((a) =>
    clients.filter((b) => b !== a).map((b): [ClientState, ClientState] => [a, b]),
  );
}

function lockProperties(reads: (id: number) => boolean): RecipeProperty[] {
  return [
    {
      name: 'exclusion',
      kind: 'always',
      claim: 'While a writer with a live session holds the lock, no other client with a live session does',
      test: (state) => !pairsOf(state).some(([a, b]) => writes(a) && holds(b)),
    },
    {
      name: 'fencing',
      kind: 'always',
      claim: "A live holder's token is above that of every earlier holder, unless both only read",
      test: (state) =>
        pairsOf(state).every(
          ([a, b]) =>
            !holds(a) || !b.report || (reads(a.id) && reads(b.id)) || a.report.token > b.report.token,
        ),
    },
    {
      name: 'no-orphan',
      kind: 'always',
      claim: 'No session has a second node, which its client would never delete',
      test: ({ znodes, clients }) =>
        clients.every(
          ({ session }) => Object.values(znodes).filter(({ owner }) => owner === session).length < 2,
        ),
    },
    EVERYONE_FINISHES,
    {
      name: 'no-herd',
      kind: 'always',
      claim: 'A release wakes one writer, or only readers',
      test: ({ znodes, clients }) =>
        Object.keys(znodes).every((node) => {
          const woken = clients.filter(
            ({ session, watches }) =>
              znodes[node].owner !== null &&
              znodes[node].owner !== session &&
              watches.some(({ kind, path }) => path === (kind === 'child' ? LOCK : node)),
          );
          return woken.length <= 1 || woken.every(({ id }) => reads(id));
        }),
    },
    {
      name: 'two-believe',
      kind: 'sometimes',
      claim:
        'Two clients can both believe that they hold the lock, which is why a resource must check tokens',
      test: (state) =>
        pairsOf(state).some(([a, b]) => a.report?.holds && (b.report?.holds || b.report?.reads)),
    },
  ];
}

const READERS_OVERLAP: RecipeProperty = {
  name: 'readers-overlap',
  kind: 'sometimes',
  claim: 'Two readers can hold the lock together',
  test: ({ clients }) => clients.filter((client) => isLiveAs('reads', client)).length > 1,
};
