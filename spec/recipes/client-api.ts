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
 * A request with no `yield*` and a checkpoint with no `return` would pass in silence. So `unused` keeps each,
 * with what is wrong, until it is used.
 */
export function connect({ id, clients, session }: Identity): { zk: ZooKeeper; unused: Map<unknown, string> } {
  const unused = new Map<unknown, string>();
  const tracked = <Result>(name: string, body: () => Steps<Result>): Steps<Result> => {
    function* run(): Steps<Result> {
      unused.delete(steps);
      return yield* body();
    }
    const steps = run();
    unused.set(steps, `zk.${name} does nothing without yield* before it`);
    return steps;
  };
  const calls = new Map<Steps<unknown>, Call>();
  const ask = <Result>(request: Request): Steps<Result> => {
    const steps = tracked(request.op, function* () {
      const reply = yield request;
      if (reply.error) throw new ZooKeeperError(reply.error);
      if (request.op === 'newSession') session = reply.value as string;
      return reply.value as Result;
    });
    if (isCall(request)) calls.set(steps, request);
    return steps;
  };

  const zk: ZooKeeper = {
    id,
    clients,
    get session() {
      return session;
    },
    create: (path, options) => ask({ op: 'create', path, ...plainOptions(options) }),
    delete: (path, options) => ask({ op: 'delete', path, ...plainOptions(options) }),
    setData: (path, data, options) => ask({ op: 'setData', path, data, ...plainOptions(options) }),
    multi: (operations) => ask({ op: 'multi', operations }),
    exists: (path, options) => ask({ op: 'exists', path, ...plainOptions(options) }),
    getData: (path, options) => ask({ op: 'getData', path, ...plainOptions(options) }),
    getChildren: (path, options) => ask({ op: 'getChildren', path, ...plainOptions(options) }),
    sync: () => ask({ op: 'sync' }),
    nextEvent: () => ask({ op: 'nextEvent' }),
    newSession: () => ask({ op: 'newSession' }),
    report: (value) => ask({ op: 'report', value }),
    retry(request) {
      const call = calls.get(request);
      if (!call) throw new TypeError('zk.retry takes one request, as in zk.retry(zk.getData(path))');
      unused.delete(request);
      return ask({ ...call, retry: true });
    },
    attempt: (request, ...codes) =>
      tracked('attempt', function* () {
        try {
          return { value: yield* request };
        } catch (error) {
          if (error instanceof ZooKeeperError && codes.includes(error.code)) return { error: error.code };
          throw error;
        }
      }),
    checkpoint(stage, values = {}) {
      const checkpoint = { stage, values };
      unused.set(checkpoint, 'zk.checkpoint does nothing without return before it');
      return checkpoint;
    },
  };
  return { zk, unused };
}

/** Java's client takes `true` or a version in this place, and spreading either would drop it in silence. */
function plainOptions<Options extends object>(options: Options | undefined): Options | undefined {
  if (options === undefined || typeof options === 'object') return options;
  throw new TypeError(`options go in an object, such as { watch: true }, and ${options} is none`);
}
