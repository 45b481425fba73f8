// Each member has an ephemeral node, and watches the list of them.
import type { Recipe } from '../recipe.js';
import { childrenIn, createOnce, startAgain } from './common.js';

const GROUP = '/members';

/** `withoutOwnerCheck` takes a NodeExists for its own work, though the node may be that of its old session. */
export function membership({ withoutOwnerCheck = false } = {}): Recipe {
  return {
    ignoresConnectionEvents: true,
    znodes: { [GROUP]: '' },
    client: {
      *start(zk) {
        const hasJoined = yield* createOnce(zk, `${GROUP}/${zk.id}`, true);
        return zk.checkpoint(hasJoined || withoutOwnerCheck ? 'list' : 'checkOwner');
      },
      *checkOwner(zk) {
        const znode = yield* zk.retry(zk.exists(`${GROUP}/${zk.id}`, { watch: true }));
        if (znode?.owner === zk.session) return zk.checkpoint('list');
        if (znode) yield* zk.nextEvent();
        return zk.checkpoint('start');
      },
      *list(zk) {
        return zk.checkpoint('use', { view: yield* childrenIn(zk, GROUP, true) });
      },
      *use(zk, { view }) {
        yield* zk.report({ view });
        return zk.checkpoint('wait');
      },
      *wait(zk) {
        const { type } = yield* zk.nextEvent();
        return zk.checkpoint(type === 'children' ? 'list' : 'wait');
      },
      expired: startAgain,
    },
    properties: [
      {
        name: 'views-agree',
        kind: 'eventually',
        claim: "In the end every client's view is the clients that have live sessions",
        test: ({ clients }) => {
          const members = clients.filter(({ live }) => live).map(({ id }) => id);
          return clients.every(({ report }) => String(report?.view) === String(members));
        },
      },
    ],
  };
}
