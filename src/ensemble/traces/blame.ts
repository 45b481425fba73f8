import type { CalmRun } from '../../../spec/calm/settle.js';
import { failsToLead } from '../../../spec/connections/faults.js';
import { type Connections, linkOf } from '../../../spec/connections/state.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { isRunning } from '../../../spec/server/server.js';

/** What is wrong with the ports or connections of a failed calm run, as a clause, if anything is. */
export function blameConnections({ cluster, transitions, loop }: CalmRun): string | undefined {
  const { connections, servers } = cluster;
  if (!connections) return undefined;
  const cycle = transitions.slice(loop ?? transitions.length);
  const portless = cycle.find(({ step }) => failsToLead(connections, step.server.view))?.step.server.view;
  if (portless) return `${portless.id} is elected over and over, and its quorum port will not bind`;
  const running = servers.map(({ view }) => view).filter(isRunning);
  const faults = running.flatMap((low, at) =>
    running
      .slice(at + 1)
      .filter((high) => low.state === 'LOOKING' || high.state === 'LOOKING')
      .flatMap((high) => faultBetween(low.id, high.id, connections) ?? []),
  );
  return faults.join('; ') || undefined;
}

function faultBetween(low: ServerId, high: ServerId, connections: Connections): string | undefined {
  const [up, down] = [linkOf(connections, low, high), linkOf(connections, high, low)];
  if (down.socket === 'open') return undefined;
  if (down.socket === 'looped')
    return `${high} calls back the wildcard address of ${low}, and reaches itself`;
  if (up.socket === 'dead' && down.socket === 'dead')
    return `the connection between ${low} and ${high} is dead and looks open, so neither dials`;
  if (down.blocked) return `${high} cannot dial ${low}, and keeps no connection that a lower id opens`;
  return up.blocked ? `${low} cannot dial ${high}, so nothing prompts a call back` : undefined;
}
