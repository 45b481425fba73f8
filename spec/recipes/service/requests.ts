// What a client can ask of ZooKeeper, and what it can be told.

export type Json = null | boolean | number | string | readonly Json[] | JsonObject;
export type JsonObject = { readonly [name: string]: Json | undefined };

export interface Create {
  readonly op: 'create';
  readonly path: string;
  readonly data?: string;
  readonly ephemeral?: boolean;
  readonly sequential?: boolean;
}

/** With no `version`, or -1, any version will do. */
interface Versioned {
  readonly path: string;
  readonly version?: number;
}

/** A part of a `multi`. */
export type Operation =
  | Create
  | (Versioned & { readonly op: 'delete' })
  | (Versioned & { readonly op: 'setData'; readonly data: string })
  | (Versioned & { readonly op: 'check' });

export type Write =
  Exclude<Operation, { op: 'check' }> | { readonly op: 'multi'; readonly operations: readonly Operation[] };

export interface Read {
  readonly op: 'exists' | 'getData' | 'getChildren';
  readonly path: string;
  readonly watch?: boolean;
  /** The client sorts the children by name before it looks at them. */
  readonly sorted?: boolean;
}

/** What goes to a server. With `retry` it is sent again after a ConnectionLoss, of which the code never hears. */
export type Call = (Write | Read | { readonly op: 'sync' }) & { readonly retry?: boolean };

/** All that a client's code can do next. `end` has the error that it did not catch, if any. */
export type Request =
  | Call
  | { readonly op: 'nextEvent' }
  | { readonly op: 'newSession' }
  | { readonly op: 'report'; readonly value: Json }
  | { readonly op: 'end'; readonly error?: ErrorCode };

export const ERROR_CODES = [
  'NoNode',
  'NodeExists',
  'NotEmpty',
  'BadVersion',
  'NoChildrenForEphemerals',
  'ConnectionLoss',
  'SessionExpired',
] as const;
export type ErrorCode = (typeof ERROR_CODES)[number];

export type Reply = { readonly value: Json; readonly error?: undefined } | { readonly error: ErrorCode };

/** What a write did to one znode, in the words of the event that a watch on it gets. */
export type Change = { readonly type: 'created' | 'deleted' | 'changed' | 'children'; readonly path: string };

export type WatchedEvent =
  Change | { readonly type: 'disconnected' | 'connected'; readonly path?: undefined };

export function isRead(request: Request): request is Read {
  return request.op === 'exists' || request.op === 'getData' || request.op === 'getChildren';
}

export function isWrite(request: Request): request is Write {
  return (
    request.op === 'create' || request.op === 'delete' || request.op === 'setData' || request.op === 'multi'
  );
}

export function isCall(request: Request): request is Call {
  return isRead(request) || isWrite(request) || request.op === 'sync';
}
