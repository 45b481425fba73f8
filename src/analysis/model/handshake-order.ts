import type { Start } from '../../../spec/cluster/start.js';
import type { Tuning } from './spec-model.js';

/**
 * The steps of a learner that change nothing which its leader counts. With no fault left, taking one
 * first loses nothing. docs/reductions.md has the argument.
 */
export function independentSteps(
  { prefix, conditions }: Start,
  sendsRepliesAtOnce: boolean,
): Tuning['isIndependent'] {
  const { ensemble, down } = conditions;
  const started = new Set(prefix.filter(({ action }) => action === 'start').map(({ server }) => server));
  // A refreshed vote changes a server's replies, so everyone must have been sent the old one by then.
  const allHaveAsked =
    sendsRepliesAtOnce &&
    [...ensemble.voters, ...ensemble.observers].every((id) => started.has(id) || down.includes(id));
  return ({ event }) => {
    switch (event.kind) {
      case 'epoch-answered':
      case 'synced':
      case 'history-stored':
      case 'epoch-stored':
        return true;
      case 'epoch-reported':
      case 'epoch-acked':
        return event.result === 'late';
      case 'new-leader-acked':
        return event.late;
      case 'up-to-date':
        return allHaveAsked;
      default:
        return false;
    }
  };
}
