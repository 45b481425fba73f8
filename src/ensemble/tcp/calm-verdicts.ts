import { liveLinks } from '../../../spec/calm/links.js';
import { type CalmRun, settle } from '../../../spec/calm/settle.js';
import { EVERYWHERE } from '../../../spec/cluster/calm.js';
import { type Cluster, perform } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { includesQuorum, subsetsOf } from '../../../spec/server/quorum.js';
import { isRunning } from '../../../spec/server/server.js';
import { shortKeys } from '../model/short-keys.js';

/** Each set of further servers that can be stopped and leave a quorum, the smallest first. */
export function stopsOf({ servers }: Cluster, { quorum }: Setup): ServerId[][] {
  const running = servers.flatMap(({ view }) => (isRunning(view) ? view.id : []));
  return subsetsOf(running)
    .filter((survivors) => includesQuorum(quorum, survivors))
    .sort((a, b) => b.length - a.length)
    .map((survivors) => running.filter((id) => !survivors.includes(id)));
}

/** The spec's own calm runs on `tcp`. One ends early where it joins another that has settled. */
export class CalmVerdicts {
  private readonly numberOf = shortKeys();
  private readonly settling = new Set<number>();

  constructor(private readonly setup: Setup) {}

  endOf(cluster: Cluster, stopped: readonly ServerId[] = []): CalmRun['end'] {
    const start = stopped.reduce(
      (before, server) => perform(before, { action: 'crash', server }, this.setup)?.after ?? before,
      cluster,
    );
    const { quorum, rules } = this.setup.context;
    const skipsRepeats = rules.sendCapacity() === 1 && !rules.repeatsLastMessage(1);
    const passed: number[] = [];
    const { end } = settle(start, this.setup, EVERYWHERE, ({ servers, connections = [] }, served) => {
      const running = servers.filter(({ view }) => isRunning(view));
      // The links had run empty, so a wire holds only chatter, or the vote that was just sent to oneself.
      const links = liveLinks(connections, servers, ({ from }) => !quorum.voters.includes(from)).map(
        (link) => (skipsRepeats && link.queue?.length ? { ...link, last: null } : link),
      );
      const key = this.numberOf([running, links, connections.map(({ cannotBind }) => cannotBind), served]);
      passed.push(key);
      return this.settling.has(key);
    });
    if (end === 'settled') for (const key of passed) this.settling.add(key);
    return end;
  }
}
