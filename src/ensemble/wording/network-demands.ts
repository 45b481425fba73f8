import { FAULT_ACTIONS } from '../../../spec/connections/events.js';
import { counted, listOf } from '../../text/wording.js';
import { flightsOf, isLost, recordsSends, type Traffic } from './flights.js';

export type NetworkDemand = 'loss' | 'repeat' | 'reordering';

/**
 * What the trace needs beyond delay. Empty if ordered links that lose nothing can produce it, and null if
 * it does not record its sends.
 */
export function networkDemands(trace: Traffic): NetworkDemand[] | null {
  if (!recordsSends(trace.steps)) return null;
  const flights = flightsOf(trace);
  const demands: NetworkDemand[] = [];
  if (flights.some(isLost)) demands.push('loss');
  if (flights.some(({ fate }) => fate === 'repeated')) demands.push('repeat');
  if (flights.some(({ overtaken }) => overtaken)) demands.push('reordering');
  return demands;
}

/** Completes "It asks of the network: …", as in `loss and a repeat` or `nothing but delay`. */
export function describeNetworkDemands(trace: Traffic): string {
  if (trace.config.network === 'tcp') {
    // What the connections lose or repeat by themselves is the manager's doing, and not the network's.
    const faults: readonly string[] = Object.values(FAULT_ACTIONS);
    const { length } = trace.steps.filter(({ action }) => faults.includes(action));
    return length > 0 ? counted(length, 'connection fault') : 'nothing but delay';
  }
  const demands = networkDemands(trace);
  if (!demands) return 'unknown, since it does not record its sends';
  const flights = flightsOf(trace);
  // On `any` even the calm schedule loses duplicates: a message is not queued behind its own copy.
  const loss = flights.some(({ fate }) => fate === 'lost') ? 'loss' : 'loss of duplicates';
  const names = { loss, repeat: 'a repeat', reordering: 'a reordering' };
  const needs = demands.map((demand) => names[demand]);
  if (flights.some(({ sentAt }) => sentAt === null)) needs.push('a message that none of its servers sent');
  return listOf(needs) || 'nothing but delay';
}
