import { defineRules } from 'flecheck';

// ZOOKEEPER-261, applied to 3.5.10 and switched on. A server that finds no data takes zxid -1. It then has
// no say in an election or in a new epoch, though it may join a sitting leader. Try it with --wipes 1.
export default defineRules('3.5.10', (base) => ({
  wipedDisk: () => ({ ...base.wipedDisk(), zxid: -1n, log: { base: -1n, writes: [] } }),
  acceptsLookingVote: (notification, self, quorum) =>
    notification.zxid !== -1n && base.initialVote(self, quorum).zxid !== -1n,
  checkEpochAck(ack, leader) {
    const verdict = base.checkEpochAck(ack, leader);
    return verdict === 'counted' && ack.zxid === -1n ? 'not-counted' : verdict;
  },
}));
