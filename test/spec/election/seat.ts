import { start } from '../../../spec/cluster/lifecycle.js';
import { finalize, lookForLeader, timeout } from '../../../spec/election/look-for-leader.js';
import { deliver } from '../../../spec/election/receiver.js';
import { releaseRuleSet } from '../../../spec/releases/releases.js';
import { makeDisk } from '../../../spec/server/disk.js';
import { majorityEnsemble } from '../../../spec/server/ensemble.js';
import { quorumOf } from '../../../spec/server/quorum.js';
import { downServer } from '../../../spec/server/server.js';
import { makeVote, notificationOf } from '../../../spec/server/vote.js';

/** One server that has just started. Each method takes a step, and returns it. */
export function seat(id, { ensemble = majorityEnsemble(3), zxid = 0n, epoch = 0, release = '3.9' } = {}) {
  const context = { rules: releaseRuleSet(release).rules, quorum: quorumOf(ensemble), until: 'elected' };
  let last = start(downServer(id, makeDisk(zxid, epoch)), context);
  const take = (step) => {
    last = step;
    return step;
  };
  return {
    first: last,
    hear(from, leader, { state = 'LOOKING', round = 1, zxid = 0n, peerEpoch = 0 } = {}) {
      return take(
        deliver(
          last.server,
          notificationOf(from, makeVote({ leader, zxid, peerEpoch }, round, state)),
          context,
        ),
      );
    },
    finalize: () => take(finalize(last.server, context)),
    timeout: () => take(timeout(last.server, context)),
    lookAgain: () => take(lookForLeader(last.server, context)),
  };
}

/** Server 1 of three, in the finalize wait for 2. */
export function waitingForTwo(options) {
  const server = seat(1, options);
  server.hear(2, 2);
  server.hear(1, 2);
  return server;
}

/** What a step sent, each as `to: STATE/round/leader`. */
export function mail({ sent }) {
  return sent.map(({ to, message }) => `${to}: ${message.state}/${message.round}/${message.leader}`);
}

export function broadcast(round, leader) {
  return [1, 2, 3].map((to) => `${to}: LOOKING/${round}/${leader}`);
}
