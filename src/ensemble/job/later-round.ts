// A restarted server begins in round 1. It joins an ensemble of that round by its `recvset`, and any other by
// `outofelection`, where releases differ most. So an upgrade has to begin in both.

import { settle } from '../../../spec/calm/settle.js';
import type { Action } from '../../../spec/cluster/action.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import { isAtRest } from '../../../spec/cluster/upgrade.js';
import type { Walk } from '../../../spec/cluster/walk.js';
import type { RunRules } from '../../../spec/releases/mix.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { isEstablished } from '../../../spec/server/roles.js';
import { isRunning, type View } from '../../../spec/server/server.js';
import { counterOf } from '../../../spec/server/zxid.js';

/** Each established start, and then the same after its leader has been elected again, if the rules allow that. */
export function withLaterRounds(starts: Iterable<Start>, ruleSet: RunRules): Start[] {
  return [...starts, ...[...starts].flatMap((start) => electedAgain(start, ruleSet) ?? [])];
}

/** Whether it is one of those that `withLaterRounds` adds. */
export function isInLaterRound({ prefix }: Start): boolean {
  return prefix.some(({ action }) => action === 'give-up');
}

/** By real steps, so that a trace from here can be played on real servers. */
function electedAgain(start: Start, ruleSet: RunRules): Start | undefined {
  const walk = begin(start, ruleSet);
  const leaderNow = (): ServerId | undefined => viewsOf(walk).find(isEstablished)?.id;
  const leader = leaderNow();
  if (leader === undefined) return undefined;
  const write: Action = { action: 'write', server: leader };
  const giveUps = viewsOf(walk)
    .filter(isRunning)
    .map(({ id }): Action => ({ action: 'give-up', server: id }));
  // The leader wins by a write that it alone has logged. The new epoch then gets as many writes as the first
  // had, so that `alike-rests` merges the two starts after their next election.
  const phases: Action[][] = [
    [write, { action: 'log', server: leader }, ...giveUps],
    ...Array.from({ length: counterOf(start.conditions.committed) }, () => [write]),
  ];
  const isElected = phases.every((actions) => walk.takeAll(actions) && comesToRest(walk));
  return isElected && leaderNow() === leader ? { ...start, prefix: walk.actions } : undefined;
}

function comesToRest(walk: Walk): boolean {
  for (const transition of settle(walk.cluster, walk.setup).transitions) walk.record(transition);
  return isAtRest(viewsOf(walk), walk.setup);
}

function viewsOf({ cluster }: Walk): View[] {
  return cluster.servers.map(({ view }) => view);
}
