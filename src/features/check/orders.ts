// What the surveys of a change of membership and of an upgrade have in common.
import type { Start } from '../../../spec/cluster/start.js';
import type { ServerId } from '../../../spec/server/ensemble.js';

export type Order = readonly ServerId[];

export function permutations(ids: readonly ServerId[]): ServerId[][] {
  if (ids.length === 0) return [[]];
  return ids.flatMap((id, at) => permutations(ids.toSpliced(at, 1)).map((rest) => [id, ...rest]));
}

/** Who leads before the first restart. */
export function leaderAt({ prefix: [{ server, peer = server }] }: Start): ServerId {
  return peer;
}
