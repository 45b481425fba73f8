import type { Step } from '../../../spec/cluster/action.js';
import type { Start } from '../../../spec/cluster/start.js';
import { serverIds } from '../../../spec/election/ensemble.js';
import type { Reduction } from '../check/job.js';

/**
 * The steps of a learner that change nothing which its leader counts. With no fault left, taking one
 * first loses nothing. docs/reductions.md has the argument.
 */
export function independentSteps(
  { prefix, conditions }: Start,
  reductions: ReadonlySet<Reduction>,
): (step: Step) => boolean {
  const started = new Set(prefix.filter(({ action }) => action === 'start').map(({ server }) => server));
  // A refreshed vote changes a server's replies, so everyone must have been sent the old one by then.
  const allHaveAsked =
    reductions.has('replies') &&
    serverIds(conditions.ensemble).every((id) => started.has(id) || conditions.down.includes(id));
  // A calm run may stop the leader at any point, and then reads the learner's disk and vote.
  const mayWrite = !reductions.has('calm-skip');
  return ({ event }) => {
    switch (event.kind) {
      case 'epoch-reported':
      case 'epoch-acked':
        return event.result === 'late';
      case 'new-leader-acked':
        return event.late;
      case 'epoch-answered':
        return mayWrite || event.result !== 'accepted';
      case 'synced':
        return mayWrite || !event.stored;
      case 'history-stored':
      case 'epoch-stored':
        return mayWrite;
      case 'up-to-date':
        return mayWrite && allHaveAsked;
      default:
        return false;
    }
  };
}
