import type { ConnectionAction, ConnectionEvent, ConnectionFault } from '../connections/events.js';
import type { Connections } from '../connections/state.js';
import type { ElectionEvent } from '../election/events.js';
import type { HandshakeAction } from '../handshake/moves.js';
import type { HandshakeEvent } from '../handshake/step.js';
import type { MembershipAction, MembershipEvent } from '../membership/events.js';
import type { ServerId } from '../server/ensemble.js';
import type { Server } from '../server/server.js';
import type { SyncMode } from '../server/session.js';
import type { Envelope, Notification } from '../server/vote.js';
import type { Fault } from './setup.js';

export type ActionName =
  | 'start'
  | 'deliver'
  | 'finalize'
  | 'timeout'
  | 'crash'
  | 'give-up'
  | 'wipe'
  | 'write'
  | 'resume'
  | HandshakeAction
  | MembershipAction
  | ConnectionAction;

/** An input to one server: a message, a timer, a fault, or its next step of the handshake. */
export interface Action {
  readonly action: ActionName;
  readonly server: ServerId;
  /** For `deliver`, `transmit`, `receive` and `poll`. */
  readonly message?: Notification;
  /** The leader, in a learner's joint step with it and in `resume`. Or the other end of a connection. */
  readonly peer?: ServerId;
  /** For `sync`. */
  readonly mode?: SyncMode;
}

export type LifecycleEvent =
  | { readonly kind: 'boot-refused' }
  | { readonly kind: 'crashed' }
  | { readonly kind: 'wiped' }
  | { readonly kind: 'gave-up'; readonly round: number; readonly free: boolean }
  | { readonly kind: 'resumed'; readonly leader: ServerId; readonly epoch: number };

export type Event = ElectionEvent | HandshakeEvent | LifecycleEvent | MembershipEvent | ConnectionEvent;

export interface Step {
  readonly server: Server;
  /** The leader after a joint step. */
  readonly peer?: Server;
  readonly sent: readonly Envelope[];
  readonly event: Event;
  /** On `tcp`, if the step changes them: the connections before `sent` is queued. */
  readonly connections?: Connections;
}

/** An action that is possible now. Its step is not worked out until it is wanted. */
export interface Move {
  readonly action: Action;
  /** The budget that it draws on. */
  readonly fault?: Fault;
  /** These share one budget, which is not among `Budgets`. */
  readonly connectionFault?: ConnectionFault;
  take(): Step;
}

/** A server that goes down, or makes a new election, loses the messages that it had sent to itself. */
export function losesOwnMessages({ kind }: Event): boolean {
  return kind === 'crashed' || kind === 'wiped' || kind === 'restarted' || kind === 'config-adopted';
}
