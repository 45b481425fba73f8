import { setTimeout } from 'node:timers/promises';
import type { Redis } from 'ioredis';
import { InputError } from '../../../text/input-error.js';

/** While Redis is down, the client would wait for ever. These limit a request, and the clean-up at the end. */
export const PATIENCE_SECONDS = 10;
export const GOODBYE_SECONDS = 2;
const RECONNECT_MS = 500;

export interface QueueAddress {
  readonly url: string;
  readonly queue?: string;
}

export interface Connection {
  readonly bullmq: typeof import('bullmq');
  readonly redis: Redis;
  /** Host and port, without the password that the URL may hold. */
  readonly place: string;
  /** It holds the build, so that no other flecheck is ever handed a job. */
  readonly queueName: string;
}

/** The first connection must succeed. Later ones are tried for as long as it takes. */
export async function connect({ url, queue = 'default' }: QueueAddress, build: string): Promise<Connection> {
  const address = parseUrl(url);
  const place = address.host;
  // The client would take the empty password of `USER@HOST` over one that is given as an option.
  address.password ||= encodeURIComponent(process.env.FLECHECK_REDIS_PASSWORD ?? '');
  if (!/^[\w.-]{1,64}$/.test(queue))
    throw new InputError('--queue takes a name of up to 64 letters, digits, dots, dashes and underscores');
  const [bullmq, { Redis }] = await Promise.all([import('bullmq'), import('ioredis')]).catch((error) => {
    if (!/MODULE_NOT_FOUND/.test(error.code)) throw error;
    throw new InputError('--redis needs two optional packages: npm install bullmq ioredis');
  });
  const redis = new Redis(address.href, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
    disconnectTimeout: RECONNECT_MS,
  });
  // `connect` only says that the connection closed. The cause comes as an event.
  const refusal = new Promise<never>((_, reject) => redis.on('error', reject));
  try {
    // The queue cannot start without INFO, which a user's ACL may deny.
    await within(PATIENCE_SECONDS, Promise.race([refusal, redis.connect().then(() => redis.info())]));
  } catch (error) {
    redis.disconnect();
    throw unusable(place, error);
  }
  return { bullmq, redis, place, queueName: `flecheck-${queue}-${build}` };
}

function parseUrl(url: string): URL {
  const parts = URL.canParse(url) ? new URL(url) : undefined;
  const isSound =
    parts && /^rediss?:$/.test(parts.protocol) && parts.hostname && /^(\/\d*)?$/.test(parts.pathname);
  // A query would set any option of the client, and a `#` in a password would make the user's name the host.
  if (!isSound || parts.search || parts.hash)
    throw new InputError('--redis takes redis://[USER:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS');
  try {
    decodeURIComponent(parts.href);
  } catch {
    throw new InputError('--redis: a % in the URL must begin an escape of UTF-8 text; write % itself as %25');
  }
  return parts;
}

export function unusable(place: string, error: unknown): InputError {
  return new InputError(`--redis: cannot use ${place}: ${causeOf(error)}`);
}

export function causeOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  return message || code || String(error);
}

export async function within<T>(seconds: number, work: Promise<T>, signal?: AbortSignal): Promise<T> {
  const done = new AbortController();
  const cancel = (): void => done.abort();
  signal?.addEventListener('abort', cancel);
  const late = setTimeout(seconds * 1000, null, { signal: done.signal }).then(() => {
    throw new Error(`no answer for ${seconds} s`);
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    signal?.removeEventListener('abort', cancel);
    cancel();
  }
}
