// An election in the manner of Curator's `LeaderLatch`: a queue of sequential nodes, whose first one leads.
import type { Recipe } from '../recipe.js';
import { childrenIn, inOrder, remove, watchIfThere } from './common.js';
import { MASTER_PROPERTIES } from './election.js';

const LATCH = '/latch';

export interface LatchOptions {
  /** If the node before its own is gone before the watch is set, it replaces its own node. */
  readonly resetsOnGoneNode?: boolean;
  /** It leads on a node that its old session owns. */
  readonly withoutOwnerCheck?: boolean;
}

export function leaderLatch({ resetsOnGoneNode, withoutOwnerCheck }: LatchOptions = {}): Recipe {
  return {
    znodes: { [LATCH]: '' },
    client: {
      // The GUID belongs to the latch and not to the session, so a retry can find a node of an old session.
      *start(zk, { isRetry }) {
        if (isRetry) {
          yield* zk.retry(zk.sync());
          const own = (yield* childrenIn(zk, LATCH)).find((name) => name.startsWith(`${zk.id}-`));
          if (own) return zk.checkpoint('look', { node: `${LATCH}/${own}` });
        }
        const create = zk.create(`${LATCH}/${zk.id}-`, { ephemeral: true, sequential: true });
        const { value: node } = yield* zk.attempt(create, 'ConnectionLoss');
        return node ? zk.checkpoint('look', { node }) : zk.checkpoint('start', { isRetry: true });
      },
      *look(zk, { node }) {
        const queue = yield* inOrder(zk, LATCH);
        const at = queue.indexOf(node);
        if (at < 0) return zk.checkpoint('start');
        if (at > 0) return zk.checkpoint('watch', { node, before: queue[at - 1] });
        return zk.checkpoint(withoutOwnerCheck ? 'lead' : 'checkOwner', { node });
      },
      *checkOwner(zk, { node }) {
        const znode = yield* zk.retry(zk.exists(node));
        return zk.checkpoint(znode?.owner === zk.session ? 'lead' : 'reset', { node });
      },
      *lead(zk, { node }) {
        yield* zk.report({ master: zk.session });
        yield* zk.nextEvent();
        yield* zk.report(null);
        return zk.checkpoint('reset', { node });
      },
      *watch(zk, { node, before }) {
        if (yield* watchIfThere(zk, before)) return zk.checkpoint('wait', { node });
        return zk.checkpoint(resetsOnGoneNode ? 'reset' : 'look', { node });
      },
      // It begins again after each reconnection, as a master does after any event.
      *wait(zk, { node }) {
        const { type } = yield* zk.nextEvent();
        if (type === 'disconnected') return zk.checkpoint('wait', { node });
        return zk.checkpoint(type === 'connected' ? 'reset' : 'look', { node });
      },
      *reset(zk, { node }) {
        yield* remove(zk, node);
        return zk.checkpoint('start');
      },
      *expired(zk) {
        yield* zk.newSession();
        return zk.checkpoint('start', { isRetry: true });
      },
    },
    properties: MASTER_PROPERTIES,
  };
}
