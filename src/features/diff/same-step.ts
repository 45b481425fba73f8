import type { Step } from '../../../spec/cluster/action.js';
import { changesHistory } from '../../../spec/cluster/history.js';
import { sameValue } from '../../../spec/server/canonical-key.js';

/** The same servers, tallies included, and the same messages. How a step explains itself does not count. */
export function sameStep(a: Step, b: Step): boolean {
  return (
    sameValue(a.server, b.server) &&
    sameValue(a.peer, b.peer) &&
    sameValue(a.sent, b.sent) &&
    sameValue(a.connections, b.connections) &&
    sameValue(a.hazards, b.hazards) &&
    changesHistory(a) === changesHistory(b)
  );
}
