import { Exploration } from './exploration.js';
import type { Control } from './limits/control.js';
import { PropertySearch } from './property-search.js';
import type { Property, Protocol, Types, Witness } from './protocol.js';
import { type Result, resultOf } from './verdicts.js';

/** Searches each start state in turn, on this thread, and gives each property its verdict. */
export async function checkProtocol<T extends Types>(
  protocol: Protocol<T>,
  control: Control,
): Promise<Result<T>[]> {
  const witnesses = new Map<Property<T>, Witness<T>>();
  const unconfirmed = new Set<Property<T>>();
  let { maxStates } = control;
  let isFinished = true;
  for (const start of protocol.starts) {
    const explore = (poll: () => void): Exploration<T> => new Exploration(protocol.systemOf(start), poll);
    const open = protocol.properties.filter((property) => !witnesses.has(property));
    const search = new PropertySearch(explore, open, { ...control, maxStates });
    await search.run();
    for (const [property, met] of search.monitor.ofProperties) {
      const end = search.concretise(met);
      if (end) witnesses.set(property, { start, actions: search.actionsShowing(property, end) });
      else unconfirmed.add(property);
    }
    maxStates -= search.exploration.search.visited.size;
    isFinished = search.stoppedBy === null;
    if (!isFinished) break;
  }
  return protocol.properties.map((property) =>
    resultOf(protocol, property, witnesses.get(property), isFinished && !unconfirmed.has(property)),
  );
}
