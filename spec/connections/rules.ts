/** The choices of QuorumCnxManager, and of how the election uses it. Only the `tcp` network asks them. */
export interface ConnectionRules {
  /** `SEND_CAPACITY`: how many messages wait for one peer before the oldest is dropped. */
  sendCapacity(): number;
  /** `SendWorker.run`: does a new connection begin with the last message sent, if this many are waiting? */
  repeatsLastMessage(waiting: number): boolean;
  /** `InitialMessage.parse`: does it call back the address that a caller announces, even a wildcard? */
  callsBackWildcard(): boolean;
  /** `lookForLeader`, when its poll times out: does it resend, call `connectAll`, or both? */
  reactToTimeout(haveDelivered: boolean): 'resend' | 'dial' | 'both';
}

export function connectionRules(): ConnectionRules {
  return {
    sendCapacity: () => 1,
    repeatsLastMessage: (waiting) => waiting === 0,
    callsBackWildcard: () => false,
    reactToTimeout: (haveDelivered) => (haveDelivered ? 'resend' : 'dial'),
  };
}

export const CONNECTION_RULE_NAMES: readonly string[] = Object.keys(connectionRules());
