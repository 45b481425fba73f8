// Random cases on `tcp`, and random real steps within their budgets.
import fc from 'fast-check';
import { movesOf, takeMove } from '../../../spec/cluster/cluster.js';
import { begin } from '../../../spec/cluster/start.js';
import { jobs, RELEASES } from '../../features/check/random-cases.js';
import { dice } from '../../support/random-walk.js';

const ODDS = { crash: 0.03, wipe: 0.03, 'give-up': 0.1, timeout: 0.1, write: 0.2, finalize: 2 };
const FAULT_ODDS = 0.02;

export const ONE_BREAK = { connectionFaults: 1, faultKinds: ['break'] };

export function tcpJobs({ shapes, faults, scopes = [{}], releases = RELEASES }) {
  return fc
    .tuple(jobs({ shapes, faults, scopes, releases, networks: ['tcp'] }), fc.constantFrom(false, false, true))
    .map(([job, wildcardAddresses]) => ({ ...job, wildcardAddresses }));
}

export function walkDice(walks, steps) {
  return fc.array(dice(steps), { minLength: walks, maxLength: walks });
}

/** A few servers and kinds of step are slow throughout, so that queues fill and dials come late. */
export function walk({ first, ruleSet, budgets, connectionFaults }, [slowness, ...throws]) {
  const { setup, cluster: beginning } = begin(first, ruleSet);
  const transitions = [];
  let [cluster, struck] = [beginning, 0];
  const oddsOf = ({ action: { action, server }, fault, connectionFault }) => {
    if (connectionFault)
      return struck < connectionFaults.budget && connectionFaults.kinds.includes(connectionFault)
        ? FAULT_ODDS
        : 0;
    if (fault && cluster.spent[fault] >= budgets[fault]) return 0;
    const kind = ['connect', 'transmit', 'receive', 'poll'].indexOf(action);
    const isSlow = kind >= 0 && ((slowness >> (2 * (3 * kind + (server % 3)))) & 3) === 0;
    return isSlow ? 0.05 : (ODDS[action] ?? 1);
  };
  for (const die of throws) {
    const moves = cluster.servers.flatMap((server) => movesOf(cluster, server, setup));
    let left = (die / 2 ** 30) * moves.reduce((sum, move) => sum + oddsOf(move), 0);
    const move = moves.find((other) => {
      left -= oddsOf(other);
      return left < 0;
    });
    if (!move) break;
    if (move.connectionFault) struck++;
    transitions.push(takeMove(cluster, move, setup));
    cluster = transitions.at(-1).after;
  }
  return { setup, beginning, transitions };
}
