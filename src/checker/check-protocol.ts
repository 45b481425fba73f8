import type { Stop } from '../documents/verdict-schema.js';
import { Endings } from './endings.js';
import { Exploration } from './exploration.js';
import { addCounts, type Control, type Counts, countsOf } from './limits/control.js';
import { PropertySearch } from './property-search.js';
import type { Property, Protocol, Types, Witness } from './protocol.js';
import { type Result, resultOf } from './verdicts.js';

export interface Checked<T extends Types> {
  readonly results: Result<T>[];
  readonly counts: Counts;
  /** Null if every state was searched. */
  readonly stoppedBy: Stop | null;
}

/** Searches each start state in turn, on this thread, and gives each property its verdict. */
export async function checkProtocol<T extends Types>(
  protocol: Protocol<T>,
  control: Control,
): Promise<Checked<T>> {
  const witnesses = new Map<Property<T>, Witness<T>>();
  const unconfirmed = new Set<Property<T>>();
  let counts: Counts = { states: 0, transitions: 0, depth: 0, startStates: 0, searches: 0 };
  let stoppedBy: Stop | null = null;
  for (const start of protocol.starts) {
    const explore = (poll: () => void): Exploration<T> => new Exploration(protocol.systemOf(start), poll);
    const open = protocol.properties.filter((property) => !witnesses.has(property));
    const ofEnds = open.filter(({ kind }) => kind === 'eventually');
    const others = open.filter((property) => !ofEnds.includes(property));
    const search = new PropertySearch(explore, others, {
      ...control,
      maxStates: control.maxStates - counts.states,
    });
    const endings = ofEnds.length > 0 ? new Endings(search.exploration, ofEnds) : undefined;
    await search.run({
      onExpand(state, id) {
        endings?.onExpand(state, id);
        if (endings?.isEndless) search.stoppedBy ??= 'violation';
      },
    });
    if (search.stoppedBy === null) await endings?.findCycles(search.pacer);
    for (const [property, witness] of endings?.witnesses ?? [])
      witnesses.set(property, { start, ...witness });
    for (const [property, met] of search.monitor.ofProperties) {
      const end = search.concretise(met);
      if (end) witnesses.set(property, { start, actions: search.actionsShowing(property, end) });
      else unconfirmed.add(property);
    }
    counts = addCounts(counts, countsOf(search.exploration.search));
    stoppedBy = search.stoppedBy;
    if (stoppedBy) break;
  }
  const results = protocol.properties.map((property) =>
    resultOf(protocol, property, witnesses.get(property), !stoppedBy && !unconfirmed.has(property)),
  );
  return { results, counts, stoppedBy };
}
