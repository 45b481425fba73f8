/** What `init --recipe` writes. It has a bug, which the guide finds and mends. */
export const RECIPE_STARTER = `import { defineRecipe } from 'flecheck';

// Each client adds 1 to a counter. This recipe has a bug: find it with  flecheck recipe FILE
//
// Every request needs yield*, and throws an error with a \`code\` where ZooKeeper's client would.
// \`zk\` has create, delete, setData, multi, exists, getData, getChildren, sync and nextEvent.
export default defineRecipe({
  znodes: { '/counter': '0' },

  // Every client begins at \`start\`. A stage ends the client by returning, or goes on with
  // \`return zk.checkpoint(stage, values)\`. A loop that may not end must pass a checkpoint.
  client: {
    *start(zk) {
      const { data, version } = yield* zk.retry(zk.getData('/counter'));
      const write = zk.setData('/counter', String(Number(data) + 1), { version });
      const { error } = yield* zk.attempt(write, 'BadVersion', 'ConnectionLoss');
      if (error) return zk.checkpoint('start');
    },

    // A SessionExpired that a stage does not catch leads here.
    *expired(zk) {
      yield* zk.newSession();
      return zk.checkpoint('start');
    },
  },

  // A property sees the znodes, and each client's session, watches and last \`zk.report(value)\`.
  // Its kind is always, eventually or sometimes.
  properties: [
    {
      name: 'counts-each-once',
      kind: 'eventually',
      claim: 'In the end the counter is the number of clients',
      test: ({ znodes, clients }) => Number(znodes['/counter'].data) === clients.length,
    },
  ],
});
`;
