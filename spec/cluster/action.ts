import type { ConnectionEvent, ConnectionFault } from '../connections/events.js';
import type { Connections } from '../connections/state.js';
import type { ElectionEvent } from '../election/events.js';
import type { HandshakeEvent } from '../handshake/step.js';
import type { MembershipEvent } from '../membership/events.js';
import type { OracleEvent } from '../oracle/events.js';
import type { ReplicationEvent } from '../replication/step.js';
import type { ServerId } from '../server/ensemble.js';
import type { Server, View } from '../server/server.js';
import type { SyncMode } from '../server/session.js';
import type { Envelope, Notification } from '../server/vote.js';
import type { Misreading, Unread } from '../wire/arrival.js';
import type { Hazard } from './hazards.js';
import type { Fault } from './setup.js';

/** What is true of an action wherever it is taken. Whether it is possible is for the moves to say. */
export interface ActionFacts {
  /**
   * The part of the spec that has it. All but the first two exist only in a run that asks for them. An upgrade
   * has the part `rolling` too.
   */
  readonly part: 'server' | 'handshake' | 'replication' | 'reconfig' | 'rolling' | 'tcp' | 'oracle';
  /** The fault budget that it draws on. */
  readonly budget?: Fault;
  readonly hasMessage?: true;
  /** It concerns two servers: the `link` from one to the other, or the connection of a `pair`. */
  readonly ends?: 'link' | 'pair';
  /** A leader takes it, and its `peer` is the learner that sent what it reads. */
  readonly hasSender?: true;
  /** Only a leader takes it, so a scenario need not name the server. */
  readonly byLeader?: true;
  /** It happens only when an operator asks for it. */
  readonly byOperator?: true;
  /** It runs code of `FastLeaderElection` every time, so `conform` can compare it with the class. */
  readonly inElection?: true;
}

const TABLE = {
  start: { part: 'server', byOperator: true },
  deliver: { part: 'server', hasMessage: true, inElection: true },
  finalize: { part: 'server', inElection: true },
  timeout: { part: 'server', inElection: true },
  crash: { part: 'server', budget: 'crashes' },
  'give-up': { part: 'server', budget: 'giveUps', inElection: true },
  wipe: { part: 'server', budget: 'wipes' },
  write: { part: 'server', budget: 'writes', byLeader: true },
  resume: { part: 'server' },
  'report-epoch': { part: 'handshake' },
  'answer-epoch': { part: 'handshake' },
  'ack-epoch': { part: 'handshake' },
  sync: { part: 'handshake' },
  'store-history': { part: 'handshake' },
  'store-epoch': { part: 'handshake' },
  'ack-new-leader': { part: 'handshake' },
  'up-to-date': { part: 'handshake' },
  log: { part: 'handshake' },
  'ack-write': { part: 'handshake' },
  'read-packet': { part: 'replication' },
  'read-ack': { part: 'replication', hasSender: true },
  'read-old-ack': { part: 'replication', hasSender: true },
  apply: { part: 'replication', byLeader: true },
  'log-late': { part: 'replication' },
  reconfig: { part: 'reconfig', byLeader: true, byOperator: true },
  'see-config': { part: 'reconfig' },
  activate: { part: 'reconfig', inElection: true },
  'hand-over': { part: 'reconfig', byLeader: true, inElection: true },
  restart: { part: 'rolling', byOperator: true },
  connect: { part: 'tcp', ends: 'link' },
  transmit: { part: 'tcp', ends: 'link', hasMessage: true },
  receive: { part: 'tcp', ends: 'link', hasMessage: true, inElection: true },
  poll: { part: 'tcp', hasMessage: true, inElection: true },
  break: { part: 'tcp', ends: 'pair' },
  hang: { part: 'tcp', ends: 'pair' },
  block: { part: 'tcp', ends: 'link' },
  'lose-port': { part: 'tcp' },
  grant: { part: 'oracle' },
  revoke: { part: 'oracle' },
  'add-follower': { part: 'oracle', byLeader: true },
  'drop-follower': { part: 'oracle', byLeader: true },
  tick: { part: 'oracle', byLeader: true },
} as const satisfies Record<string, ActionFacts>;

/** An action has the same name in the spec, in a stored trace and as a scenario's command. */
export type ActionName = keyof typeof TABLE;
export type ConnectionAction = {
  [Name in ActionName]: (typeof TABLE)[Name]['part'] extends 'tcp' ? Name : never;
}[ActionName];

export const ACTIONS: Readonly<Record<ActionName, ActionFacts>> = TABLE;
export const ACTION_NAMES = Object.keys(TABLE) as readonly ActionName[];

export function isConnectionAction(name: ActionName): name is ConnectionAction {
  return ACTIONS[name].part === 'tcp';
}

/** An input to one server: a message, a timer, a fault, or its next step of the handshake. */
export interface Action {
  readonly action: ActionName;
  readonly server: ServerId;
  /** Present exactly if `ACTIONS` says `hasMessage`. */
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
  | {
      readonly kind: 'gave-up';
      readonly round: number;
      readonly free: boolean;
      readonly losesOwnVotes?: true;
    }
  | { readonly kind: 'resumed'; readonly leader: ServerId; readonly epoch: number };

export type Event =
  | ElectionEvent
  | HandshakeEvent
  | ReplicationEvent
  | LifecycleEvent
  | MembershipEvent
  | ConnectionEvent
  | Unread
  | OracleEvent;

export interface Step {
  readonly server: Server;
  /** The leader after a joint step. */
  readonly peer?: Server;
  readonly sent: readonly Envelope[];
  readonly event: Event;
  /** On `tcp`, if the step changes them: the connections before `sent` is queued. */
  readonly connections?: Connections;
  /** For a timeout on `tcp`: `haveDelivered` was false. */
  readonly undelivered?: true;
  /** If the message that it takes is read as something other than was sent. */
  readonly misreading?: Misreading;
  /** Absent if it has none. A step that has one changes a view. */
  readonly hazards?: readonly Hazard[];
}

/** An action that is possible now. Its step is not worked out until it is wanted. */
export interface Move {
  readonly action: Action;
  /** The budget that it draws on. */
  readonly fault?: Fault;
  /** These share one budget, which is not among `Budgets`. */
  readonly connectionFault?: ConnectionFault;
  /** What it needs of the other servers, if anything. A step that has a guard changes its server's view. */
  readonly guard?: (views: readonly View[]) => boolean;
  take(): Step;
}

export function isAllowed({ guard }: Move, views: readonly View[]): boolean {
  return guard === undefined || guard(views);
}

/**
 * A server that goes down, or makes a new election, loses the messages that it had sent to itself. So does one with
 * an oracle when its session ends: such a message takes no time, and an old one would have it follow itself.
 */
export function losesOwnMessages(event: Event): boolean {
  const { kind } = event;
  if (kind === 'failed') return event.exits;
  if (kind === 'gave-up' || kind === 'rolled-over') return event.losesOwnVotes === true;
  return kind === 'crashed' || kind === 'wiped' || kind === 'restarted' || kind === 'config-adopted';
}
