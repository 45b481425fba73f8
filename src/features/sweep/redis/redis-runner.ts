import { setTimeout } from 'node:timers/promises';
import type { Queue, Job as QueuedJob } from 'bullmq';
import { isFinal } from '../answer.js';
import { type Batch, keyOf, type Reply, type Runner, type Task } from '../task.js';
import {
  causeOf,
  connect,
  GOODBYE_SECONDS,
  PATIENCE_SECONDS,
  type QueueAddress,
  within,
} from './connection.js';
import { replySchema } from './messages.js';

const POLL_MS = 250;
const POLLS_BEFORE_WARNING = 12;
/** A sweep keeps at most this many jobs in the queue, so that each poll reads little. */
const MOST_QUEUED = 1000;
/** How many seconds Redis keeps a reply that no sweep has collected. */
const KEPT = { age: 24 * 60 * 60 };

/** A request to Redis failed or timed out. This ends the sweep with a warning, where any other error is thrown. */
class RedisLost extends Error {}

/**
 * A job's id is its task's key, so adding it twice adds it once. The runner compares the queue with what it
 * still lacks, and trusts no event: that one loop covers a resumed sweep, two sweeps that share a job, and a
 * Redis that restarts empty.
 */
export function redisRunner(address: QueueAddress, warn: (message: string) => void): Runner {
  return async (batch) => {
    const [{ build }] = batch.tasks.values();
    const { bullmq, redis, place, queueName } = await connect(address, build);
    const queue = new bullmq.Queue(queueName, { connection: redis }).on('error', () => {});
    const collector = new Collector(queue, batch);
    try {
      let unattended = 0;
      while (collector.pending.size > 0 && !batch.signal.aborted) {
        await collector.reconcile();
        // Each worker renews this key as it looks for stalled jobs. CLIENT LIST is often denied, and spans databases.
        unattended = (await collector.ask(redis.exists(queue.toKey('stalled-check')))) ? 0 : unattended + 1;
        if (unattended === POLLS_BEFORE_WARNING)
          warn(
            `no worker of flecheck ${build} is on this queue and database; start \`flecheck worker --redis URL\``,
          );
        if (collector.pending.size > 0) await setTimeout(POLL_MS);
      }
    } catch (error) {
      if (!(error instanceof RedisLost)) throw error;
      if (!batch.signal.aborted) warn(`lost Redis at ${place}: ${error.message}`);
    } finally {
      if (redis.status === 'ready') await within(GOODBYE_SECONDS, collector.withdraw()).catch(() => {});
      redis.disconnect();
    }
  };
}

class Collector {
  readonly pending: Map<string, Task>;
  /** The keys that this sweep has seen queued. A job that ended under any other key is from an earlier sweep. */
  private readonly awaited = new Set<string>();

  constructor(
    private readonly queue: Queue,
    private readonly batch: Batch,
  ) {
    this.pending = new Map(batch.tasks);
  }

  ask<T>(request: Promise<T>): Promise<T> {
    return within(PATIENCE_SECONDS, request, this.batch.signal).catch((error) => {
      throw new RedisLost(causeOf(error));
    });
  }

  async reconcile(): Promise<void> {
    const { queue, pending, awaited } = this;
    // In this order, a job that ends between the two is in both lists and not in neither.
    const unfinished = new Set(await this.ask(queue.getRanges(['waiting', 'active'], 0, -1)));
    const ended = await this.ask(queue.getRanges(['completed', 'failed'], 0, -1));
    for (const key of ended.filter((key) => pending.has(key))) await this.collect(key);

    const due = [...pending].slice(0, MOST_QUEUED);
    const missing = due.filter(([key]) => !unfinished.has(key));
    const opts = { removeOnComplete: KEPT, removeOnFail: KEPT };
    for (const [key] of due) awaited.add(key);
    if (missing.length > 0)
      await this.ask(
        queue.addBulk(missing.map(([jobId, data]) => ({ name: 'check', data, opts: { ...opts, jobId } }))),
      );
  }

  /** A job that a worker has begun stays, so that a resumed sweep finds its answer. */
  async withdraw(): Promise<void> {
    const waiting = await this.queue.getRanges(['waiting'], 0, -1);
    await Promise.all(waiting.filter((key) => this.pending.has(key)).map((key) => this.queue.remove(key)));
  }

  private async collect(key: string): Promise<void> {
    const job = await this.ask(this.queue.getJob(key));
    if (!job?.finishedOn) return;
    const reply = replyOf(job);
    const counts = this.awaited.has(key) || ('answer' in reply && isFinal(reply.answer));
    // First the answer is stored, and only then is Redis's copy dropped.
    if (counts && keyOf(job.data) === key) {
      await this.batch.onReply(key, reply);
      this.pending.delete(key);
    }
    await this.ask(this.queue.remove(key));
  }
}

function replyOf({ failedReason, returnvalue }: QueuedJob): Reply {
  if (failedReason) return { failure: `no worker could finish it: ${failedReason}` };
  return replySchema.safeParse(returnvalue).data ?? { failure: "the worker's reply is not an answer" };
}
