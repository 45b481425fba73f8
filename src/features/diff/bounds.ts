// Bounds that a diff chooses by itself. They only ever fill in what the user has left open.
import type { Ensemble } from '../../../spec/server/ensemble.js';
import type { Job } from '../../ensemble/job/job.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { flagOf } from '../../ensemble/job/validate-job.js';
import { shellWord } from '../../text/shell-word.js';

export type Bounds = Omit<Job, 'rules'>;

export interface NamedBounds {
  readonly name: string;
  /** Those that are added to the user's. */
  readonly bounds: Bounds;
}

/** Makes lists with one value for each voter. */
export class Voters {
  readonly count: number;
  /** Chosen epochs count from the user's highest, since a server will not boot with a zxid from a later one. */
  private readonly epoch: number;

  constructor({ first }: Plan) {
    this.count = first.conditions.ensemble.voters.length;
    this.epoch = Math.max(1, ...first.disks.map(({ currentEpoch }) => currentEpoch));
  }

  all<T>(value: T): T[] {
    return Array(this.count).fill(value);
  }

  allButLast<T>(value: T, last: T): T[] {
    return this.all(value).with(-1, last);
  }

  /** The last voter has missed an epoch. */
  get unequalEpochs(): number[] {
    return this.allButLast(this.epoch + 1, this.epoch);
  }

  /** The last voter has twice failed to lead. */
  get acceptedEpochsAhead(): number[] {
    return this.allButLast(this.epoch, this.epoch + 2);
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
    // A server will not boot with an epoch above the one that it has accepted.
    if (field === 'epochs' && job.acceptedEpochs) return false;
    return job[field as keyof Bounds] === undefined && !(field === 'zxids' && hasStart);
  };
  return Object.fromEntries(Object.entries(bounds).filter(([field]) => isOpen(field)));
}

/** Whether the user has said at most how much the work may cost, and left the question itself to the diff. */
export function setsOnlyLimits({ maxSeconds, maxStates, maxMemory, workers, ...question }: Bounds): boolean {
  return Object.values(question).every((value) => value === undefined || value === false);
}

export function flagsText(bounds: Bounds): string {
  return Object.entries(bounds)
    .map(([field, value]) => {
      if (field === 'ensemble') return `--config (${ensembleText(value as Ensemble)})`;
      if (/rules$/i.test(field)) return `${flagOf(field)} ${shellWord(String(value))}`;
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
