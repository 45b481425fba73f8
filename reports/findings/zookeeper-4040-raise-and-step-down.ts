// A leader that hears of an accepted epoch above its own accepts that epoch too, and steps down.
import { defineRules } from 'flecheck';

export default defineRules('3.9', () => ({
  reactToLateReport: (reporter, leader) =>
    reporter.disk.acceptedEpoch > leader.disk.currentEpoch ? 'raise-and-step-down' : 'go-on',
}));
