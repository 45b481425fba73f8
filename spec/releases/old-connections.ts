// How QuorumCnxManager once differed from spec/connections/rules.ts.
import type { ConnectionRules } from '../connections/rules.js';

type Old = Partial<ConnectionRules>;

export const longSendQueues: Old = {
  sendCapacity: () => 100,
  repeatsLastMessage: () => true,
};

/** Before 3.5.0 a caller announced no address, so the call back went to the configured one. */
export const wildcardIsCalledBack: Old = {
  callsBackWildcard: () => true,
};
