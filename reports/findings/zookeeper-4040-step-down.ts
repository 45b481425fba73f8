// A leader that hears of an accepted epoch above its own steps down.
import { defineRules } from 'flecheck';

export default defineRules('3.9', () => ({
  reactToLateReport: (reporter, leader) =>
    reporter.disk.acceptedEpoch > leader.disk.currentEpoch ? 'step-down' : 'go-on',
}));
