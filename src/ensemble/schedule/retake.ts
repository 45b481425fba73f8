import type { Transition } from '../../../spec/cluster/cluster.js';
import type { Begun } from '../../../spec/cluster/start.js';
import { type Performer, Walk } from '../../../spec/cluster/walk.js';
import type { Candidate } from '../../engine/shrinker.js';

/**
 * The run that a shrinker's candidate gives on the unreduced spec. The run being shrunk begins at `cluster`.
 */
export function retake(
  { kept, later }: Candidate<Transition>,
  { cluster, setup }: Begun,
  performer?: Performer,
): Transition[] {
  const walk = new Walk(kept.at(-1)?.after ?? cluster, setup);
  for (const { action } of later) walk.take(action, performer);
  return [...kept, ...walk.transitions];
}
