import { type Cause, MARKS } from '../../../spec/bugs/causes.js';
import { releasesOf } from '../../../spec/releases/mix.js';
import type { CauseResult, PropertyResult } from '../../documents/report-schema.js';
import type { Trace } from '../../documents/trace-schema.js';
import type { Plan } from '../../ensemble/job/plan.js';
import type { Findings, Violation } from '../../ensemble/search/findings.js';
import { hasEveryCause, listedViolations } from '../../ensemble/search/violations.js';
import { listOf } from '../../text/wording.js';

type Violated = Required<Pick<PropertyResult, 'verdict' | 'fails' | 'trace' | 'causes' | 'causesComplete'>>;

/** What a violation adds to a property's result, whose own trace is that of its first cause. */
export function violatedResult(
  property: string,
  { job, ruleSet }: Plan,
  findings: Findings,
  traceOf: (violation: Violation) => Trace,
): Violated | undefined {
  const causes = listedViolations(findings, property).map((violation): CauseResult => {
    const { name, marks, known, bugs, looksLike } = violation.cause;
    return {
      name,
      hazards: [...marks],
      known,
      bugs: [...bugs],
      looksLike: [...looksLike],
      says: sentencesOn(violation.cause, releasesOf(ruleSet).join(' or ')),
      trace: traceOf(violation),
    };
  });
  if (causes.length === 0) return undefined;
  return {
    verdict: 'violated',
    fails: !job.ignoreKnown || causes.some(({ known }) => !known),
    trace: causes[0].trace,
    causes,
    causesComplete: hasEveryCause(findings, property),
  };
}

function sentencesOn({ marks, known, bugs, looksLike }: Cause, release: string): string {
  const sentences = [
    ...(marks.length > 0 ? marks.map((mark) => MARKS[mark]) : ['It needs no known hazard']),
    !known && bugs.length > 0 && `Only a part of that is ${listOf(bugs)}`,
    looksLike.length > 0 && `It looks like ${listOf(looksLike)}, which is not catalogued for ${release}`,
  ];
  return sentences.flatMap((sentence) => (sentence ? `${sentence}.` : [])).join(' ');
}
