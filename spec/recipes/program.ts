// A client's code as plain data. A generator cannot be copied, so its state is the replies that it has had, and
// it is run again from the top of its stage for each step. A checkpoint forgets those replies. That is sound
// because nothing runs on past a checkpoint: the next stage is a new call, given only the checkpoint's values.
import { type Checkpoint, connect, type Identity, ZooKeeperError } from './client-api.js';
import type { Recipe } from './recipe.js';
import type { Reply, Request } from './service/requests.js';

/** More checkpoints in a row than this, with no request between them, count as a loop. */
const MAX_CHECKPOINTS = 1000;

/** `session` is the one in which the stage began. */
export interface Place extends Identity, Checkpoint {
  readonly replies: readonly Reply[];
}

export interface Program {
  readonly request: Request;
  /** Null at the end. */
  readonly place: Place | null;
}

/** Runs a client's code up to the request that follows the place's replies. */
export type Resume = (place: Place) => Program;

export function firstPlace(identity: Identity): Place {
  return { ...identity, stage: 'start', values: {}, replies: [] };
}

export function resume({ client: stages }: Recipe, from: Place): Program {
  let place = from;
  for (let passed = 0; passed < MAX_CHECKPOINTS; passed++) {
    const { session, next } = runStage(stages, place);
    if ('op' in next) return { request: next, place: next.op === 'end' ? null : place };
    if (!Object.hasOwn(stages, next.stage)) throw new Error(`there is no stage called ${next.stage}`);
    place = { ...place, session, stage: next.stage, values: copyOf(next.values), replies: [] };
  }
  throw new Error(`it passes ${MAX_CHECKPOINTS} checkpoints with no request between them`);
}

function runStage(stages: Recipe['client'], place: Place): { session: string; next: Request | Checkpoint } {
  const { zk, mistakes } = connect(place);
  // It has no `this`, and a frozen `zk`, so that it can keep nothing on either.
  const steps = stages[place.stage].call(undefined, Object.freeze(zk), copyOf(place.values));
  if (String(steps) !== '[object Generator]')
    throw new Error(`the stage ${place.stage} must be a generator, as *start(zk) { … } is, and not async`);
  let next: Request | Checkpoint;
  try {
    let result = steps.next();
    for (const reply of place.replies) if (!result.done) result = steps.next(copyOf(reply));
    next = result.done ? checkpointOf(result.value) : requestOf(result.value);
  } catch (error) {
    if (!(error instanceof ZooKeeperError)) throw error;
    const isHandled = error.code === 'SessionExpired' && Object.hasOwn(stages, 'expired');
    next = isHandled ? zk.checkpoint('expired') : { op: 'end', error: error.code };
  }
  mistakes.delete(next);
  for (const mistake of mistakes.values()) throw typeof mistake === 'string' ? new Error(mistake) : mistake;
  return { session: zk.session, next };
}

function requestOf(yielded: unknown): Request {
  if (typeof yielded === 'object' && yielded !== null && 'op' in yielded) return copyOf(yielded) as Request;
  throw new Error('a request needs yield*, and not yield');
}

function checkpointOf(returned: unknown): Request | Checkpoint {
  if (returned === undefined) return { op: 'end' };
  if (typeof returned === 'object' && returned !== null && 'stage' in returned) return returned as Checkpoint;
  throw new Error('a stage must return zk.checkpoint(…) or nothing');
}

/** It shares nothing with the original. What JSON cannot hold is refused, since states are compared as JSON. */
function copyOf<Value>(value: Value): Value {
  if (value === null || typeof value === 'string' || typeof value === 'boolean') return value;
  if (typeof value === 'number' && Number.isFinite(value)) return (value + 0) as Value;
  if (Array.isArray(value)) return Array.from(value, copyOf) as Value;
  if (typeof value !== 'object' || (Object.getPrototypeOf(value) ?? Object.prototype) !== Object.prototype) {
    const hasNoClass = value === undefined || typeof value === 'number';
    const what = hasNoClass ? String(value) : `a ${Object(value).constructor.name}`;
    throw new TypeError(`checkpoints, reports and requests take only JSON, and ${what} is not JSON`);
  }
  const fields = Object.entries(value).filter(([, field]) => field !== undefined);
  return Object.fromEntries(fields.map(([name, field]) => [name, copyOf(field)])) as Value;
}
