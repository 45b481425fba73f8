// Client 1 publishes the values 1 and 2, and the others follow them. A follower may skip a value.
import type { Recipe } from '../recipe.js';
import { inAnySession } from './common.js';

const CONFIG = '/config';
const LAST = 2;

export interface ConfigurationOptions {
  /** It reads, and then sets its watch in a second call. */
  readonly readsThenWatches?: boolean;
  /** It publishes with no version, so a write from its old session can land after a newer one. */
  readonly withoutVersion?: boolean;
  /** A read that fails is not tried again, and so sets no watch. */
  readonly dropsFailedRead?: boolean;
  /** It reads again whenever it has reconnected. */
  readonly readsOnReconnection?: boolean;
}

export function configuration(options: ConfigurationOptions = {}): Recipe {
  return {
    znodes: { [CONFIG]: '0' },
    client: {
      // biome-ignore lint/correctness/useYield: every stage is a generator
      *start(zk) {
        return zk.id === 1 ? zk.checkpoint('publish', { value: 1 }) : zk.checkpoint('read', { seen: 0 });
      },
      *publish(zk, { value }) {
        const version = options.withoutVersion ? -1 : value - 1;
        const set = () => zk.retry(zk.setData(CONFIG, String(value), { version }));
        // Nobody else publishes, so a BadVersion means that an earlier try got through.
        yield* zk.attempt(inAnySession(zk, set), 'BadVersion');
        return value < LAST ? zk.checkpoint('publish', { value: value + 1 }) : undefined;
      },
      *read(zk, { seen }) {
        const read = () => zk.getData(CONFIG, { watch: !options.readsThenWatches });
        const tried = inAnySession(zk, options.dropsFailedRead ? read : () => zk.retry(read()));
        const { value: znode } = yield* zk.attempt(tried, 'ConnectionLoss');
        return znode
          ? zk.checkpoint('use', { seen, value: Number(znode.data) })
          : zk.checkpoint('wait', { seen });
      },
      *use(zk, { seen, value }) {
        yield* zk.report({ value, ...(value < seen && { after: seen }) });
        if (options.readsThenWatches)
          yield* inAnySession(zk, () => zk.retry(zk.exists(CONFIG, { watch: true })));
        return zk.checkpoint('wait', { seen: value });
      },
      *wait(zk, { seen }) {
        const { value: event } = yield* zk.attempt(zk.nextEvent(), 'SessionExpired');
        if (!event) yield* zk.newSession();
        const isNews =
          !event || event.type === 'changed' || (event.type === 'connected' && options.readsOnReconnection);
        return zk.checkpoint(isNews ? 'read' : 'wait', { seen });
      },
    },
    properties: [
      {
        name: 'never-backwards',
        kind: 'always',
        claim: 'No client uses a value after a later one',
        test: ({ clients }) => clients.every(({ report }) => report?.after === undefined),
      },
      {
        name: 'ends-current',
        kind: 'eventually',
        claim: 'In the end the last value is published, and every follower uses it',
        test: ({ znodes, clients }) =>
          znodes[CONFIG].data === String(LAST) &&
          clients.slice(1).every(({ report }) => report?.value === LAST),
      },
    ],
  };
}
