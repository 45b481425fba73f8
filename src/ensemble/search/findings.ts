import type { Cause } from '../../../spec/bugs/causes.js';
import type { Action } from '../../../spec/cluster/action.js';
import type { Branch } from '../../../spec/cluster/branches.js';
import type { Start } from '../../../spec/cluster/start.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { addCounts, type Counts } from '../../checker/limits/control.js';
import type { OrderResult } from '../../documents/report-schema.js';
import type { Stop } from '../../documents/verdict-schema.js';
import type { Reduction } from '../job/job.js';
import type { ChosenSchedule } from '../recovery/failing-schedule.js';
import type { Rest } from './rests.js';
import { mergeUnconfirmed, type Unconfirmed } from './unconfirmed.js';

/** Real steps from a start state to a violation or an example. */
export interface Witness {
  readonly start: Start;
  readonly actions: readonly Action[];
  /** For `recovers`: who is stopped before the calm schedule. */
  readonly stopped?: readonly ServerId[];
  /** For `recovers`, if the calm schedule fails only when it goes by rank. */
  readonly calmOrder?: readonly ServerId[];
  /** For `recovers` under every schedule: the one that fails. */
  readonly schedule?: ChosenSchedule;
}

export interface Violation {
  readonly cause: Cause;
  readonly witness: Witness;
}

/** What one or more searches found, as data that can cross a thread. All of it has real steps behind it. */
export interface Findings extends Counts {
  stoppedBy: Stop | null;
  /** Every start state's own search has finished, so only `recovers` is still open. */
  onlyRecoveryIsLeft?: boolean;
  /** A calm run was too long to give an answer. */
  recoveryIsOpen: boolean;
  /** For a rolling restart. */
  orders?: OrderResult[];
  /** From the search of one stage of an upgrade: where it can end. */
  rests?: Rest[];
  /** From a finished search of pooled states: who may lead, with no real steps behind it. */
  pooled?: { readonly leaders: Set<ServerId>; readonly established: Set<ServerId> };
  readonly witnesses: Map<string, Witness>;
  /** One for each cause of each violated property, by the `keyOf` the cause. */
  readonly violations: Map<string, Violation>;
  /** The causes that a search could not rule out, by the same keys. Some of them may be among `violations`. */
  readonly unsettled: Map<string, Cause>;
  /** The properties of steps whose `when` was true of some step. */
  readonly concerned: Set<string>;
  readonly outcomes: Set<string>;
  readonly established: Set<ServerId>;
  readonly branches: Set<Branch>;
  /** Those that a search without tallies took, whether or not they are among `branches`. */
  readonly guessedBranches: Set<Branch>;
  readonly used: Set<Reduction>;
  readonly fallbacks: Set<string>;
  /** On `tcp`: what may be reachable too. The other fields say which of it is. */
  unconfirmed?: Unconfirmed;
}

export function noFindings(): Findings {
  return {
    ...{ states: 0, transitions: 0, depth: 0, startStates: 0, searches: 0 },
    stoppedBy: null,
    recoveryIsOpen: false,
    witnesses: new Map(),
    violations: new Map(),
    unsettled: new Map(),
    concerned: new Set(),
    outcomes: new Set(),
    established: new Set(),
    branches: new Set(),
    guessedBranches: new Set(),
    used: new Set(),
    fallbacks: new Set(),
  };
}

/** A property keeps its earliest witness, so merging in a fixed order gives the same report on any threads. */
export function mergeInto(total: Findings, more: Findings): void {
  Object.assign(total, addCounts(total, more));
  total.stoppedBy ??= more.stoppedBy;
  total.recoveryIsOpen ||= more.recoveryIsOpen;
  addNew(total.witnesses, more.witnesses);
  addNew(total.violations, more.violations);
  addNew(total.unsettled, more.unsettled);
  addAll(total.concerned, more.concerned);
  addAll(total.outcomes, more.outcomes);
  addAll(total.established, more.established);
  addAll(total.branches, more.branches);
  addAll(total.guessedBranches, more.guessedBranches);
  addAll(total.used, more.used);
  addAll(total.fallbacks, more.fallbacks);
  if (more.unconfirmed) total.unconfirmed = mergeUnconfirmed(total.unconfirmed, more.unconfirmed);
}

export function addNew<T>(map: Map<string, T>, more: ReadonlyMap<string, T>): void {
  for (const [key, value] of more) if (!map.has(key)) map.set(key, value);
}

export function addAll<T>(set: Set<T>, items: Iterable<T>): void {
  for (const item of items) set.add(item);
}
