import { lacksQuorum } from '../cluster/calm.js';
import { hasWrite } from '../server/disk.js';
import { isEstablished, type Leader } from '../server/roles.js';
import { isRunning } from '../server/server.js';
import { hasHistory } from './election.js';
import type { Property, World } from './property.js';

/** What an oracle is for. */
export const SERVES_ALONE: Property = {
  name: 'serves-alone',
  kind: 'sometimes',
  claim: 'One of two voters is established and can commit while the other is down',
  test(world) {
    const { voters } = world.setup.quorum;
    const running = world.servers.filter((view) => voters.includes(view.id) && isRunning(view));
    return voters.length === 2 && running.length === 1 && ableToCommit(world).length > 0;
  },
};

/**
 * `established-has-history` orders leaders by their epochs. Two that are granted in turn know nothing of each
 * other's, so the later one may have the same epoch or a lower one. This goes by time.
 */
export const NO_LOST_WRITE: Property = {
  name: 'no-lost-write',
  kind: 'always',
  claim: 'A leader that can commit has every write that has been committed so far',
  test: (world) =>
    ableToCommit(world).every(
      ({ session: { committed } }) =>
        hasHistory(committed.base, world.setup) &&
        world.history.committed.every((write) => hasWrite(committed, write)),
    ),
};

export const NO_SPLIT_BRAIN: Property = {
  name: 'no-split-brain',
  kind: 'always',
  claim: 'No two established leaders each have the quorum that they need to commit',
  test: (world) => ableToCommit(world).length < 2,
};

export const ORACLE_PROPERTIES: readonly Property[] = [NO_LOST_WRITE, NO_SPLIT_BRAIN, SERVES_ALONE];

function ableToCommit({ servers, setup }: World): Leader[] {
  return servers.filter(isEstablished).filter((view) => !lacksQuorum(view, servers, setup));
}
