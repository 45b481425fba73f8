// Each step of a trace, with the states around it and the messages it concerns.

import { configuredDisks } from '../../../spec/membership/change.js';
import { serverIds } from '../../../spec/server/ensemble.js';
import { downServer } from '../../../spec/server/server.js';
import { decodeStart, encodeServer } from '../../documents/encode.js';
import type { Trace, TraceHost, TraceServer, TraceStep } from '../../documents/trace-schema.js';
import { type Flight, flightsOf, isLost } from './flights.js';

export interface Scene {
  readonly step: TraceStep;
  readonly reason: string;
  /** Every server, in id order. */
  readonly before: readonly TraceServer[];
  readonly after: readonly TraceServer[];
  /** On `tcp`, each server's side of the network, in id order. Otherwise empty. */
  readonly hostsBefore: readonly TraceHost[];
  readonly hosts: readonly TraceHost[];
  /** The message that it delivers. */
  readonly arrival?: Flight;
  /** What it sends in vain. */
  readonly lost: readonly Flight[];
}

/** Every server is down, on the disk that it starts with. */
export function openingOf(trace: Trace): TraceServer[] {
  const { conditions, disks } = decodeStart(trace);
  const configured = conditions.change ? configuredDisks(conditions.change, disks) : disks;
  return serverIds(conditions.ensemble).map((id, index) => encodeServer(downServer(id, configured[index])));
}

/** On `tcp`, nobody has a connection yet. */
export function openingHostsOf({ config }: Trace): TraceHost[] {
  return config.network === 'tcp' ? serverIds(config).map((id) => ({ id, links: [] })) : [];
}

export function scenesOf(trace: Trace): Scene[] {
  const arrivals = new Map<number, Flight>();
  const losses = trace.steps.map((): Flight[] => []);
  for (const flight of flightsOf(trace)) {
    if (flight.deliveredAt !== null) arrivals.set(flight.deliveredAt, flight);
    else if (isLost(flight) && flight.sentAt !== null) losses[flight.sentAt].push(flight);
  }

  let after = openingOf(trace);
  let hosts = openingHostsOf(trace);
  return trace.steps.map((step, index) => {
    const [before, hostsBefore] = [after, hosts];
    hosts = hostsBefore.map((host) => step.connections?.find(({ id }) => id === host.id) ?? host);
    after = before.map((server) => step.servers.find(({ id }) => id === server.id) ?? server);
    return {
      step,
      reason: step.reason ?? bareReason(step),
      before,
      after,
      hostsBefore,
      hosts,
      arrival: arrivals.get(index),
      lost: losses[index].sort((a, b) => a.to - b.to),
    };
  });
}

/** A trace from elsewhere may give no reasons. This says what was done, and does not guess why. */
function bareReason({ action, server, message }: TraceStep): string {
  const phrases: Partial<Record<TraceStep['action'], string>> = {
    start: 'starts',
    deliver: `receives a message from ${message?.from}`,
    finalize: 'ends its wait',
    timeout: 'times out',
    crash: 'crashes',
    'give-up': 'gives up',
    wipe: 'loses its disk',
  };
  return `${server} ${phrases[action] ?? `takes the step ${action}`}`;
}
