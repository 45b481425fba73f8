import type { Budgets } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import type { FaultAllowance } from '../../../spec/connections/faults.js';
import { QUORUM_CAN_BOOT } from '../../../spec/properties/handshake.js';
import type { Property } from '../../../spec/properties/property.js';
import type { RunRules } from '../../../spec/releases/mix.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import type { Notification } from '../../../spec/server/vote.js';
import type { CalmSchedule } from './calm-schedules.js';
import type { Job, Reduction } from './job.js';

/** A job with its defaults filled in and its rules loaded. */
export interface Plan {
  readonly job: Job;
  readonly ruleSet: RunRules;
  readonly budgets: Budgets;
  /** On `tcp`, and on no other network. */
  readonly connectionFaults?: FaultAllowance;
  readonly starts: Iterable<Start>;
  /** The start states differ only in their disks, and so in what was committed. */
  readonly first: Start;
  readonly properties: readonly Property[];
  /** Those of `properties` that came with the rules. Nothing may be assumed of them. */
  readonly added: readonly Property[];
  readonly checksRecovery: boolean;
  /** In place of those that `ownSchedulesOf` would choose. */
  readonly onlySchedule?: CalmSchedule;
  /** In a stage of an upgrade: `recovers` is checked only just after the restart, and in the states at rest. */
  readonly recoversAtEnds?: boolean;
  /** In a stage of an upgrade: what this thread has learnt of calm runs in earlier stages. */
  readonly keptCalmRuns?: Map<string, unknown>;
  /** Those runs bring their votes to every stage, so the test of a user's vote order is kept with them. */
  readonly keptOrderTest?: { passes(messages: readonly Notification[]): boolean };
  readonly quorumIsUp: boolean;
  /** The servers that are down at the start and stay so, by choice or because they refuse to boot. */
  readonly absent: readonly ServerId[];
  /** Those that are switched on. `validReductions` says which of them hold. */
  readonly reductions: ReadonlySet<Reduction>;
}

/** What a search tests in each state and step. */
export function watchedBy({ properties, checksRecovery }: Plan): readonly Property[] {
  return checksRecovery ? [...properties, QUORUM_CAN_BOOT] : properties;
}
