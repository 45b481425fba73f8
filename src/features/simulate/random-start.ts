import type { Start } from '../../../spec/cluster/start.js';
import { epochOf } from '../../../spec/server/zxid.js';
import { hasOneStart, isChange } from '../../ensemble/job/job.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { startStates } from '../../ensemble/job/start-states.js';
import type { Random } from './random.js';

/** One of the plan's start states. Eleven voters have over a billion orders, so they cannot be listed. */
export function randomStart({ job, first, starts }: Plan, random: Random): Start {
  if (isChange(job)) return random.pick([...starts]) ?? first;
  if (hasOneStart(job)) return first;
  const { voters } = first.conditions.ensemble;
  // Ties are where the ids decide, and drawing each rank from the full range would make them rare.
  const levels = 1 + random.below(1 + random.below(voters.length));
  const draws = voters.map(() => random.below(levels));
  const ranks = [...new Set(draws)].sort((a, b) => a - b);
  const epoch = epochOf(first.disks[0].zxid);
  const [start] = startStates({ ...job, zxids: draws.map((draw) => `${epoch}.${ranks.indexOf(draw) + 1}`) });
  return start;
}
