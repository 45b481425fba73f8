import type { Delivery } from '../election/events.js';
import type { ServerId } from '../server/ensemble.js';

/** Each fault, and the action that causes it. */
export const FAULT_ACTIONS = {
  break: 'break',
  dead: 'hang',
  'one-way': 'block',
  'no-bind': 'lose-port',
} as const;
export type ConnectionFault = keyof typeof FAULT_ACTIONS;
export const CONNECTION_FAULTS = Object.keys(FAULT_ACTIONS) as readonly ConnectionFault[];

/** What a step of the `tcp` network did. A poll that the loop handles has the election's own event. */
export type ConnectionEvent =
  | Dialled
  /** It is `lost` if the socket only looks open. */
  | { readonly kind: 'transmitted'; readonly lost: boolean }
  | { readonly kind: 'queued'; readonly reply?: Delivery['reply'] }
  /** A better vote ended the finalize wait, and went to the tail of `recvqueue`. */
  | { readonly kind: 'put-back' }
  /** A timeout with no send queue empty: `connectAll` dials these peers, and nothing is resent. */
  | { readonly kind: 'reconnecting'; readonly peers: readonly ServerId[] }
  | { readonly kind: 'connection-fault'; readonly fault: ConnectionFault };

export interface Dialled {
  readonly kind: 'dialled';
  /** `kept` is for a higher id, and the two call-backs for a lower. `unreadable` is of its opening message. */
  readonly result: 'peer-down' | 'blocked' | 'unreadable' | 'kept' | 'call-back' | 'call-back-looped';
  /** It ended an open connection, with all that was on its wires. */
  readonly closed: boolean;
  /** The ends that began the new connection with their last message. */
  readonly repeated: readonly ServerId[];
}
