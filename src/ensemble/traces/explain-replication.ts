// The steps of the depth `replicated`, in words.
import { serverOf, type Transition } from '../../../spec/cluster/cluster.js';
import { filesOf, hasEntry, memoryOf } from '../../../spec/replication/database.js';
import type { Failure, ReplicationEvent } from '../../../spec/replication/step.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import type { Entry } from '../../../spec/server/replica.js';
import { listOf } from '../../text/wording.js';
import { zxidText } from '../wording/values.js';

const FAILURE_TEXT: Record<Failure, string> = {
  'bare-commit': 'reads a COMMIT in its sync with no proposal pending, and throws',
  'gap-in-sync': 'finds a gap between the writes of its sync, and throws',
  'new-leader-ack-misread': "takes a write's ACK for that of NEWLEADER, and so can only time out",
  'trunc-past-log': 'is sent a TRUNC above all of its log, and exits',
  'commit-skips': 'reads a COMMIT that skips its oldest proposal, and exits',
};

export function explainReplication(
  event: ReplicationEvent,
  { action: { server, peer } }: Transition,
): string {
  switch (event.kind) {
    case 'sync-begun':
      return `${peer} begins to sync ${server} by ${event.mode.toUpperCase()} to zxid ${zxidText(event.zxid)}`;
    case 'sync-refused':
      return `${peer} will not sync ${server} now, and closes the connection`;
    case 'packet-read':
      return `${server} reads ${event.type}${event.zxid ? ` ${zxidText(event.zxid)}` : ''} from ${peer}`;
    case 'new-leader-ack-sent':
      return `${server} sends its ACK of NEWLEADER`;
    case 'ack-misread':
      return `${server} takes ${peer}'s ACK of ${zxidText(event.zxid)} for that of NEWLEADER, and does not count it`;
    case 'applied':
      return `${server} applies zxid ${zxidText(event.zxid)}, and tells the client that it succeeded`;
    case 'failed':
      return `${server} ${FAILURE_TEXT[event.why]}`;
  }
}

/** What the step does to the server's log, snapshot and memory, where its event does not say so. */
export function explainDataChange({ action, step, before }: Transition): string {
  const { view } = step.server;
  const earlier = serverOf(before, view.id)?.view;
  if (action.action === 'read-old-ack') return ', though that connection has closed';
  if (!view.memory || !earlier?.memory) return '';
  const [files, earlierFiles] = [view, earlier].map(({ disk }) => filesOf(disk));
  const [writes, earlierWrites] = [view, earlier].map((one) => memoryOf(one).writes);
  const isTold = ['logged', 'applied'].includes(step.event.kind);
  const changes = [
    clause('cuts from its log', earlierFiles.log.slice(files.log.length)),
    !isTold && clause('logs', files.log.slice(earlierFiles.log.length)),
    clause(
      'drops from memory',
      earlierWrites.filter((write) => !hasEntry(writes, write)),
    ),
    !isTold &&
      clause(
        'applies',
        writes.filter((write) => !hasEntry(earlierWrites, write)),
      ),
    files.snapshot &&
      !sameValue(files.snapshot, earlierFiles.snapshot) &&
      `takes a snapshot at ${zxidText(files.snapshot.zxid)}`,
  ].filter((change) => typeof change === 'string');
  return changes.length > 0 ? `; it ${listOf(changes)}` : '';
}

function clause(verb: string, entries: readonly Entry[]): string | false {
  return entries.length > 0 && `${verb} ${entries.map(({ zxid }) => zxidText(zxid)).join(', ')}`;
}
