import { settle } from '../calm/settle.js';
import { coldCluster } from '../cluster/cluster.js';
import type { Property } from '../properties/property.js';
import { NO_BALLOTS } from '../server/server.js';
import type { Bug } from './bug.js';

/**
 * `recovers` holds here, because the follower gives up in the end. What an operator sees is that wait.
 * A property has no tallies, so this is the calm schedule for servers that have yet to count a vote.
 */
const noNeedlessTimeout: Property = {
  name: 'no-needless-timeout',
  kind: 'always',
  claim: 'Once messages flow again, the servers settle without any of them giving up',
  test({ servers, history, setup }) {
    const cold = coldCluster(
      setup,
      servers.map(({ disk }) => disk),
    );
    const run = settle(
      { ...cold, history, servers: servers.map((view) => ({ view, ballots: NO_BALLOTS })) },
      setup,
    );
    return run.transitions.every(({ action }) => action.action !== 'give-up');
  },
};

export const followersAreNotCounted: Bug = {
  issue: 480,
  title: 'The chosen leader stays LOOKING while its follower waits',
  fixedIn: '3.2.1',
  release: '3.3.6',
  fault: [
    {
      overrides: (base) => ({
        recvsetEntry: (vote) => (vote.state === 'FOLLOWING' ? null : base.recvsetEntry(vote)),
        checkLeader: (tally, vote) => tally.get(vote.leader)?.state === 'LEADING',
      }),
    },
  ],
  property: noNeedlessTimeout,
  search: { zxids: ['1.1', '1.1', '1.1'], down: [3] },
};
