import { observersCountForEpoch } from '../releases/old-handshake.js';
import { layerOf } from '../releases/old-rules.js';
import { hasAllOf } from '../server/disk.js';
import type { Bug } from './bug.js';

/**
 * Server 3 agrees epoch 3 with the observer alone, while 1 and 2 establish epoch 2 and so commit 1.2.
 * The property stops there: the election that then loses 1.2 takes two more give-ups, too many to exhaust.
 */
export const observerAgreesEpoch: Bug = {
  issue: 2959,
  title: 'An observer counts towards the quorum for a new epoch',
  fixedIn: '3.4.13',
  // 3.4.13 itself can also lose history, by ZOOKEEPER-4643.
  release: '3.9.5',
  fault: [layerOf(observersCountForEpoch)],
  property: {
    name: 'later-epoch-has-history',
    kind: 'always',
    claim: "A voter that outranks an established leader by currentEpoch has that leader's history",
    test: ({ servers, history, setup }) =>
      history.established.every(({ epoch, log }) =>
        servers.every(
          ({ id, disk }) =>
            !setup.quorum.voters.includes(id) || disk.currentEpoch <= epoch || hasAllOf(disk.log, log),
        ),
      ),
  },
  search: {
    ensemble: { voters: [1, 2, 3], observers: [4] },
    zxids: ['1.1', '1.2', '1.1', '1.1'],
    acceptedEpochs: [1, 1, 2, 1],
    giveUps: 1,
  },
};
