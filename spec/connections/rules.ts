/** The choices of QuorumCnxManager that differ between releases. Only the `tcp` network asks them. */
export interface ConnectionRules {
  /** `SEND_CAPACITY`: how many messages wait for one peer before the oldest is dropped. */
  sendCapacity(): number;
  /** `SendWorker.run`: does a new connection begin with the last message sent, if this many are waiting? */
  repeatsLastMessage(waiting: number): boolean;
  /** `InitialMessage.parse`: does it call back the address that a caller announces, even a wildcard? */
  callsBackWildcard(): boolean;
}

export function connectionRules(): ConnectionRules {
  return {
    sendCapacity: () => 1,
    repeatsLastMessage: (waiting) => waiting === 0,
    callsBackWildcard: () => false,
  };
}

export const CONNECTION_RULE_NAMES: readonly string[] = Object.keys(connectionRules());
