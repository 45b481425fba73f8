// How a running search and the main thread hear from each other, through memory that threads share.
import { RECOVERS } from '../../../spec/properties/handshake.js';
import type { Control, Counts } from '../../checker/limits/control.js';
import type { Stop } from '../../documents/verdict-schema.js';
import type { Plan } from '../../ensemble/job/plan.js';

/** After these comes a flag for each property, which is set once it has a witness. */
const AT = { interrupt: 0, states: 1, transitions: 2, depth: 3, shareDone: 4, witnessed: 5 } as const;

export type Gauge = Float64Array;

export function newGauge(plan: Plan): Gauge {
  const length = AT.witnessed + namesOf(plan).length;
  return new Float64Array(new SharedArrayBuffer(length * Float64Array.BYTES_PER_ELEMENT));
}

/** The side of the search. */
export function controlOf(gauge: Gauge, plan: Plan, maxStates: number, limit: () => Stop | null): Control {
  return {
    maxStates,
    stopReason({ states, transitions, depth, shareDone = 0 }) {
      gauge.set([states, transitions, depth, shareDone], AT.states);
      return isInterrupted(gauge) ? 'interrupt' : limit();
    },
    onWitness(name) {
      gauge[AT.witnessed + namesOf(plan).indexOf(name)] = 1;
    },
  };
}

export function countsIn(gauge: Gauge): Required<Counts> {
  const [states, transitions, depth, shareDone] = gauge.subarray(AT.states);
  return { states, transitions, depth, shareDone, startStates: 0, searches: 0 };
}

export function witnessedIn(gauge: Gauge, plan: Plan): string[] {
  return namesOf(plan).filter((_, at) => gauge[AT.witnessed + at] === 1);
}

export function interrupt(gauge: Gauge): void {
  gauge[AT.interrupt] = 1;
}

export function isInterrupted(gauge: Gauge): boolean {
  return gauge[AT.interrupt] === 1;
}

function namesOf({ properties }: Plan): string[] {
  return [...properties, RECOVERS].map(({ name }) => name);
}
