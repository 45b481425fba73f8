// Each client adds a node and counts. Whoever counts them all creates `/ready`, for which the others wait.
import type { Recipe } from '../recipe.js';
import { childrenIn, createOnce, EVERYONE_FINISHES, startAgain } from './common.js';

/** `passesOnAnyEvent` takes any wake-up for the creation of `/ready`, even that of a broken connection. */
export function barrier({ passesOnAnyEvent = false } = {}): Recipe {
  return {
    znodes: { '/barrier': '' },
    client: {
      *start(zk) {
        yield* zk.report('arrived');
        return zk.checkpoint('enter');
      },
      *enter(zk) {
        // The node is persistent, so that an expiry cannot take back an arrival that others have counted.
        yield* createOnce(zk, `/barrier/${zk.id}`);
        return zk.checkpoint('count');
      },
      *count(zk) {
        const { length } = yield* childrenIn(zk, '/barrier');
        return zk.checkpoint(length < zk.clients ? 'watch' : 'open');
      },
      *open(zk) {
        yield* createOnce(zk, '/ready');
        return zk.checkpoint('pass');
      },
      *watch(zk) {
        return zk.checkpoint((yield* zk.retry(zk.exists('/ready', { watch: true }))) ? 'pass' : 'wait');
      },
      *wait(zk) {
        yield* zk.nextEvent();
        return zk.checkpoint(passesOnAnyEvent ? 'pass' : 'watch');
      },
      *pass(zk) {
        yield* zk.report('passed');
      },
      expired: startAgain,
    },
    properties: [
      {
        name: 'nobody-early',
        kind: 'always',
        claim: 'Nobody passes before everybody has arrived',
        test: ({ clients }) =>
          clients.every(({ report }) => report !== 'passed') ||
          clients.every(({ report }) => report !== null),
      },
      { ...EVERYONE_FINISHES, name: 'everybody-passes', claim: 'In the end everybody has passed' },
    ],
  };
}
