import { once, setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import type { Job as QueuedJob } from 'bullmq';
import { z } from 'zod';
import { InputError } from '../../../text/input-error.js';
import { buildId } from '../build-id.js';
import type { Checkers } from '../checkers.js';
import { digestsOf, type Reply } from '../task.js';
import { causeOf, connect, GOODBYE_SECONDS, type QueueAddress, unusable, within } from './connection.js';
import { taskSchema } from './messages.js';

/** A killed worker's job is free again when its lock has run out and another worker has looked. */
const TAKEOVER = { lockDuration: 10_000, stalledInterval: 2000, maxStalledCount: 3 };

export interface Service {
  readonly checkers: Checkers;
  /** This machine's path for each digest. No other file is ever loaded. */
  readonly rulesFiles: ReadonlyMap<string, string>;
  /** Aborting it hands the running jobs back, and ends the service. */
  readonly signal: AbortSignal;
  readonly log: (line: string) => void;
}

/** Takes jobs from the queue until it is told to stop, or Redis refuses a command. It outlasts any outage of Redis. */
export async function serve(address: QueueAddress, service: Service): Promise<void> {
  const { checkers, log } = service;
  const build = buildId();
  const { bullmq, redis, place, queueName } = await connect(address, build);
  const failure = new AbortController();
  const stop = AbortSignal.any([service.signal, failure.signal]);
  setMaxListeners(0, stop);
  const running = new Set<Promise<unknown>>();

  const work = async (job: QueuedJob, token?: string, lockLost?: AbortSignal): Promise<Reply> => {
    const name = `job ${job.id?.slice(0, 12)}`;
    log(`${name}: started`);
    try {
      const reply = await replyTo(
        job.data,
        build,
        service,
        AbortSignal.any(lockLost ? [stop, lockLost] : [stop]),
      );
      // A thread that started after a rebuild ran other code than this queue is for.
      if (buildId() !== build)
        failure.abort(new InputError('flecheck was rebuilt or upgraded; start the worker again'));
      failure.signal.throwIfAborted();
      log(`${name}: ${'answer' in reply ? reply.answer.result : `refused: ${Object.values(reply)[0]}`}`);
      return reply;
    } catch (error) {
      if (!stop.aborted) throw error;
      await job.moveToWait(token);
      log(`${name}: handed back`);
      throw new bullmq.WaitingError();
    }
  };
  const worker = new bullmq.Worker(
    queueName,
    (job, token, lockLost) => {
      const reply = work(job, token, lockLost).finally(() => running.delete(reply));
      running.add(reply);
      return reply;
    },
    { connection: redis, concurrency: checkers.size, runRetryDelay: 1000, ...TAKEOVER },
  );

  let isConnected = true;
  const note = (isNow: boolean, line: string) => (): void => {
    if (isConnected !== isNow && !stop.aborted) log(line);
    isConnected = isNow;
  };
  redis
    .on('close', note(false, `lost Redis at ${place}; waiting for it`))
    .on('ready', note(true, 'Redis is back'));
  worker
    .on('lockRenewalFailed', (ids) => ids.map((id) => worker.cancelJob(id)))
    .on('failed', (job, error) => log(`job ${job?.id?.slice(0, 12)}: ${causeOf(error)}`))
    .on('error', (error) => {
      // The queue would repeat a refused command at once and for ever, as when Redis is out of memory.
      if (error.name === 'ReplyError') failure.abort(unusable(place, error));
      else if (isConnected && redis.status === 'ready' && !stop.aborted) log(causeOf(error));
    });
  log(`flecheck ${build} is taking jobs from ${place}, ${checkers.size} at a time`);

  if (!stop.aborted) await once(stop, 'abort');
  await worker.pause(true);
  await within(GOODBYE_SECONDS, Promise.allSettled(running)).catch(() => {});
  await within(GOODBYE_SECONDS, worker.close(true)).catch(() => {});
  redis.disconnect();
  await checkers.release();
  failure.signal.throwIfAborted();
}

async function replyTo(data: unknown, build: string, service: Service, signal: AbortSignal): Promise<Reply> {
  const refusal = (cause: string): Reply => ({ badInput: `the worker on ${hostname()} ${cause}` });
  const { data: task, error } = taskSchema.safeParse(data);
  if (!task) {
    const [{ path, message }] = error.issues;
    return refusal(`got no valid job: ${z.core.toDotPath(path)}: ${message}`.slice(0, 300));
  }
  if (task.build !== build) return refusal(`is flecheck ${build}, not ${task.build}`);
  if (!digestsOf(task).every((digest) => service.rulesFiles.has(digest)))
    return refusal('has no identical copy of the rules file; give it one with --rules');
  return service.checkers.run(task, service.rulesFiles, signal);
}
