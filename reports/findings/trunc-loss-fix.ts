// The fix that trunc-loss.md proposes. It takes effect only with `--until replicated`.
import { defineRules } from 'flecheck';

export default defineRules('3.9.5', (base) => ({
  // Only this leader can have proposed a zxid of its own epoch, so it may be counting the learner's ACK of it.
  // With no choice the leader closes the connection, and the learner tries again once that write is applied.
  syncChoices(peerZxid, leader) {
    const choices = base.syncChoices(peerZxid, leader);
    const isOwnProposal = Number(peerZxid >> 32n) === leader.epoch;
    return isOwnProposal ? choices.filter(({ mode }) => mode !== 'trunc') : choices;
  },
}));
