import { defineRules } from 'flecheck';

// ZOOKEEPER-1514, applied to 3.4.3. A server takes its followers' word that it leads only if they speak of
// its own round. It shows only after a give-up, because until then every server is in round 1.
// With or without it, 3.4.3 fails `recovers`: it has ZOOKEEPER-1419 too, which 3.4.4 fixed along with this.
export default defineRules('3.4.3', (base) => ({
  checkLeader: (tally, vote, self) =>
    vote.leader === self.id ? vote.round === self.round : base.checkLeader(tally, vote, self),
}));
