import { hasWrite, type Write } from '../server/disk.js';
import { logOf } from '../server/replica.js';
import { isEstablished } from '../server/roles.js';
import type { View } from '../server/server.js';
import { counterOf, highestZxid } from '../server/zxid.js';
import type { Property, World } from './property.js';

export const REPLICAS_AGREE: Property = {
  name: 'replicas-agree',
  kind: 'always',
  claim: 'A serving server has exactly the committed writes up to the zxid that it has applied',
  test: (world) =>
    world.servers.every((view) => !isServing(view) || disagreementOf(view, world) === undefined),
};

/** For the depth `replicated`. */
export const REPLICATION_PROPERTIES: readonly Property[] = [
  REPLICAS_AGREE,
  {
    name: 'no-needless-election',
    kind: 'always',
    claim: 'No server leaves its leader through an exception that no fault caused',
    when: ({ event }) => event.kind === 'failed',
    test: () => false,
  },
];

export function isServing(view: View): boolean {
  return isEstablished(view) || view.session?.phase === 'serving';
}

/** A write that the server has and should not, or lacks and should have. Being established commits a whole log. */
export function disagreementOf(
  { memory, lastZxid }: View,
  { history, setup }: World,
): { readonly zxid: Write['zxid']; readonly is: 'extra' | 'missing' } | undefined {
  const entries = memory?.writes ?? [];
  const logs = history.established.map(({ log }) => log);
  const committed = {
    base: highestZxid([setup.committed, ...logs.map(({ base }) => base)]),
    writes: [...history.committed, ...logs.flatMap(({ writes }) => writes)],
  };
  const extra = entries.find(
    (entry) =>
      entry.zxid > lastZxid || (entry.place ? entry.zxid > committed.base : !hasWrite(committed, entry)),
  );
  if (extra) return { zxid: extra.zxid, is: 'extra' };
  const own = logOf(entries);
  // A learner may still be catching up on the writes from before the run. Counter 0 names none of them.
  const isCatchingUp = lastZxid < committed.base && counterOf(lastZxid) === 0;
  const due = lastZxid < committed.base ? lastZxid : committed.base;
  if (own.base < (isCatchingUp ? (entries.at(-1)?.zxid ?? 0n) : due)) return { zxid: due, is: 'missing' };
  const missing = committed.writes.find((write) => write.zxid <= lastZxid && !hasWrite(own, write));
  return missing && { zxid: missing.zxid, is: 'missing' };
}
