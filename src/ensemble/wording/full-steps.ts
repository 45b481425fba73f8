// Each step of a trace, with the states around it and the messages it concerns.

import { firstDisks } from '../../../spec/cluster/cluster.js';
import { serverIds } from '../../../spec/server/ensemble.js';
import { downServer } from '../../../spec/server/server.js';
import { decodeStart, encodeServer } from '../../documents/encode.js';
import type { Trace, TraceHost, TraceServer, TraceStep } from '../../documents/trace-schema.js';
import { type Flight, flightsOf, isLost } from './flights.js';
import { type PacketFlight, packetReadAt, packetsSentAt } from './packet-flights.js';

export interface State {
  /** Every server, in id order. */
  readonly servers: readonly TraceServer[];
  /** On `tcp`, each server's side of the network, in id order. Otherwise empty. */
  readonly hosts: readonly TraceHost[];
}

export interface FullStep {
  readonly step: TraceStep;
  readonly before: State;
  readonly after: State;
  /** The message that it delivers. */
  readonly arrival?: Flight;
  /** What it sends in vain. */
  readonly lost: readonly Flight[];
  /** At the depth `replicated`: the packet that it reads, and a line for each link that it sends on. */
  readonly packet?: PacketFlight;
  readonly packetsSent: readonly string[];
}

/** Every server is down, on the disk that it starts with, and has no connection. */
export function openingOf(trace: Trace): State {
  const { conditions, disks } = decodeStart(trace);
  const first = firstDisks(conditions, disks);
  const ids = serverIds(conditions.ensemble);
  return {
    servers: ids.map((id, index) => encodeServer(downServer(id, first[index]))),
    hosts: conditions.network === 'tcp' ? ids.map((id) => ({ id, links: [] })) : [],
  };
}

export function fullStepsOf(trace: Trace): FullStep[] {
  const arrivals = new Map<number, Flight>();
  const losses = trace.steps.map((): Flight[] => []);
  for (const flight of flightsOf(trace)) {
    if (flight.deliveredAt !== null) arrivals.set(flight.deliveredAt, flight);
    else if (isLost(flight) && flight.sentAt !== null) losses[flight.sentAt].push(flight);
  }

  let after = openingOf(trace);
  return trace.steps.map((step, index) => {
    const before = after;
    after = {
      servers: before.servers.map((server) => step.servers.find(({ id }) => id === server.id) ?? server),
      hosts: before.hosts.map((host) => step.connections?.find(({ id }) => id === host.id) ?? host),
    };
    const lost = losses[index].sort((a, b) => a.to - b.to);
    const packets = {
      packet: packetReadAt(trace.steps, index),
      packetsSent: packetsSentAt(trace.steps, index),
    };
    return { step, before, after, arrival: arrivals.get(index), lost, ...packets };
  });
}
