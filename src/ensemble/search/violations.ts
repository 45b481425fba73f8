// How searches keep one witness for each cause of each violated property.
import { type Cause, causeOf, isHiddenBy, marksIn } from '../../../spec/bugs/causes.js';
import { symptomsOf } from '../../../spec/bugs/known.js';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import type { Property, World } from '../../../spec/properties/property.js';
import type { RunRules } from '../../../spec/releases/mix.js';
import type { Property as Watched } from '../../checker/protocol.js';
import { remembered } from '../../engine/store/memo.js';
import type { Plan } from '../job/plan.js';
import type { EnsembleTypes } from '../reductions/ensemble-search.js';
import type { Findings, Violation, Witness } from './findings.js';
import { calmRunOf } from './witness-trace.js';

type Kept = Pick<Findings, 'witnesses' | 'violations'>;

/** A property that only the violations of one cause violate. */
export interface Variant extends Property {
  readonly cause: Cause;
  readonly whole: Property;
}

export function isVariant(property: Property): property is Variant {
  return 'cause' in property;
}

export function keyOf({ property, name }: Cause): string {
  return `${property}/${name}`;
}

export function causeIn({ name }: Property, world: World, ruleSet: RunRules): Cause {
  return causeOf(name, marksIn(name, world), ruleSet);
}

/** Has the monitor keep the violations of this property apart by cause. */
export function sortedByCause(whole: Property, ruleSet: RunRules): Watched<EnsembleTypes> {
  if (whole.kind !== 'always') return whole;
  const variants = new Map<string, Variant>();
  const marksOf = (world: World): string => marksIn(whole.name, world).join();
  return {
    ...whole,
    variantIn(shown) {
      const marks = marksOf(shown);
      return remembered(variants, marks, () => ({
        ...whole,
        whole,
        cause: causeIn(whole, shown, ruleSet),
        test: (world, change) => whole.test(world, change) || marksOf(world) !== marks,
      }));
    },
  };
}

/** The fewest marks first, because a cause that is confirmed spares the work for those that it hides. */
export function inOrderOfCause<Met>(met: ReadonlyMap<Property, Met>): [Property, Met][] {
  const size = (property: Property): number => (isVariant(property) ? property.cause.marks.length : 0);
  return [...met].sort(([a], [b]) => size(a) - size(b));
}

/** Whether a witness for this cause would add to the report. */
export function isWanted({ violations }: Pick<Kept, 'violations'>, cause: Cause): boolean {
  return !violations.has(keyOf(cause)) && !isHidden(violations, cause);
}

function isHidden(violations: Findings['violations'], cause: Cause): boolean {
  return [...violations.values()].some((other) => isHiddenBy(cause, other.cause));
}

export function keepViolation({ witnesses, violations }: Kept, cause: Cause, witness: Witness): void {
  if (!violations.has(keyOf(cause))) violations.set(keyOf(cause), { cause, witness });
  if (!witnesses.has(cause.property)) witnesses.set(cause.property, witness);
}

/** Keeps a witness whose calm run does not settle, and returns its cause. */
export function keepFailureToRecover(findings: Kept, witness: Witness, ruleSet: RunRules): Cause {
  const { calm, setup } = calmRunOf(witness, ruleSet);
  const cause = causeOf(RECOVERS.name, symptomsOf(calm, setup), ruleSet);
  keepViolation(findings, cause, witness);
  return cause;
}

/** For a search that makes no more calm runs, though one might fail in another way than those that it made. */
export function leaveRecoveryUnsettled({ unsettled }: Findings, ruleSet: RunRules): void {
  for (const marks of [[], ['epoch-refused-for-ever'], ['oracle-not-asked']] as const) {
    const cause = causeOf(RECOVERS.name, marks, ruleSet);
    unsettled.set(keyOf(cause), cause);
  }
}

/** Whether `stopAtViolation` stops here. Under `ignoreKnown`, a cause with a known part may yet be hidden by it. */
export function endsSearch({ job }: Pick<Plan, 'job'>, { bugs }: Cause): boolean {
  return !job.ignoreKnown || bugs.length === 0;
}

export function hasFinalViolation(
  plan: Pick<Plan, 'job'>,
  { violations }: Pick<Kept, 'violations'>,
): boolean {
  return [...violations.values()].some(({ cause }) => endsSearch(plan, cause));
}

/** Those that a report lists for a property: the uncatalogued ones first, and otherwise as they were found. */
export function listedViolations({ violations }: Findings, property: string): Violation[] {
  return [...violations.values()]
    .filter(({ cause }) => cause.property === property && !isHidden(violations, cause))
    .sort((a, b) => Number(a.cause.known) - Number(b.cause.known));
}

/** Whether the property is shown to have no cause but those that are listed, and those that they hide. */
export function hasEveryCause(findings: Findings, property: string): boolean {
  const { stoppedBy, unconfirmed, unsettled, recoveryIsOpen } = findings;
  if (stoppedBy || unconfirmed?.isBounded || (property === RECOVERS.name && recoveryIsOpen)) return false;
  return ![...unsettled.values()].some((cause) => cause.property === property && isWanted(findings, cause));
}
