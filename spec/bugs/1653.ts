import { markerRepairsEpoch } from '../releases/old-handshake.js';
import { layerOf } from '../releases/old-rules.js';
import { isRunning } from '../server/server.js';
import type { Bug } from './bug.js';

/** Only the 3.4 line has the fix. On later lines the fault is open, as ZOOKEEPER-2354. */
export const snapshotOutrunsEpoch: Bug = {
  issue: 1653,
  also: [2354],
  title: 'A crash between a snapshot and currentEpoch stops every restart',
  fixedIn: '3.4.6',
  release: '3.4.5',
  fix: [layerOf(markerRepairsEpoch)],
  property: {
    name: 'can-restart',
    kind: 'always',
    claim: 'A server that is down can start again',
    test: ({ servers, setup }) =>
      servers.every((view) => isRunning(view) || setup.contextOf(view).rules.boot(view.disk) !== null),
  },
  covers: {
    marks: ['zxid-ahead-of-epoch'],
    properties: ['recovers'],
    releases: [
      ['3.4.0', '3.4.5'],
      ['3.5.0', 'master'],
    ],
    issue: 2354,
  },
  search: { zxids: ['1.1', '1.1', '1.1'], crashes: 1 },
};
