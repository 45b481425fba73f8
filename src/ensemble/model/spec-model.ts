// The spec as the engine sees it, with nothing left out.

import {
  type Action,
  type Event,
  losesOwnMessages,
  type Move,
  type Step,
} from '../../../spec/cluster/action.js';
import { serverMoves } from '../../../spec/cluster/cluster.js';
import { changesHistory, extendHistory, type History } from '../../../spec/cluster/history.js';
import { isOrphan } from '../../../spec/cluster/lifecycle.js';
import { deliveryMove, handshakeMoves } from '../../../spec/cluster/moves.js';
import { type Budgets, type Context, FAULTS, type Setup } from '../../../spec/cluster/setup.js';
import { decidesOnTimeout } from '../../../spec/election/look-for-leader.js';
import { isRefusedBoot } from '../../../spec/properties/property.js';
import { includesQuorum } from '../../../spec/server/quorum.js';
import { isLeader, isLearner } from '../../../spec/server/roles.js';
import { isRunning, type Server, type View } from '../../../spec/server/server.js';
import type { Notification } from '../../../spec/server/vote.js';
import type { Edge } from '../../engine/edge.js';
import type { Step as EngineStep, Independence, Model } from '../../engine/model.js';
import { changeProgress, rollingBarrier } from './membership.js';
import { progressOf } from './progress.js';
import { shortKeys } from './short-keys.js';

export interface Label {
  readonly action: Action;
  readonly step: Step;
}

export type ModelStep = EngineStep<Server, Notification, Label>;
export type ServerModel = Model<Server, Notification, History, Label>;

export interface SpecModel extends ServerModel {
  receive(server: Server, message: Notification): ModelStep[];
  act(server: Server): ModelStep[];
  stepOf(move: Move): ModelStep;
}

export function labelOf(edge: Edge): Label {
  return edge.step.label as Label;
}

/** What a reduction may change about the model. */
export interface Tuning {
  /** Blanks the parts of a server that no later step reads. */
  readonly forget?: (server: Server) => Server;
  readonly replyKeyOf?: (view: View) => unknown;
  readonly isIndependent?: (step: Step) => Independence;
  readonly isEager?: (action: Action, step: Step) => boolean;
  readonly passive?: ServerModel['passive'];
  /** Hides a part of the view from the search, so that a step which changes only that part is quiet. */
  readonly viewOf?: (view: View) => View;
  /** True for a step whose messages can be left unsent. */
  readonly isUnheard?: (step: Step) => boolean;
}

export function specModel(setup: Setup, budgets: Budgets, tuning: Tuning = {}): SpecModel {
  const { forget = (server) => server, replyKeyOf = (view) => view, isIndependent } = tuning;
  const { ids, down, change } = setup;

  const stepOf = (
    { action, fault, guard, take }: Move,
    mayBeIndependent = false,
    isJoint = false,
  ): ModelStep => {
    const step = take();
    const sent: ModelStep['sent'][number][] = [];
    for (const { to, message } of tuning.isUnheard?.(step) ? [] : step.sent)
      if (!down.includes(to)) sent.push({ to: ids.indexOf(to), message });
    return {
      node: forget(step.server),
      partner: step.peer,
      sent,
      cost: fault && FAULTS.indexOf(fault),
      dropsOwnMail: losesOwnMessages(step.event),
      historic: changesHistory(step) || isRefusedBoot(step),
      barrier: action.action === 'restart',
      guard: guard && ((servers) => guard(servers.map(({ view }) => view))),
      independent: mayBeIndependent && isIndependent?.(step),
      eager: isJoint && tuning.isEager?.(action, step),
      label: { action, step },
      tag: () => tagOf(step.event, setup.contextOf(step.server.view)) + (step.hazards ?? ''),
    };
  };
  const isOffered = ({ action, fault }: Move, server: Server): boolean =>
    fault ? budgets[fault] > 0 : action.action !== 'timeout' || mayTimeOut(server, setup);

  const mayAdopt = (view: View): boolean =>
    change?.by === 'reconfig' && isRunning(view) && setup.contextOf(view).rules.adoptsConfig(view);

  return {
    key: shortKeys(),
    senderOf: ({ from }) => ids.indexOf(from),
    viewOf: ({ view }) => tuning.viewOf?.(view) ?? view,
    replyKeyOf: ({ view }) =>
      view.state === 'LOOKING' || mayAdopt(view) || setup.wire?.leavesMarks ? undefined : replyKeyOf(view),
    stepOf: (move) => stepOf(move),
    receive: (server, message) =>
      isRunning(server.view) ? [stepOf(deliveryMove(server, message, setup.contextOf(server.view)))] : [],
    act(server) {
      if (down.includes(server.view.id) || isOnLink(server.view)) return [];
      return serverMoves(server, undefined, setup)
        .filter((move) => isOffered(move, server))
        .map((move) => stepOf(move, isLeader(server.view) && !isOrphan(server.view)));
    },
    partnerOf: ({ view }) =>
      isLearner(view) && ids.includes(view.proposal.leader) ? ids.indexOf(view.proposal.leader) : undefined,
    actWith(server, { view: leader }) {
      const moves = isOnLink(server.view)
        ? serverMoves(server, leader, setup).filter((move) => isOffered(move, server))
        : handshakeMoves(server.view, leader, setup.contextOf(leader));
      // A leader that may give up for free can still disable the step.
      return moves.map((move) => stepOf(move, !isOrphan(leader), true));
    },
    record: (history, { step }) => extendHistory(history, step),
    progressOf: ({ view }) => (change ? changeProgress(view, setup) : progressOf(view, ids)),
    // These have an election to come, in which they will ask the others whom they follow.
    isAwaited: ({ view }) => isOrphan(view) || !(isRunning(view) || down.includes(view.id)),
    barrier: change && rollingBarrier(setup),
    passive: tuning.passive,
    hasEagerSteps: tuning.isEager !== undefined,
  };
}

/** Links that lose nothing need no resends. With an oracle a timeout can also decide, so that one stays. */
export function mayTimeOut(server: Server, setup: Setup): boolean {
  return setup.network !== 'fifo' || decidesOnTimeout(server, setup.contextOf(server.view));
}

/** At the depth `replicated` its leader holds its link, so every step of its own is a joint one, even a crash. */
function isOnLink(view: View): boolean {
  return isLearner(view) && view.session.intake !== undefined;
}

/** All that a property can learn from an event. Of the tallies, that is whether a leader had a quorum. */
function tagOf(event: Event, { quorum }: Context): string {
  const hidden = { interrupted: undefined, quorum: undefined };
  if (event.kind === 'decided') {
    const supporters = includesQuorum(quorum, event.supporters);
    return JSON.stringify({ ...event, ...hidden, how: undefined, supporters });
  }
  const isTallied = event.kind === 'counted' || 'interrupted' in event;
  return JSON.stringify(isTallied ? { ...event, ...hidden } : event);
}
