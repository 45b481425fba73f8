import type { Log, Write } from '../server/disk.js';
import type { ServerId } from '../server/ensemble.js';
import { isLeader } from '../server/roles.js';
import type { Step } from './action.js';
import type { Hazard } from './hazards.js';

/** What has happened so far and cannot be read off the servers. Sorted, so that order makes no new state. */
export interface History {
  /** Each leader that was established, with the log that it had then. */
  readonly established: readonly { readonly epoch: number; readonly leader: ServerId; readonly log: Log }[];
  readonly committed: readonly Write[];
  /** Absent until a step has one. */
  readonly hazards?: readonly Hazard[];
}

export const NO_HISTORY: History = { established: [], committed: [] };

export function changesHistory(step: Step): boolean {
  return step.hazards !== undefined || commits(step);
}

/** Establishing a leader commits its log. One that raises its epoch is established in the new one. */
function commits({ event }: Step): boolean {
  if (event.kind === 'epoch-reported') return event.reaction === 'raise-epoch';
  if (event.kind === 'ticked') return event.committed.length > 0;
  return event.kind === 'established' || event.kind === 'committed';
}

export function extendHistory(before: History, step: Step): History {
  const history = step.hazards
    ? { ...before, hazards: [...new Set([...(before.hazards ?? []), ...step.hazards])].sort() }
    : before;
  const { view } = step.peer ?? step.server;
  if (!commits(step) || !isLeader(view)) return history;
  const { epoch, committed: log } = view.session;
  if (step.event.kind === 'committed' || step.event.kind === 'ticked') {
    const count = step.event.kind === 'ticked' ? step.event.committed.length : 1;
    const committed = [...history.committed, ...log.writes.slice(-count)];
    return { ...history, committed: committed.sort((a, b) => Number(a.zxid - b.zxid) || a.by - b.by) };
  }
  return withEstablished(history, { epoch, leader: view.id, log });
}

export function withEstablished(history: History, entry: History['established'][number]): History {
  const established = [...history.established, entry].sort(
    (a, b) => a.epoch - b.epoch || a.leader - b.leader,
  );
  return { ...history, established };
}
