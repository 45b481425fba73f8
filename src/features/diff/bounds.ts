// Bounds that a diff chooses by itself. They only ever fill in what the user has left open.
import type { Ensemble } from '../../../spec/server/ensemble.js';
import type { Job } from '../../ensemble/job/job.js';
import { flagOf } from '../../ensemble/job/validate-job.js';

export type Bounds = Omit<Job, 'rules'>;

/** Makes lists with one value for each voter. */
export class Voters {
  constructor(readonly count: number) {}

  all<T>(value: T): T[] {
    return Array(this.count).fill(value);
  }

  allButLast<T>(value: T, last: T): T[] {
    return this.all(value).with(-1, last);
  }

  /** Each is ahead of the one before, so a leader has learners to bring up and to truncate. */
  get risingZxids(): string[] {
    return this.all(0).map((_, at) => `1.${at + 1}`);
  }
}

const THREE = [1, 2, 3];
export const WITH_OBSERVER: Ensemble = { voters: THREE, observers: [4] };
export const WITH_ORACLE: Ensemble = { voters: [1, 2], observers: [], oracle: true };
export const WITH_WEIGHTS: Ensemble = {
  voters: THREE,
  observers: [],
  groups: [{ id: 1, members: [2, 1, 0].map((weight, at) => ({ id: at + 1, weight })) }],
};

/** Those of the bounds that the job leaves open. */
export function openIn(job: Bounds, bounds: Bounds): Bounds {
  const hasMembers = job.servers !== undefined || job.ensemble !== undefined;
  const hasStart = job.from !== undefined || job.nextServers !== undefined || job.nextEnsemble !== undefined;
  const isOpen = (field: string): boolean => {
    if (field === 'servers' || field === 'ensemble') return !hasMembers && !hasStart;
    return job[field as keyof Bounds] === undefined && !(field === 'zxids' && hasStart);
  };
  return Object.fromEntries(Object.entries(bounds).filter(([field]) => isOpen(field)));
}

export function flagsText(bounds: Bounds): string {
  return Object.entries(bounds)
    .map(([field, value]) => {
      if (field === 'ensemble') return `--config (${ensembleText(value as Ensemble)})`;
      return value === true ? flagOf(field) : `${flagOf(field)} ${value}`;
    })
    .join(' ');
}

function ensembleText({ voters, observers, groups, oracle }: Ensemble): string {
  return [
    `voters ${voters}`,
    observers.length > 0 && `observer ${observers}`,
    groups && `weights ${groups.flatMap(({ members }) => members.map(({ weight }) => weight))}`,
    oracle && 'an oracle',
  ]
    .filter(Boolean)
    .join('; ');
}
