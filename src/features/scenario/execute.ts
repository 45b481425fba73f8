import { moveMessagesOnTcp, takeConnectionStep } from './connection-commands.js';
import { moveMessages } from './message-commands.js';
import type { Expectation, Instruction } from './read/scenario.js';
import type { ScenarioWalk } from './scenario-walk.js';
import { takeServerSteps } from './server-commands.js';

/** Carries out one command, or throws `Impossible`. */
export function execute(walk: ScenarioWalk, command: Exclude<Instruction, Expectation>): void {
  if (command.kind === 'server') takeServerSteps(walk, command);
  else if (command.kind === 'settle') walk.settle();
  else if (command.kind === 'partition') walk.sides = command.sides;
  else if (command.kind === 'connection') takeConnectionStep(walk, command);
  else if (walk.setup.network === 'tcp') moveMessagesOnTcp(walk, command);
  else moveMessages(walk, command);
}
