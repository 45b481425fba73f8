// Random runs of the unreduced spec, as plain data that fast-check can make, repeat from a seed and shrink.

import fc from 'fast-check';
import { isConnectionAction, type Move } from '../../../spec/cluster/action.js';
import {
  type Cluster,
  deliverable,
  movesBesidesDeliveries,
  serverOf,
  type Transition,
  takeMove,
} from '../../../spec/cluster/cluster.js';
import { deliveryMove } from '../../../spec/cluster/moves.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { Walk } from '../../../spec/cluster/walk.js';
import { isRunning } from '../../../spec/server/server.js';

/**
 * The least and the most weight of each kind of move. Each run draws its own, so some have few faults and
 * some many.
 */
const WEIGHTS = {
  /** The oldest message of a link. */
  next: [20, 60],
  /** Whatever the network can hand over: on `any`, that may be late, early or repeated. */
  any: [0, 20],
  finalize: [1, 12],
  handshake: [0, 60],
  start: [2, 12],
  timeout: [1, 4],
  'give-up': [0, 3],
  crash: [0, 2],
  write: [0, 2],
  wipe: [0, 1],
} as const;
type Kind = keyof typeof WEIGHTS;
const KINDS = Object.keys(WEIGHTS) as Kind[];

export interface Schedule {
  readonly weights: Readonly<Record<Kind, number>>;
  /** Each picks a kind by weight, and then a move of that kind. It is passed over if there is none. */
  readonly choices: readonly number[];
}

export function schedules(maxChoices: number): fc.Arbitrary<Schedule> {
  const weights = KINDS.map((kind) => [kind, fc.integer({ min: WEIGHTS[kind][0], max: WEIGHTS[kind][1] })]);
  return fc.record({
    weights: fc.record(Object.fromEntries(weights) as Record<Kind, fc.Arbitrary<number>>),
    choices: fc.array(fc.noBias(fc.nat()), { maxLength: maxChoices, size: 'max' }),
  });
}

/** Every schedule gives a run that the spec allows. Faults have no budget. */
export function runSchedule(schedule: Schedule, from: Cluster, setup: Setup): Transition[] {
  const walk = new Walk(from, setup);
  for (const move of chosenMoves(schedule, walk)) walk.record(takeMove(walk.cluster, move, setup));
  return walk.transitions;
}

/** Each move is chosen where the walk then stands, so the caller takes one before it asks for the next. */
export function* chosenMoves({ weights, choices }: Schedule, walk: Walk): Generator<Move> {
  const wheel = KINDS.flatMap((kind) => Array<Kind>(weights[kind]).fill(kind));
  for (const choice of choices) {
    const moves = movesOfKind(wheel[choice % wheel.length], walk.cluster, walk.setup);
    if (moves.length > 0) yield moves[Math.floor(choice / wheel.length) % moves.length];
  }
}

/**
 * On `tcp`, the steps of the connections take the place of deliveries, and there are no connection faults.
 */
function movesOfKind(kind: Kind, cluster: Cluster, setup: Setup): Move[] {
  if ((kind === 'next' || kind === 'any') && !cluster.connections) {
    const mail = deliverable(cluster, kind === 'next' ? { ...setup, network: 'fifo' } : setup);
    return mail.flatMap(({ to, message }) => {
      const server = serverOf(cluster, to);
      return server && isRunning(server.view)
        ? deliveryMove(server, message, setup.contextOf(server.view))
        : [];
    });
  }
  return cluster.servers
    .flatMap((server) => movesBesidesDeliveries(cluster, server, setup))
    .filter((move) => !move.connectionFault && kindOf(move) === (kind === 'any' ? 'next' : kind));
}

function kindOf({ action: { action } }: Move): Kind {
  if (isConnectionAction(action)) return 'next';
  if (action === 'restart' || action === 'grant' || action === 'revoke') return 'start';
  return KINDS.find((name) => name === action) ?? 'handshake';
}
