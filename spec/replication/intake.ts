import { withSession } from '../handshake/epochs.js';
import type { Intake } from '../server/replica.js';
import type { Learner } from '../server/roles.js';
import { downServer } from '../server/server.js';
import type { Zxid } from '../server/zxid.js';
import { filesOf, hasEntry, memoryOf, restored, withMemory } from './database.js';
import type { Failure, ReplicationStep } from './step.js';

export const NEW_INTAKE: Intake = {
  stage: 'header',
  pending: [],
  noted: [],
  uncommitted: [],
  tasks: [],
  unacked: [],
};

/** A learner's step, with the ACKs that it sends. */
export interface LearnerStep extends Omit<ReplicationStep, 'leader'> {
  readonly acks?: readonly Zxid[];
}

export function intakeOf({ session }: Learner): Intake {
  return session.intake ?? NEW_INTAKE;
}

/** A field that is set to undefined is removed, so that equal states are equal values. */
export function withIntake(learner: Learner, changes: Partial<Intake>): Learner {
  const intake = { ...intakeOf(learner), ...changes };
  const { unstored } = intake;
  if (unstored && hasEntry(restored(filesOf(learner.disk)).writes, unstored)) intake.unstored = undefined;
  const fields = Object.entries(intake).filter(([, value]) => value !== undefined);
  return withSession(learner, { intake: Object.fromEntries(fields) as unknown as Intake });
}

/** `logRequest`: the logging thread takes them in its own time. */
export function withPendingQueued(learner: Learner): Learner {
  const { pending, uncommitted } = intakeOf(learner);
  const queued = withMemory(learner, { queue: [...memoryOf(learner).queue, ...pending] });
  return withIntake(queued, { pending: [], uncommitted: [...uncommitted, ...pending] });
}

/** An exception ends its session, so that its next step is to give up, at no cost. */
export function threw(learner: Learner, why: Failure): LearnerStep {
  return {
    view: withSession(learner, { phase: 'orphaned' }),
    event: { kind: 'failed', why, exits: false },
    hazards: [why],
  };
}

export function exited({ id, disk }: Learner, why: Failure): LearnerStep {
  return { view: downServer(id, disk).view, event: { kind: 'failed', why, exits: true }, hazards: [why] };
}
