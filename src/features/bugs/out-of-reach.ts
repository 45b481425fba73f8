import { UNMODELLED_FIXES } from '../../../spec/releases/unmodelled.js';

/** Why the catalogue lacks a reported bug, given as `3109` or `ZOOKEEPER-3109`, if the reason is known. */
export function whyOutOfReach(name: string): string | undefined {
  const issue = Number(/^(?:ZOOKEEPER-)?(\d+)$/i.exec(name.trim())?.[1]);
  const fix = UNMODELLED_FIXES.find(({ issues }) => issues.includes(issue));
  return fix && `ZOOKEEPER-${issue} is out of the model's reach: it needs ${fix.needs}`;
}
