// The handle through which a recipe uses ZooKeeper.
import {
  type Call,
  type Create,
  type ErrorCode,
  isCall,
  type Json,
  type JsonObject,
  type Operation,
  type Reply,
  type Request,
  type WatchedEvent,
} from './service/requests.js';
import type { Stat, Znode } from './service/tree.js';

/** Code that makes requests. It runs with `yield*`, which gives its result. */
export type Steps<Result = void> = Generator<Request, Result, Reply>;

export class ZooKeeperError extends Error {
  override readonly name = 'ZooKeeperError';

  constructor(readonly code: ErrorCode) {
    super(code);
  }
}

/** What a stage returns in order to go on with another. */
export interface Checkpoint {
  readonly stage: string;
  readonly values: JsonObject;
}

type Attempt<Result> =
  | { readonly value: Result; readonly error?: undefined }
  | { readonly value?: undefined; readonly error: ErrorCode };

/** A method that makes a request throws a `ZooKeeperError` where Java's throws a `KeeperException`. */
export interface ZooKeeper {
  /** This client's number, from 1. */
  readonly id: number;
  /** How many clients there are. */
  readonly clients: number;
  /** Such as `2a`. No other session has it, so it also serves as a GUID. */
  readonly session: string;
  /** Gives the path, with its suffix if it is sequential. */
  create(path: string, options?: Omit<Create, 'op' | 'path'>): Steps<string>;
  delete(path: string, options?: { readonly version?: number }): Steps<null>;
  /** Gives the new version. */
  setData(path: string, data: string, options?: { readonly version?: number }): Steps<number>;
  /** All or none. Gives what each would give alone, and null for a `check`. */
  multi(operations: readonly Operation[]): Steps<(string | number | null)[]>;
  /** Sets its watch even if there is no such node. */
  exists(path: string, options?: { readonly watch?: boolean }): Steps<Stat | null>;
  getData(path: string, options?: { readonly watch?: boolean }): Steps<Znode>;
  /** Their names, in any order. Every order is searched, so give `sorted` if the code would sort them anyway. */
  getChildren(
    path: string,
    options?: { readonly watch?: boolean; readonly sorted?: boolean },
  ): Steps<string[]>;
  /** Waits until this client's server has every write that the leader has. */
  sync(): Steps<null>;
  /** Waits for the next event of a watch or of the connection. After the last, an expired session throws. */
  nextEvent(): Steps<WatchedEvent>;
  /** Leaves this session to expire, if it has not, and opens another. */
  newSession(): Steps<string>;
  /** Says what this client now believes or does. Properties see each client's last report. */
  report(value: Json): Steps<null>;
  /** Makes one request, such as `zk.getData(path)`, and makes it again after each ConnectionLoss. */
  retry<Result>(request: Steps<Result>): Steps<Result>;
  /** Gives these errors as `error` instead of throwing them. */
  attempt<Result>(request: Steps<Result>, ...codes: ErrorCode[]): Steps<Attempt<Result>>;
  /** Return this from a stage. The named stage then begins with these values, and with no other variable. */
  checkpoint(stage: string, values?: JsonObject): Checkpoint;
}

export type Identity = Pick<ZooKeeper, 'id' | 'clients' | 'session'>;

/**
 * `mistakes` has what is wrong with the code's use of `zk`, out of reach of its own `catch`. A request or a
 * checkpoint is there until it is used, since one with no `yield*` or no `return` would pass in silence.
 */
export function connect({ id, clients, session }: Identity): {
  zk: ZooKeeper;
  mistakes: Map<unknown, Error | string>;
} {
  const current = { session };
  const mistakes = new Map<unknown, Error | string>();
  const refuse = (mistake: string): never => {
    const error = new TypeError(mistake);
    mistakes.set(error, error);
    throw error;
  };
  /** A generator that has finished gives undefined at once, which would look like a request that succeeded. */
  const begun = new Set<Steps<unknown>>();
  const begin = (steps: Steps<unknown>): void => {
    if (begun.has(steps)) refuse('a request or a helper is run twice; call it again for each try');
    begun.add(steps);
  };
  const tracked = <Result>(name: string, body: Steps<Result>): Steps<Result> => {
    mistakes.set(body, `zk.${name} does nothing without yield* before it`);
    body[Symbol.iterator] = () => {
      begin(body);
      mistakes.delete(body);
      return body;
    };
    return body;
  };
  /** Java's client takes `true` or a version in this place, and spreading either would drop it in silence. */
  const plainOptions = <Options extends object>(options: Options | undefined): Options | undefined =>
    options === undefined || typeof options === 'object'
      ? options
      : refuse(`options go in an object, such as { watch: true }, and ${options} is none`);
  const calls = new Map<Steps<unknown>, Call>();
  const ask = <Result>(request: Request): Steps<Result> => {
    const steps = tracked(request.op, resultOf<Result>(request, current));
    if (isCall(request)) calls.set(steps, request);
    return steps;
  };

  const zk: ZooKeeper = {
    id,
    clients,
    get session() {
      return current.session;
    },
    create: (path, options) => ask({ op: 'create', path, ...plainOptions(options) }),
    delete: (path, options) => ask({ op: 'delete', path, ...plainOptions(options) }),
    setData: (path, data, options) => ask({ op: 'setData', path, data, ...plainOptions(options) }),
    multi: (operations) => ask({ op: 'multi', operations }),
    exists: (path, options) => ask({ op: 'exists', path, ...plainOptions(options) }),
    getData: (path, options) => ask({ op: 'getData', path, ...plainOptions(options) }),
    getChildren: (path, options) => ask({ op: 'getChildren', path, ...plainOptions(options) }),
    sync: () => ask({ op: 'sync' }),
    nextEvent: (...given) =>
      given.length > 0 ? refuse('zk.nextEvent takes no path and no timeout') : ask({ op: 'nextEvent' }),
    newSession: () => ask({ op: 'newSession' }),
    report: (value) => ask({ op: 'report', value }),
    retry(request) {
      const call = calls.get(request);
      if (!call) return refuse('zk.retry takes one request, as in zk.retry(zk.getData(path))');
      mistakes.delete(request);
      return ask({ ...call, retry: true });
    },
    attempt(request, ...codes) {
      if (typeof request?.next !== 'function')
        refuse("zk.attempt takes a request, as in zk.attempt(zk.delete(path), 'NoNode')");
      if (!mistakes.has(request)) begin(request);
      return tracked('attempt', attempted(request, codes));
    },
    checkpoint(stage, values = {}) {
      const checkpoint = { stage, values };
      mistakes.set(checkpoint, 'zk.checkpoint does nothing without return before it');
      return checkpoint;
    },
  };
  return { zk, mistakes };
}

function* resultOf<Result>(request: Request, current: { session: string }): Steps<Result> {
  const reply = yield request;
  if (reply.error) throw new ZooKeeperError(reply.error);
  if (request.op === 'newSession') current.session = reply.value as string;
  return reply.value as Result;
}

function* attempted<Result>(request: Steps<Result>, codes: readonly ErrorCode[]): Steps<Attempt<Result>> {
  try {
    return { value: yield* request };
  } catch (error) {
    if (error instanceof ZooKeeperError && codes.includes(error.code)) return { error: error.code };
    throw error;
  }
}
