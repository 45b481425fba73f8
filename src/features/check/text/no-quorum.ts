// With no quorum up nothing is violated because nothing happens, and that must not read as a pass.
import type { Report } from '../../../documents/report-schema.js';

/** Why no quorum is up, if none is. A stored report that lacks the field says so only in a note. */
export function whyNoQuorum({ noQuorum, notes }: Pick<Report, 'noQuorum' | 'notes'>): string | undefined {
  return (
    noQuorum ?? (notes.some((note) => note.startsWith('No quorum ')) ? 'too few voters are up' : undefined)
  );
}

/** The last line of a command that found nothing, in place of its usual answer. */
export function noQuorumText(why: string, { change }: Report['config'], hasLeaders: boolean): string {
  if (change) return `NO QUORUM: ${why}, so the next ensemble has no quorum and the change cannot complete.`;
  return `NO QUORUM: ${why}, so there is no quorum and ${hasLeaders ? 'no leader can serve' : 'nobody is ever elected'}.`;
}
