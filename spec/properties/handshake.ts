import { leftWithoutGrant, missedForQuorum } from '../calm/restarts.js';
import { followersOf, lacksQuorum } from '../cluster/calm.js';
import { handshakeMoves } from '../cluster/moves.js';
import type { Setup } from '../cluster/setup.js';
import { hasAllOf, hasWrite } from '../server/disk.js';
import { isEstablished } from '../server/roles.js';
import { isRunning, type View } from '../server/server.js';
import { epochOf } from '../server/zxid.js';
import { hasHistory } from './election.js';
import { isRefusedBoot, type Property } from './property.js';

export const REFUSES_TO_BOOT: Property = {
  name: 'refuses-to-boot',
  kind: 'sometimes',
  claim: 'A server refuses to start from its own disk',
  when: isRefusedBoot,
  test: () => true,
};

/**
 * Logging and acknowledging only ever move a write forward, so every fair run takes them until none is left. The
 * write is therefore committed in the end unless some state has it outstanding with no such step to take.
 */
export const WRITE_COMMITS: Property = {
  name: 'write-commits',
  kind: 'always',
  claim: 'A leader that keeps its quorum commits each write in the end',
  test: ({ servers, setup }) =>
    servers.every(
      (leader) =>
        !isEstablished(leader) ||
        leader.session.outstanding.length === 0 ||
        lacksQuorum(leader, servers, setup) ||
        awaitsFollower(leader, servers, setup) ||
        followersOf(leader, servers).some(
          (view) => handshakeMoves(view, leader, setup.contextOf(leader)).length > 0,
        ),
    ),
};

/** A leader that is a quorum by its grant may yet be joined by the other voter, which then acknowledges the write. */
function awaitsFollower(leader: View, servers: readonly View[], setup: Setup): boolean {
  const { majority } = setup.contextOf(leader);
  return servers.some((view) => view !== leader && majority?.voters.includes(view.id) && isRunning(view));
}

export const HANDSHAKE_PROPERTIES: readonly Property[] = [
  {
    name: 'one-leader-per-epoch',
    kind: 'always',
    claim: 'No epoch is ever established twice',
    test: ({ history: { established } }) =>
      established.every(({ epoch }, at) => epoch !== established[at - 1]?.epoch),
  },
  {
    name: 'established-has-history',
    kind: 'always',
    claim: 'An established leader has every write committed before the run or in a lower epoch',
    // Being established commits a leader's whole log, so that counts as committed in its epoch too.
    test(world) {
      const { established, committed } = world.history;
      return established.every(
        ({ epoch, log }) =>
          hasHistory(log.base, world.setup) &&
          committed.every((write) => epochOf(write.zxid) >= epoch || hasWrite(log, write)) &&
          established.every((earlier) => earlier.epoch >= epoch || hasAllOf(log, earlier.log)),
      );
    },
  },
  {
    name: 'epochs-never-decrease',
    kind: 'always',
    claim: 'acceptedEpoch and currentEpoch never go down on a disk that is not wiped',
    when: ({ event, before, after }) =>
      event.kind !== 'wiped' &&
      after.some(
        ({ disk }, at) =>
          disk.acceptedEpoch < before[at].disk.acceptedEpoch ||
          disk.currentEpoch < before[at].disk.currentEpoch,
      ),
    test: () => false,
  },
  {
    name: 'write-survives-failover',
    kind: 'sometimes',
    claim: 'A second leader is established after a committed write',
    when: ({ event }) => event.kind === 'established',
    test({ history, setup }, change) {
      const [first] = history.established;
      const epoch = change?.event.kind === 'established' ? change.event.epoch : first.epoch;
      const inRun = history.committed.some((write) => epochOf(write.zxid) < epoch);
      return (
        first.epoch < epoch && (inRun || (setup.committed > 0n && epochOf(setup.committed) >= first.epoch))
      );
    },
  },
  REFUSES_TO_BOOT,
  WRITE_COMMITS,
];

/** It is not a test of one state: `check` runs the calm schedule from each. */
export const RECOVERS = {
  name: 'recovers',
  kind: 'eventually',
  claim: 'Once faults stop, all running servers get behind one established leader',
} as const;

/**
 * The part of `recovers` that is a test of one state. Where too few servers run, the crashed ones are started
 * again. That costs no budget, so if it makes a quorum, a search meets the result and runs the calm schedule
 * from there. What is left to ask is whether it does make one, if need be by a grant.
 */
export const QUORUM_CAN_BOOT: Property = {
  ...RECOVERS,
  kind: 'always',
  test: ({ servers, setup }) =>
    missedForQuorum(servers, setup).length === 0 && !leftWithoutGrant(servers, setup),
};
