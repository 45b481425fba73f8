import { liveLinks } from '../../../spec/calm/links.js';
import { type CalmRun, calmSchedule, settle } from '../../../spec/calm/settle.js';
import type { Cluster } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { Walk } from '../../../spec/cluster/walk.js';
import { ruleSetsOf } from '../../../spec/releases/mix.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { includesQuorum, subsetsOf } from '../../../spec/server/quorum.js';
import { isRunning } from '../../../spec/server/server.js';
import { shortKeys } from '../model/short-keys.js';

/** Most runs settle within this many steps for each link, so only a longer one is searched for a cycle. */
const SHORT_RUN = 40;

/** Each set of further servers that can be stopped and leave a quorum, the smallest first. */
export function stopsOf({ servers }: Cluster, { quorum }: Setup): ServerId[][] {
  const running = servers.flatMap(({ view }) => (isRunning(view) ? view.id : []));
  return subsetsOf(running)
    .filter((survivors) => includesQuorum(quorum, survivors))
    .sort((a, b) => b.length - a.length)
    .map((survivors) => running.filter((id) => !survivors.includes(id)));
}

/** Runs the spec's own calm schedule on `tcp`. A run ends early at a state from which another has settled. */
export class CalmVerdicts {
  private readonly numberOf = shortKeys();
  private readonly settling = new Set<number>();
  /** If true, no server repeats its last message while another waits. */
  private readonly skipsRepeats: boolean;

  constructor(private readonly setup: Setup) {
    this.skipsRepeats = ruleSetsOf(setup.ruleSet).every(
      ({ rules }) => rules.sendCapacity() === 1 && !rules.repeatsLastMessage(1),
    );
  }

  endOf(cluster: Cluster, stopped: readonly ServerId[] = []): CalmRun['end'] {
    const crashes = stopped.map((server) => ({ action: 'crash', server }) as const);
    const start = new Walk(cluster, this.setup).takePossible(crashes).cluster;
    const passed: number[] = [];
    const end = this.endOfShortRun(start, passed) ?? settle(start, this.setup).end;
    if (end === 'settled') for (const key of passed) this.settling.add(key);
    return end;
  }

  /** Undefined if the run is a long one. The state after each give-up is added to `passed`. */
  private endOfShortRun(start: Cluster, passed: number[]): CalmRun['end'] | undefined {
    const schedule = calmSchedule(start, this.setup);
    for (;;) {
      const { done, value } = schedule.next();
      if (done) return value.end;
      if (value.kind === 'give-up') {
        const key = this.keyOf(value.cluster, value.served);
        if (this.settling.has(key)) return 'settled';
        passed.push(key);
      } else if (value.transitions.length >= SHORT_RUN * this.setup.ids.length ** 2) return undefined;
    }
  }

  private keyOf({ servers, connections = [] }: Cluster, served: readonly ServerId[]): number {
    const { quorum } = this.setup;
    const running = servers.filter(({ view }) => isRunning(view));
    // The links had run empty, so a wire holds only chatter, or the vote that was just sent to oneself.
    const links = liveLinks(connections, servers, ({ from }) => !quorum.voters.includes(from)).map((link) =>
      this.skipsRepeats && link.queue?.length ? { ...link, last: null } : link,
    );
    return this.numberOf([running, links, connections.map(({ cannotBind }) => cannotBind), served]);
  }
}
