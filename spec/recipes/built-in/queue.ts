// Client 1 puts two items, and the others take items for ever. A lost reply hides whether a put or a take
// happened, so each goes in a `multi` with a receipt.
import type { Recipe, RecipeState, Steps, ZooKeeper } from '../recipe.js';
import { inAnySession, inOrder } from './common.js';

const ITEMS = ['a', 'b'];

/** `blindPut` repeats a put that may have happened. `blindTake` takes a NoNode for the work of a rival. */
export function queue({ blindPut = false, blindTake = false } = {}): Recipe {
  const persist = <Result>(zk: ZooKeeper, request: () => Steps<Result>): Steps<Result> =>
    inAnySession(zk, () => zk.retry(request()));

  function* put(zk: ZooKeeper, data: string): Steps {
    const item = { op: 'create', path: `/queue/${data}-`, sequential: true } as const;
    const receipts = blindPut ? [] : [{ op: 'create', path: `/put/${data}` } as const];
    yield* zk.attempt(
      persist(zk, () => zk.multi([...receipts, item])),
      'NodeExists',
    );
  }

  /** Whether this client is the one that has taken the item. */
  function* take(zk: ZooKeeper, path: string): Steps<boolean> {
    const receipt = { op: 'create', path: path.replace('/queue', '/taken'), data: String(zk.id) } as const;
    const claim = () => zk.multi([{ op: 'delete', path }, ...(blindTake ? [] : [receipt])]);
    const { error } = yield* zk.attempt(persist(zk, claim), 'NoNode');
    if (!error || blindTake) return !error;
    return (yield* persist(zk, () => zk.getData(receipt.path))).data === receipt.data;
  }

  return {
    ignoresConnectionEvents: true,
    znodes: { '/queue': '', '/put': '', '/taken': '' },
    client: {
      // biome-ignore lint/correctness/useYield: every stage is a generator
      *start(zk) {
        return zk.id === 1 ? zk.checkpoint('produce', { at: 0 }) : zk.checkpoint('look', { took: [] });
      },
      *produce(zk, { at }) {
        yield* put(zk, ITEMS[at]);
        return at + 1 < ITEMS.length ? zk.checkpoint('produce', { at: at + 1 }) : undefined;
      },
      *look(zk, { took }) {
        const [first] = yield* inAnySession(zk, () => inOrder(zk, '/queue', true));
        return first ? zk.checkpoint('claim', { took, first }) : zk.checkpoint('wait', { took });
      },
      *wait(zk, { took }) {
        const { error } = yield* zk.attempt(zk.nextEvent(), 'SessionExpired');
        if (error) yield* zk.newSession();
        return zk.checkpoint('look', { took });
      },
      *claim(zk, { took, first }) {
        if (!(yield* take(zk, first))) return zk.checkpoint('look', { took });
        return zk.checkpoint('use', { took: [...took, first.slice('/queue/'.length, first.indexOf('-'))] });
      },
      *use(zk, { took }) {
        yield* zk.report({ took });
        return zk.checkpoint('look', { took });
      },
    },
    properties: [
      {
        name: 'order',
        kind: 'always',
        claim: 'No item is taken while an earlier one is still in the queue, or after a later one',
        test: (state) =>
          takenIn(state).every((took) => String(took) === String(took.toSorted())) &&
          takenIn(state)
            .flat()
            .every((item) => !ITEMS.some((other) => other < item && isQueued(other, state))),
      },
      {
        name: 'no-duplicate',
        kind: 'always',
        claim: 'No item is taken twice',
        test: (state) => new Set(takenIn(state).flat()).size === takenIn(state).flat().length,
      },
      {
        name: 'no-loss',
        kind: 'eventually',
        claim: 'In the end every item has been taken, if there is a consumer, or else is in the queue',
        test: (state) =>
          ITEMS.every((item) =>
            state.clients.length > 1 ? takenIn(state).flat().includes(item) : isQueued(item, state),
          ),
      },
    ],
  };
}

function takenIn({ clients }: RecipeState): string[][] {
  return clients.map(({ report }) => report?.took ?? []);
}

function isQueued(item: string, { znodes }: RecipeState): boolean {
  return Object.keys(znodes).some((path) => path.startsWith(`/queue/${item}-`));
}
