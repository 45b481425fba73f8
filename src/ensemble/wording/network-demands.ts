import { FAULT_ACTIONS } from '../../../spec/connections/events.js';
import type { Trace } from '../../documents/trace-schema.js';
import { counted, listOf } from '../../text/wording.js';
import { flightsOf, isLost, recordsSends } from './flights.js';

/**
 * What the trace needs of the network, as in `loss and a repeat`. It is `nothing but delay` if ordered links
 * that lose nothing can produce the trace.
 */
export function describeNetworkDemands(trace: Trace): string {
  if (trace.config.network === 'tcp') {
    // What the connections lose or repeat by themselves is the manager's doing, and not the network's.
    const faults: readonly string[] = Object.values(FAULT_ACTIONS);
    const { length } = trace.steps.filter(({ action }) => faults.includes(action));
    return length > 0 ? counted(length, 'connection fault') : 'nothing but delay';
  }
  if (!recordsSends(trace.steps)) return 'unknown, since it does not record its sends';
  const flights = flightsOf(trace);
  // On `any` even the calm schedule loses duplicates: a message is not queued behind its own copy.
  const loss = flights.some(({ fate }) => fate === 'lost') ? 'loss' : 'loss of duplicates';
  const needs = [
    flights.some(isLost) && loss,
    flights.some(({ fate }) => fate === 'repeated') && 'a repeat',
    flights.some(({ overtaken }) => overtaken) && 'a reordering',
    flights.some(({ sentAt }) => sentAt === null) && 'a message that none of its servers sent',
  ];
  return listOf(needs.filter((need) => need !== false)) || 'nothing but delay';
}
