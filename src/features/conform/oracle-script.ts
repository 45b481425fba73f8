// What a run of the spec does to a server's oracle file and to its `QuorumOracleMaj`, as commands for driver/Oracle.java.

import type { Step } from '../../../spec/cluster/action.js';
import { grantMakesQuorum, isGranted, needsOracle } from '../../../spec/oracle/verifier.js';
import type { Ensemble } from '../../../spec/server/ensemble.js';
import { isEstablished } from '../../../spec/server/roles.js';
import { isRunning, type View } from '../../../spec/server/server.js';

export interface OracleLine {
  readonly command: string;
  readonly expected: string;
}

/** The lines that go before the step's own command, for a server that the step takes from `before` to `view`. */
export function oracleLinesBefore(
  { event }: Step,
  before: View | undefined,
  view: View,
  ensemble: Ensemble,
): OracleLine[] {
  // The driver runs one server at a time, so each life begins by putting its own file in place.
  if (['started', 'restarted', 'resumed'].includes(event.kind)) return [fileLine(view)];
  if (event.kind !== 'gave-up' || !event.losesOwnVotes || !before || !isEstablished(before)) return [];
  const { forwarding = [], stepsDown } = before.session;
  return stepsDown ? [] : [callLine('tick', forwarding.length, view, ensemble, false)];
}

/** The lines that go after it. */
export function oracleLinesAfter({ event, server }: Step, view: View, ensemble: Ensemble): OracleLine[] {
  switch (event.kind) {
    case 'granted':
    case 'revoked':
      return isRunning(view) ? [fileLine(view)] : [];
    case 'ticked':
      return [callLine('tick', 0, view, ensemble, isGranted(view))];
    case 'resumed':
    case 'follower-added':
    case 'synced':
    case 'sync-begun': {
      const addsFollower =
        view.state === 'LEADING' && server.view.state !== 'OBSERVING' && !needsOracle(view);
      return addsFollower ? [callLine('sync', 1, view, ensemble, false)] : [];
    }
    default:
      return [];
  }
}

function fileLine(view: View): OracleLine {
  return { command: `oracle file ${Number(isGranted(view))}`, expected: 'ok' };
}

function callLine(
  call: 'sync' | 'tick',
  followers: number,
  view: View,
  ensemble: Ensemble,
  stays: boolean,
): OracleLine {
  const isQuorum =
    ensemble.voters.length === 1 || (grantMakesQuorum(ensemble) && needsOracle(view) && isGranted(view));
  return {
    command: `oracle ${call} ${followers} ${view.id}`,
    expected: ['oracle', needsOracle(view), isQuorum, stays].join('|'),
  };
}
