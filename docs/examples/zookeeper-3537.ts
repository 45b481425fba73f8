import { defineRules } from 'flecheck';

// ZOOKEEPER-3537, applied to 3.5.10. recvset keeps each sender's state, and checkLeader reads the tally
// that the quorum was found in. A server can then join on its leader's first LEADING vote.
export default defineRules('3.5.10', (_base, rules) => ({
  recvsetEntry: (notification) => ({ ...notification, version: 0 }),
  ooePredicate: (tally, _outOfElection, vote, self, quorum) =>
    rules.termPredicate(tally, vote, quorum) && rules.checkLeader(tally, vote, self),
}));
