import { RECIPIENT_BITS, RECIPIENT_MASK, type ServerSets, STOPPED, type Successor } from './server-sets.js';

/**
 * An envelope that may draw answers which lead back to it, while no view changes. `choices` has the server sets
 * that each server may be, and `mail` is all that was ever sent. If there is none, old mail runs out.
 */
export function echoAmong(
  mail: readonly number[],
  choices: readonly (readonly number[])[],
  abstraction: ServerSets,
): number | undefined {
  const isOnPath = new Map<number, boolean>();
  const firstEcho = (envelopes: readonly number[]): number | undefined => {
    for (const envelope of envelopes) {
      if (isOnPath.get(envelope)) return envelope;
      if (isOnPath.has(envelope)) continue;
      isOnPath.set(envelope, true);
      const echo = firstEcho(answersTo(envelope));
      if (echo !== undefined) return echo;
      isOnPath.set(envelope, false);
    }
    return undefined;
  };
  const answersTo = (envelope: number): number[] => {
    const answers: number[] = [];
    for (const own of choices[envelope & RECIPIENT_MASK]) {
      let step: Successor | null =
        own === STOPPED ? null : abstraction.after(own, envelope >> RECIPIENT_BITS);
      for (; step; step = step.next) if (!step.changesView) answers.push(...step.sent);
    }
    return answers;
  };
  return firstEcho(mail);
}
