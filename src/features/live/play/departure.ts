import type { ServerId } from '../../../../spec/server/ensemble.js';

export interface Difference {
  readonly server: ServerId;
  readonly what: string;
  readonly spec: string;
  readonly jar: string;
}

/** What real servers do and the model knowingly does not. docs/internals/model.md lists each. */
export const LEFT_OUT = {
  'sync-below-disk': 'a TRUNC or a SNAP does not remove a later snapshot, nor a SNAP a later log',
  'trunc-target-absent': "a TRUNC to a zxid that the learner's log lacks keeps the entry after it",
  'commit-during-sync':
    'before 3.9.3, a COMMIT between NEWLEADER and UPTODATE can make a follower give up (ZOOKEEPER-4394)',
  'no-snapshot':
    'a server of 3.4 may have a log and no snapshot, on which a later release refuses to boot (ZOOKEEPER-3056)',
} as const;
export type LeftOut = keyof typeof LEFT_OUT;

/** The real servers have not done what the spec does. */
export class Departure extends Error {
  constructor(
    readonly differences: readonly Difference[],
    readonly leftOut?: LeftOut,
  ) {
    super(describeDifferences(differences));
  }
}

export function describeDifferences(differences: readonly Difference[]): string {
  return differences
    .map(
      ({ server, what, spec, jar }) =>
        `server ${server}'s ${what}: ${jar} on the server, ${spec} in the spec`,
    )
    .join('; and ');
}
