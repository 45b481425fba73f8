import type { ServerId } from '../../../spec/server/ensemble.js';
import type { PropertyResult, Report } from '../../documents/report-schema.js';
import type { CheckJob } from '../check/plan-of.js';

export const DEFAULTS = { servers: 7, crashes: 10, giveUps: 30, writes: 3, seed: 1, runs: 300 } as const;
export const MAX_SEED = 2 ** 32 - 1;

/** Fields of a `check` job that only an exhaustive search has a use for. */
type Exhaustive =
  | 'schedules'
  | 'reductions'
  | 'without'
  | 'outcomes'
  | 'stopAtViolation'
  | 'maxStates'
  | 'maxMemory'
  | 'workers';

/** What is left out is as in `DEFAULTS`, or else as for `check`. */
export interface SimulationJob extends Omit<CheckJob, Exhaustive> {
  readonly seed?: number;
  /** With `maxSeconds` and without this, as many as there is time for. */
  readonly runs?: number;
}

export interface SimulationOptions {
  /** Aborting it gives the result so far. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: { runs: number; steps: number; seconds: number }) => void;
}

export interface SimulatedProperty extends Omit<PropertyResult, 'verdict' | 'vacuous' | 'causesComplete'> {
  /** Never `holds` or `unreachable`: a random search cannot know. */
  readonly verdict: 'violated' | 'possible' | 'not-found';
  /** How many runs showed it. */
  readonly runs: number;
}

export interface Simulation {
  readonly format: 'flecheck-simulation';
  readonly version: 1;
  /** Null if it made all the runs that were asked for. */
  readonly stoppedBy: 'violation' | 'max-seconds' | 'interrupt' | null;
  readonly config: Report['config'];
  readonly seed: number;
  readonly stats: {
    readonly runs: number;
    readonly steps: number;
    readonly runsWithLeader: number;
    /** Calm runs that gave `recovers` an answer, and those that were too long to. */
    readonly calmRuns: number;
    readonly openCalmRuns: number;
    /** In an upgrade: the restarts of all the runs, and the runs that came to rest after their last. */
    readonly restarts?: number;
    readonly completedUpgrades?: number;
    readonly seconds: number;
  };
  readonly leadersSeen: readonly ServerId[];
  /** Why no quorum is up, if none is. */
  readonly noQuorum?: string;
  readonly properties: readonly SimulatedProperty[];
  readonly unreached: Report['unreached'];
  readonly warnings: readonly string[];
}
