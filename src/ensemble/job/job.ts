import type { Network, Until } from '../../../spec/cluster/setup.js';
import type { ConnectionFault } from '../../../spec/connections/events.js';
import type { Ensemble, ServerId } from '../../../spec/server/ensemble.js';

export const MAX_VOTERS = 11;
export const MAX_SERVERS = 16;
/** Of each kind of fault. */
export const MAX_BUDGET = 100;

export const REDUCTIONS = [
  'fold',
  'replies',
  'subsume',
  'supporters',
  'tallies',
  'strict-order',
  'dead-data',
  'handshake-order',
  'passive-observers',
  'eager-learners',
  'grouping',
  'shared-recovery',
  'calm-skip',
  'calm-gaps',
  'cover',
  'pooled-mail',
  'alike-rests',
] as const;
export type Reduction = (typeof REDUCTIONS)[number];

/** What Kubernetes does on an upgrade of a chart, and on `kubectl scale`. */
export const NAMED_ORDERS = ['statefulset', 'scale'] as const;
export type NamedOrder = (typeof NAMED_ORDERS)[number];

export const SCHEDULES = ['fixed', 'all'] as const;

/** What to check, as plain JSON. Each field is the flag of the same name, with its default, but `writes` has 0. */
export interface Job {
  readonly servers?: number;
  /** In place of `servers`: what `readZooCfg` gives. */
  readonly ensemble?: Ensemble;
  /** A release, or the path of a rules file. */
  readonly rules?: string;
  /** In place of `rules`: one for each server, in id order. */
  readonly serverRules?: readonly string[];
  /** An upgrade: the rules that each server is restarted into. It implies `rolling`. */
  readonly nextRules?: string;
  /** Gives the ensemble an oracle, and says how that grants: `never`, `fixed:ID`, `exclusive`, `any` and so on. */
  readonly oracle?: string;
  /** In id order: each decimal, hex, or `EPOCH.COUNTER`. */
  readonly zxids?: 'all' | readonly (string | number)[];
  readonly epochs?: readonly number[];
  readonly acceptedEpochs?: readonly number[];
  readonly committed?: string | number;
  readonly down?: readonly ServerId[];
  readonly leaderLost?: ServerId;
  /** A scenario's text, and a name for it in messages. */
  readonly from?: { readonly name: string; readonly text: string };
  /** The ensemble to change to: voters 1..N, or what `readZooCfg` gives. */
  readonly nextServers?: number;
  readonly nextEnsemble?: Ensemble;
  /** Change by restarting one server at a time, and not by `reconfig`. */
  readonly rolling?: boolean;
  /** The only order of restarts to try. */
  readonly order?: readonly ServerId[] | NamedOrder;
  /** End at the first order that proves safe, and report on that order alone. */
  readonly firstSafe?: boolean;
  /** Who leads before the change. Each voter is tried if this is absent. */
  readonly leader?: ServerId;
  readonly joiners?: 'next' | 'alone';
  readonly network?: Network;
  readonly crashes?: number;
  readonly giveUps?: number;
  readonly writes?: number;
  readonly wipes?: number;
  /** These three are for `tcp`. */
  readonly connectionFaults?: number;
  readonly faultKinds?: readonly ConnectionFault[];
  readonly wildcardAddresses?: boolean;
  readonly until?: Until;
  /** The calm schedules that `recovers` follows: one or two fixed ones, or every fair one. */
  readonly schedules?: (typeof SCHEDULES)[number];
  readonly properties?: readonly string[];
  /** Properties to leave out. */
  readonly skip?: readonly string[];
  readonly reductions?: 'auto' | 'generic' | 'none';
  /** Single reductions to switch off. */
  readonly without?: readonly Reduction[];
  /** List the outcomes in the report. */
  readonly outcomes?: boolean;
  /** End the search at the first violation, and leave the other verdicts `incomplete`. */
  readonly stopAtViolation?: boolean;
  /** Let a violation pass if each of its causes is a catalogued bug of the rules' release. */
  readonly ignoreKnown?: boolean;
  readonly maxSeconds?: number;
  readonly maxStates?: number;
  /** In MB. */
  readonly maxMemory?: number;
  readonly workers?: number;
}

export function isChange({ nextServers, nextEnsemble }: Job): boolean {
  return nextServers !== undefined || nextEnsemble !== undefined;
}

/** False if it stands for every order of the zxids. */
export function hasOneStart(job: Job): boolean {
  return job.from !== undefined || Array.isArray(job.zxids) || isChange(job) || job.nextRules !== undefined;
}

export interface Progress {
  readonly states: number;
  readonly transitions: number;
  readonly depth: number;
  readonly seconds: number;
  readonly memoryMb: number;
  /** How many start states are done. */
  readonly startStates: number;
  /** A rough estimate, once there is something to go by. */
  readonly secondsLeft?: number;
  /** The first order of a rolling restart that has proved safe, in a survey of several. */
  readonly safeOrder?: readonly ServerId[];
  /** Those that nothing can change any more. */
  readonly verdicts?: readonly { readonly name: string; readonly verdict: string }[];
}

export interface CheckOptions {
  /** Aborting it gives the partial report. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}
