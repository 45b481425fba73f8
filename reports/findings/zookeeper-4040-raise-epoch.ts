// A leader that hears of an accepted epoch above its own moves to a higher one still, and goes on leading.
import { defineRules } from 'flecheck';

export default defineRules('3.9', () => ({
  reactToLateReport: (reporter, leader) =>
    reporter.disk.acceptedEpoch > leader.disk.currentEpoch ? 'raise-epoch' : 'go-on',
}));
