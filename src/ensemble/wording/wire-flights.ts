// On `tcp` a trace records every wire, so nothing is guessed: a message flies from its write to its receipt.

import type { TraceStep } from '../../documents/trace-schema.js';
import type { Flight } from './flights.js';

export function wireFlights(steps: readonly TraceStep[]): Flight[] {
  const wires = new Map<string, Flight[]>();
  const arrivals: Flight[] = [];
  const missing: Flight[] = [];
  for (const [at, step] of steps.entries()) {
    const { action, server, peer, message, event, connections = [] } = step;
    const sentNow = { sentAt: at, deliveredAt: null, overtaken: false };
    if (action === 'receive' && message) {
      const stray = { ...sentNow, to: server, message, sentAt: null, fate: 'delivered' } as const;
      arrivals.push({ ...(wires.get(`${message.from}>${server}`)?.shift() ?? stray), deliveredAt: at });
    }
    if (event?.kind === 'transmitted' && event.lost && message && peer !== undefined)
      missing.push({ ...sentNow, to: peer, message, fate: 'lost' });

    for (const { id: from, links } of connections) {
      for (const { id: to } of connections) {
        const now = links.find((link) => link.to === to)?.wire ?? [];
        const flights = wires.get(`${from}>${to}`) ?? [];
        const isClosed = closes(step, from, to);
        if (isClosed || flights.length > now.length)
          for (const flight of flights.splice(0))
            missing.push({ ...flight, fate: isClosed ? 'lost' : 'pending' });
        const fate = action === 'connect' ? 'repeated' : 'delivered';
        for (const written of now.slice(flights.length))
          flights.push({ ...sentNow, to, message: written, fate });
        wires.set(`${from}>${to}`, flights);
      }
    }
  }
  const underWay = [...wires.values()].flat().map((flight): Flight => ({ ...flight, fate: 'pending' }));
  return [...arrivals, ...missing, ...underWay];
}

function closes({ action, server, peer, event }: TraceStep, from: number, to: number): boolean {
  const isOfPair = (server === from && peer === to) || (server === to && peer === from);
  return isOfPair && (action === 'break' || action === 'hang' || (event?.kind === 'dialled' && event.closed));
}
