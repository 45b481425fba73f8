import { act } from './acting.js';
import { mail } from './mailing.js';
import type { Expectation, Order } from './read/scenario.js';
import type { Stage } from './stage.js';
import { mailOnTcp, wire } from './wiring.js';

/** Carries out one command, or throws `Impossible`. */
export function obey(stage: Stage, order: Exclude<Order, Expectation>): void {
  if (order.kind === 'act') act(stage, order);
  else if (order.kind === 'settle') stage.settle();
  else if (order.kind === 'partition') stage.sides = order.sides;
  else if (order.kind === 'wire') wire(stage, order);
  else if (stage.setup.network === 'tcp') mailOnTcp(stage, order);
  else mail(stage, order);
}
