// What a server holds at the depth `replicated`, in words.
import { zxidFromHex } from '../../../spec/server/zxid.js';
import type { TraceLink, TraceReplica, TraceServer } from '../../documents/trace-schema.js';
import { zxidText } from './values.js';

/** Three or more writes in a row are given by their ends, as in `1.1-1.4`, so that a hole stands out. */
export function writesText(writes: readonly string[]): string {
  const runs: string[][] = [];
  for (const [at, zxid] of writes.entries()) {
    if (at > 0 && zxidFromHex(zxid) === zxidFromHex(writes[at - 1]) + 1n) runs[runs.length - 1].push(zxid);
    else runs.push([zxid]);
  }
  const parts = runs.flatMap((run) =>
    run.length > 2 ? `${zxidText(run[0])}-${zxidText(run[run.length - 1])}` : run.map(zxidText),
  );
  return parts.join(', ') || 'empty';
}

export function snapshotText({ snapshot }: TraceReplica): string {
  return snapshot ? withLabel(snapshot.writes, snapshot.zxid) : 'none';
}

/** Undefined while the server is down. */
export function memoryText({ replica, disk, lastZxid = disk?.zxid }: TraceServer): string | undefined {
  return replica?.memory && withLabel(replica.memory, lastZxid);
}

/** Memory and a snapshot each have a zxid of their own, which goes without saying if it is their last write's. */
function withLabel(writes: readonly string[], zxid = '0x0'): string {
  const isPlain = zxidFromHex(zxid) === zxidFromHex(writes.at(-1) ?? '0x0');
  return isPlain ? writesText(writes) : `${writesText(writes)} (at ${zxidText(zxid)})`;
}

export function packetText({ type, zxid }: TraceLink['packets'][number]): string {
  return zxid ? `${type} ${zxidText(zxid)}` : type;
}

export function ackText(zxid: string): string {
  return `ACK ${zxidText(zxid)}`;
}

export function replicaFacts(server: TraceServer, replica: TraceReplica): Record<string, string> {
  const { log, committedLog, queue, lateQueue, pending, toBeApplied, links = [] } = replica;
  const facts = [
    ['log', writesText(log)],
    ['snapshot', snapshotText(replica)],
    ['memory', memoryText(server)],
    ['committedLog', committedLog && writesText(committedLog)],
    ['proposals', pending && writesText(pending)],
    ['to log', queue && writesText(queue)],
    ['to log late', lateQueue && writesText(lateQueue)],
    ['to apply', toBeApplied && writesText(toBeApplied)],
    ...[...new Set(links.map(({ learner }) => learner))].flatMap((id) => {
      const own = links.filter(({ learner }) => learner === id);
      const acks = own.flatMap(({ acks, closed }) =>
        acks.map((ack) => ackText(ack) + (closed ? ' (old)' : '')),
      );
      return [
        [`to ${id}`, own.flatMap(({ packets }) => packets.map(packetText)).join(', ')],
        [`from ${id}`, acks.join(', ')],
      ];
    }),
  ];
  return Object.fromEntries(facts.filter(([, text]) => text));
}

/** Each file that a step has changed, with the zxid that it now ends in. */
export function fileChanges(before: TraceReplica, { log, snapshot }: TraceReplica): string[] {
  return [
    log.join() !== before.log.join() && `log ${zxidText(log.at(-1) ?? null)}`,
    JSON.stringify(snapshot) !== JSON.stringify(before.snapshot) &&
      `snap ${zxidText(snapshot?.zxid ?? null)}`,
  ].filter((change) => change !== false);
}

/** That a boot loads memory, and that a crash loses it, goes without saying. */
export function memoryChanges(before: TraceServer, after: TraceServer): string[] {
  const [old, now] = [before, after].map(memoryText);
  return old && now && old !== now ? [`memory ${zxidText(after.lastZxid ?? after.disk?.zxid ?? null)}`] : [];
}
