// A run of the spec as commands for the driver, each with the answer that the spec expects.
import type { Action, Step } from '../../spec/cluster/action.js';
import type { Ensemble, ServerId } from '../../spec/election/ensemble.js';
import type { Server } from '../../spec/election/server.js';
import { expectedAnswer, voteWords } from './answer.js';

export interface SpecStep {
  readonly action: Action;
  readonly step: Step;
}

export interface Line {
  readonly command: string;
  readonly expected: string;
  /** The index of the step that it stands for. */
  readonly at: number;
  readonly server: ServerId;
}

/** Whether the class itself takes this step. The others are crashes, and what goes on between elections. */
export function isElectionStep({ action, step }: SpecStep): boolean {
  const { kind } = step.event;
  return (
    ['deliver', 'finalize', 'timeout', 'give-up'].includes(action.action) ||
    kind === 'started' ||
    kind === 'rolled-over'
  );
}

/** No address is ever opened, but each must parse. */
export function ensembleCommand({ voters, observers, groups = [], oracle }: Ensemble): string {
  const address = (at: number): string => `127.0.0.1:${2000 + at}:${3000 + at}`;
  const settings = [
    ...voters.map((id, at) => `server.${id}=${address(at)}`),
    ...observers.map((id, at) => `server.${id}=${address(voters.length + at)}:observer`),
    ...groups.flatMap(({ id, members }) => [
      `group.${id}=${members.map((member) => member.id).join(':')}`,
      ...members.map((member) => `weight.${member.id}=${member.weight}`),
    ]),
    ...(oracle ? ['oraclePath=oracle'] : []),
  ];
  return `ensemble ${settings.join(' ')}`;
}

/**
 * Server by server, since the driver runs one at a time. That loses nothing: up to the first step that
 * differs, each server is handed exactly the messages that the real senders have sent.
 */
export function scriptOf(steps: readonly SpecStep[]): Line[] {
  const lives = new Map<ServerId, Line[]>();
  for (const [at, specStep] of steps.entries()) {
    const told = commandOf(specStep);
    if (!told) continue;
    const [command, after] = told;
    const server = after.view.id;
    const lines = lives.get(server) ?? [];
    lines.push({ command, expected: expectedAnswer(after, specStep.step.sent), at, server });
    lives.set(server, lines);
  }
  return [...lives.values()].flat();
}

/** Null for a step that the election does not notice. What it changed on disk goes with the next `look`. */
function commandOf({ action, step }: SpecStep): [command: string, after: Server] | null {
  const { server, event } = step;
  const { id, state, round, lastZxid, disk, currentVote } = server.view;
  if (action.message)
    return [`deliver ${action.message.from} ${action.message.state} ${voteWords(action.message)}`, server];
  if (action.action === 'finalize' || action.action === 'timeout') return ['timer', server];
  switch (event.kind) {
    case 'started':
      return [`boot ${id} ${lastZxid} ${disk.currentEpoch}`, server];
    case 'gave-up':
    case 'rolled-over':
      return [`look ${lastZxid} ${disk.currentEpoch}`, server];
    case 'resumed':
      return [`resume ${id} ${round} ${state} ${voteWords(currentVote)}`, server];
    case 'up-to-date':
      return [`refresh ${event.epoch}`, server];
    case 'established':
      return [`refresh ${event.epoch}`, step.peer ?? server];
    default:
      return null;
  }
}
