// Sorts violations by cause, and names the causes that the catalogue has. docs/reference/causes.md has the limits.

import { HAZARDS, type Hazard } from '../cluster/hazards.js';
import { RECOVERS } from '../properties/handshake.js';
import type { World } from '../properties/property.js';
import { type RunRules, ruleSetsOf } from '../releases/mix.js';
import type { RuleSet } from '../releases/rule-set.js';
import { isWithin } from '../releases/versions.js';
import type { CatalogueEntry } from './bug.js';
import { CATALOGUE, nameOf } from './bugs.js';
import { bootSymptoms, SYMPTOMS, type Symptom } from './known.js';

/** What a violation is put down to: a hazard of its run, or for `recovers`, how the calm run fails. */
export type Mark = Hazard | Symptom;

export const MARKS: Readonly<Record<Mark, string>> = { ...HAZARDS, ...SYMPTOMS };

/** The name of the cause that has no mark. */
export const NO_HAZARD = 'no-known-hazard';

/** One way in which a property is violated, with what the catalogue says of it under one set of rules. */
export interface Cause {
  readonly property: string;
  readonly name: string;
  readonly marks: readonly Mark[];
  /** Each of its marks is a bug of a release that some server runs, and one of those bugs breaks this property. */
  readonly known: boolean;
  /** The entries for its marks that the release has, and for its other marks, those of other releases. */
  readonly bugs: readonly string[];
  readonly looksLike: readonly string[];
}

/** The marks of a violation that is seen in this world. */
export function marksIn(property: string, { servers, history, setup }: World): readonly Mark[] {
  return property === RECOVERS.name ? bootSymptoms(servers, setup) : (history.hazards ?? []);
}

export function causeOf(property: string, marks: readonly Mark[], ruleSet: RunRules): Cause {
  const entries = CATALOGUE.filter(({ covers }) => covers?.marks.some((mark) => marks.includes(mark)));
  const breaksIt = ({ covers }: CatalogueEntry): boolean => covers?.properties.includes(property) ?? false;
  const ofRelease = entries.filter((entry) => ruleSetsOf(ruleSet).some((one) => hasBug(one, entry)));
  // A bug that cannot break the property may still pave the way for one that can, as by forcing a give-up.
  const own = ofRelease.some(breaksIt) ? ofRelease : [];
  const others = marks.filter(
    (mark) => !own.some(({ covers }) => covers?.marks.includes(mark) || covers?.leadsTo === mark),
  );
  const alike = entries.filter(
    (entry) => breaksIt(entry) && entry.covers?.marks.some((mark) => others.includes(mark)),
  );
  return {
    property,
    name: marks.join('+') || NO_HAZARD,
    marks,
    known: marks.length > 0 && others.length === 0,
    bugs: own.map(reportedAs),
    looksLike: alike.map(reportedAs),
  };
}

/** A bug's own rules may put its fault into a release that has the fix. */
function hasBug({ name, release }: RuleSet, entry: CatalogueEntry): boolean {
  return name === nameOf(entry) || isWithin(release, entry.covers?.releases ?? []);
}

function reportedAs(entry: CatalogueEntry): string {
  const issue = entry.covers?.issue;
  return nameOf(issue === undefined ? entry : { issue });
}

/**
 * Whether `cause` is left out of a report that has `other`, since the property fails without some of its marks.
 * A known cause is still worth naming beside a violation that needs no hazard at all.
 */
export function isHiddenBy(cause: Cause, other: Cause): boolean {
  return (
    other.property === cause.property &&
    other.marks.length < cause.marks.length &&
    other.marks.every((mark) => cause.marks.includes(mark)) &&
    (other.known || !cause.known)
  );
}
