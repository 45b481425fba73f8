import { defineRules } from 'flecheck';

// ZOOKEEPER-1818, applied to 3.5.4. A decided vote keeps its round, and outofelection keeps whole votes.
// Settled votes then agree on the leader and its epoch alone.
export default defineRules('3.5.4', (base) => ({
  decidedVote: (vote) => ({ ...base.decidedVote(vote), round: vote.round }),
  outOfElectionEntry: (notification) => notification,
  sameVote(a, b) {
    if (a.state === 'LOOKING' || b.state === 'LOOKING') return base.sameVote(a, b);
    const oneIsUnversioned = a.version > 0 !== b.version > 0;
    return a.leader === b.leader && (oneIsUnversioned || a.peerEpoch === b.peerEpoch);
  },
}));
