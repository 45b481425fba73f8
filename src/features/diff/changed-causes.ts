import type { CauseChange } from '../../documents/diff-schema.js';
import type { Report } from '../../documents/report-schema.js';

/** The causes that only one side has. A search that may have missed a cause says nothing of its absence. */
export function changedCauses(left: Report, right: Report): CauseChange[] {
  return [...causesOnlyIn(right, left, 'appears'), ...causesOnlyIn(left, right, 'goes')];
}

function causesOnlyIn(report: Report, other: Report, change: CauseChange['change']): CauseChange[] {
  return report.properties.flatMap(({ name: property, causes = [] }) => {
    const theirs = other.properties.find(({ name }) => name === property);
    if (!theirs || !(theirs.verdict === 'holds' || theirs.causesComplete)) return [];
    // A cause with fewer hazards may hide this one on the other side.
    const mayHave = (hazards: readonly string[]): boolean =>
      (theirs.causes ?? []).some((their) => their.hazards.every((hazard) => hazards.includes(hazard)));
    return causes
      .filter(({ hazards }) => !mayHave(hazards))
      .map(({ trace: _, ...cause }) => ({ property, change, ...cause }));
  });
}
