// Real runs within a plan's bounds. A reduced search also tries steps that no run takes, so what must be known
// to happen, such as a call of a changed rule, is looked for here.
import type { Action, Move } from '../../../spec/cluster/action.js';
import { type Cluster, movesOf, sameEnvelope, serverOf, takeMove } from '../../../spec/cluster/cluster.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import type { RunRules } from '../../../spec/releases/mix.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { mix } from '../../engine/store/hash.js';
import type { Plan } from '../job/plan.js';
import { mayTimeOut } from '../model/spec-model.js';

const MOST_STARTS = 100;
const STEPS_A_SERVER = { any: 60, fifo: 60, tcp: 200 };
/** A run ends once it has had nothing to do but resend and repeat for this many steps. */
const MOST_IDLE_STEPS = 12;
/** How likely a step is to be taken, against one that moves the protocol on. */
const ODDS = {
  finalize: 0.3,
  timeout: 0.05,
  flip: 0.1,
  oldMail: 0.02,
  slowServer: 0.02,
  faults: [0.003, 0.03, 0.2],
};

export interface RandomRun {
  readonly start: Start;
  readonly actions: readonly Action[];
}

/** What makes one run unlike the next, so that between them they have early and late faults and latecomers. */
interface Bias {
  readonly faults: number;
  readonly slowServer: ServerId | undefined;
}

/** The same runs every time. They begin in each start state in turn. */
export function* randomRuns(plan: Plan, ruleSet: RunRules, count: number): Generator<RandomRun> {
  const starts: Start[] = [];
  for (const start of plan.starts) if (starts.push(start) === MOST_STARTS) break;
  let draws = 0;
  const random = (): number => (mix(mix(1, ++draws), draws) >>> 0) / 2 ** 32;
  for (let run = 0; run < count; run++) {
    const start = starts[run % starts.length];
    yield { start, actions: runFrom(start, plan, ruleSet, random) };
  }
}

function runFrom(start: Start, plan: Plan, ruleSet: RunRules, random: () => number): Action[] {
  const walk = begin(start, ruleSet);
  const { setup } = walk;
  const pick = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)];
  const bias = { faults: pick(ODDS.faults), slowServer: pick([pick(setup.ids), undefined]) };
  let struck = 0;
  const isAllowed = ({ action, fault, connectionFault }: Move): boolean => {
    if (fault) return walk.cluster.spent[fault] < plan.budgets[fault];
    const { budget = 0, kinds = [] } = plan.connectionFaults ?? {};
    if (connectionFault) return struck < budget && kinds.includes(connectionFault);
    const server = serverOf(walk.cluster, action.server);
    return action.action !== 'timeout' || (server !== undefined && mayTimeOut(server, setup));
  };

  const mostSteps = STEPS_A_SERVER[setup.network] * setup.ids.length;
  for (let steps = 0, idle = 0; steps < mostSteps && idle < MOST_IDLE_STEPS; steps++) {
    const { cluster } = walk;
    const moves = cluster.servers.flatMap((server) => movesOf(cluster, server, setup)).filter(isAllowed);
    if (moves.length === 0) break;
    const move =
      moves[
        indexByOdds(
          moves.map((one) => oddsOf(one, cluster, bias)),
          random(),
        )
      ];
    if (move.connectionFault) struck++;
    idle = moves.every((one) => isRepeat(one, cluster)) ? idle + 1 : 0;
    walk.record(takeMove(cluster, move, setup));
  }
  return walk.actions.slice(start.prefix.length);
}

/** `share` is from 0 to 1. */
function indexByOdds(odds: readonly number[], share: number): number {
  let left = share * odds.reduce((sum, one) => sum + one);
  let at = 0;
  while (at < odds.length - 1 && left >= odds[at]) left -= odds[at++];
  return at;
}

function oddsOf(move: Move, cluster: Cluster, { faults, slowServer }: Bias): number {
  const { action, server, message } = move.action;
  if (move.connectionFault || (move.fault && move.fault !== 'writes')) return faults;
  // Its mail is slow too, or the others would hear of the best candidate in time however late it is.
  const isSlow = slowServer !== undefined && (server === slowServer || message?.from === slowServer);
  const pace = isSlow ? ODDS.slowServer : 1;
  if (action === 'finalize' || action === 'timeout') return pace * ODDS[action];
  if (action === 'grant' || action === 'revoke') return ODDS.flip;
  return isRepeat(move, cluster) ? pace * ODDS.oldMail : pace;
}

function isRepeat({ action: { action, server: to, message } }: Move, { inFlight }: Cluster): boolean {
  if (action !== 'deliver' || !message) return action === 'timeout';
  return !inFlight.some((envelope) => sameEnvelope(envelope, { to, message }));
}
