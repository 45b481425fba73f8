import { flightsOf, recordsSends, type Traffic } from './flights.js';
import { listOf } from './wording.js';

export type NetworkDemand = 'loss' | 'repeat' | 'reordering';

const NAMES: Record<NetworkDemand, string> = { loss: 'loss', repeat: 'a repeat', reordering: 'a reordering' };

/**
 * What the trace needs beyond delay. Empty if ordered links that lose nothing can produce it, and null if
 * it does not record its sends.
 */
export function networkDemands(trace: Traffic): NetworkDemand[] | null {
  if (!recordsSends(trace.steps)) return null;
  const flights = flightsOf(trace);
  const demands: NetworkDemand[] = [];
  if (flights.some(({ fate }) => fate === 'lost')) demands.push('loss');
  if (flights.some(({ fate }) => fate === 'repeated')) demands.push('repeat');
  if (flights.some(({ overtaken }) => overtaken)) demands.push('reordering');
  return demands;
}

/** Completes "It asks of the network: …", as in `loss and a repeat` or `nothing but delay`. */
export function describeNetworkDemands(trace: Traffic): string {
  const demands = networkDemands(trace);
  if (!demands) return 'unknown, since it does not record its sends';
  return demands.length === 0 ? 'nothing but delay' : listOf(demands.map((demand) => NAMES[demand]));
}
