// From a real state that may not recover, to real steps that the spec agrees never settle.
import { neverSettles } from '../../../spec/calm/fair-runs.js';
import { settle } from '../../../spec/calm/settle.js';
import type { Action } from '../../../spec/cluster/action.js';
import type { Cluster } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { Walk } from '../../../spec/cluster/walk.js';
import { isRunning } from '../../../spec/server/server.js';
import type { Envelope } from '../../../spec/server/vote.js';
import type { Assumptions } from '../reductions/assumptions.js';
import { AllCalmRuns, type Turn } from './all-calm-runs.js';
import { ENDLESS } from './bursts.js';
import { envelopeOf, ServerSets, STOPPED } from './server-sets.js';

/** The graph takes wide gaps to be alike, so a real cycle may need a few laps before it repeats itself. */
const MOST_LAPS = 6;

/** A calm run, step by step. Without a `loop`, it ends stuck. */
export interface ChosenSchedule {
  readonly actions: readonly Action[];
  readonly loop?: number;
}

/** `start.inFlight` is the old mail. Undefined if no failing run is found, which proves nothing. */
export function failingSchedule(
  start: Cluster,
  { setup, assumes }: { readonly setup: Setup; readonly assumes: Assumptions },
  endsWell: AllCalmRuns['endsWell'],
  endsEarly: boolean,
): ChosenSchedule | undefined {
  const exact = new ServerSets(setup, assumes, {});
  // The spec confirms whatever run is found, so the reductions can do no harm here.
  const runs = new AllCalmRuns(setup, exact, new Set(['calm-skip', 'calm-gaps']), endsWell);
  const numbered = ({ to, message }: Envelope): number =>
    envelopeOf(setup.ids.indexOf(to), exact.tables.message(message));
  const begun = runs.bursts.numberOf({
    servers: start.servers.map((server) => (isRunning(server.view) ? exact.exactly(server) : STOPPED)),
    mail: start.inFlight.map(numbered),
    endsEarly,
  });
  const run = runs.failingRun(begun);
  if (!run || run.end === 'too-long') return undefined;

  const walk = new Walk(start, setup);
  const take = (actions: readonly Action[]): number => {
    if (!walk.takeAll(actions)) throw new Error('the steps found for a calm schedule are not possible');
    return walk.transitions.length;
  };
  let moment = run.first;
  const follow = (turns: readonly Turn[]): boolean =>
    turns.every((wanted) => {
      const turn = runs.turnLike(wanted, moment);
      if (turn) take(runs.actionsOf(turn));
      moment = turn?.reached ?? moment;
      return turn !== undefined;
    });
  if (moment !== ENDLESS) take(runs.bursts.actionsBetween(begun, moment));
  if (!follow(run.turns.slice(0, run.loop))) return undefined;
  const confirmed = (end: number, loop?: number): ChosenSchedule | undefined =>
    neverSettles(start, walk.transitions.slice(0, end), loop, setup)
      ? { actions: walk.actions.slice(0, end), loop }
      : undefined;

  const end = walk.transitions.length;
  if (run.end === 'endless-mail') {
    // Oldest first is fair to every message.
    const fresh = walk.transitions.slice(
      walk.actions.findLastIndex(({ action }) => action === 'deliver') + 1,
    );
    const inFlight = end === 0 ? start.inFlight : fresh.flatMap(({ step }) => step.sent);
    const { loop, transitions } = settle({ ...walk.cluster, inFlight }, setup);
    if (loop === undefined) return undefined;
    return confirmed(take(transitions.map(({ action }) => action)), end + loop);
  }
  if (run.end === 'stuck') return confirmed(end);
  for (let laps = 0, loop = end; laps < MOST_LAPS && follow(run.turns.slice(run.loop)); laps++) {
    const schedule = confirmed(walk.transitions.length, loop);
    if (schedule) return schedule;
    loop = walk.transitions.length;
  }
  return undefined;
}
