import fc from 'fast-check';
import { coldCluster, movesOf, takeMove } from '../../spec/cluster/cluster.js';
import { makeSetup } from '../../spec/cluster/setup.js';

/** How readily a walk takes each action, so that it gets somewhere between its faults. */
const ODDS = { wipe: 0.005, crash: 0.01, 'give-up': 0.03, timeout: 0.1, write: 0.2, stale: 0.02 };

/** The dice for a walk of this many steps. */
export function dice(steps) {
  return fc.array(fc.noBias(fc.nat(2 ** 30 - 1)), { minLength: steps, maxLength: steps });
}

/** Random real steps from `from`, or from every server down. `odds` overrides those above. */
export function randomWalk({ conditions, disks }, ruleSet, throws, { from = undefined, odds = {} } = {}) {
  const setup = makeSetup(conditions, ruleSet);
  const chances = { ...ODDS, ...odds };
  const transitions = [];
  let cluster = from ?? coldCluster(setup, disks);
  for (const die of throws) {
    const oddsOf = ({ action, server, message }) => {
      const isStale =
        message && !cluster.inFlight.some((mail) => mail.to === server && mail.message === message);
      return chances[isStale ? 'stale' : action] ?? 1;
    };
    const moves = cluster.servers.flatMap((server) => movesOf(cluster, server, setup));
    let left = (die / 2 ** 30) * moves.reduce((sum, { action }) => sum + oddsOf(action), 0);
    const move = moves.find(({ action }) => {
      left -= oddsOf(action);
      return left < 0;
    });
    if (!move) break;
    transitions.push(takeMove(cluster, move, setup));
    cluster = transitions.at(-1).after;
  }
  return { setup, transitions, cluster };
}
