import { settle } from '../../../spec/calm/settle.js';
import type { Action } from '../../../spec/cluster/action.js';
import { type Cluster, perform, type Transition } from '../../../spec/cluster/cluster.js';
import { isOrphan } from '../../../spec/cluster/lifecycle.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import { Walk } from '../../../spec/cluster/walk.js';
import { CHANGE_COMPLETES } from '../../../spec/properties/membership.js';
import { worldOf } from '../../../spec/properties/property.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { subsetsOf } from '../../../spec/server/quorum.js';
import type { Plan } from '../job/plan.js';

/**
 * Real steps that complete a rolling change: each restart, and then the calm schedule. That schedule has no
 * budget, so a run of it counts only if it keeps to the plan's give-ups. Null if none is found.
 */
export function calmChange({ ruleSet, budgets }: Plan, start: Start): Action[] | null {
  const { setup, cluster } = begin(start, ruleSet);
  const walk = new Walk(cluster, setup);
  for (const server of setup.change?.order ?? []) {
    const run = cheapestRestart(walk.cluster, server, setup);
    if (!run) return null;
    for (const transition of run) {
      if (transition.after.spent.giveUps > budgets.giveUps) return null;
      walk.record(transition);
      if (CHANGE_COMPLETES.test(worldOf(walk.cluster, setup))) return walk.actions;
    }
  }
  return null;
}

/** Who notices the restart at once decides whether an election is upset later, which costs give-ups. */
function cheapestRestart(before: Cluster, server: ServerId, setup: Setup): Transition[] | undefined {
  const restart = perform(before, { action: 'restart', server }, setup);
  if (!restart) return undefined;
  const orphans = restart.after.servers.flatMap(({ view }) => (isOrphan(view) ? view.id : []));
  let cheapest: { run: Transition[]; cost: number } | undefined;
  for (const noticing of subsetsOf(orphans)) {
    const walk = new Walk(restart.after, setup);
    walk.takeAll(noticing.map((id) => ({ action: 'give-up', server: id })));
    const run = [restart, ...walk.transitions, ...settle(walk.cluster, setup).transitions];
    const cost = run[run.length - 1].after.spent.giveUps - before.spent.giveUps;
    if (cost === 0) return run;
    if (!cheapest || cost < cheapest.cost) cheapest = { run, cost };
  }
  return cheapest?.run;
}
