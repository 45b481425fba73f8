// A rolling restart: the operator gives one server the new file, restarts it, and waits for the ensemble.

import { castDraft } from 'immer';
import { timeout } from '../election/look-for-leader.js';
import { lagsCommits } from '../handshake/writes.js';
import { hasChanged } from '../membership/change.js';
import { sameValue } from '../server/canonical-key.js';
import { withConfigs } from '../server/configuration.js';
import type { ServerId } from '../server/ensemble.js';
import { produce } from '../server/produce.js';
import { includesQuorum } from '../server/quorum.js';
import { isEstablished, type Leader } from '../server/roles.js';
import { downServer, isRunning, NO_BALLOTS, type Server, type View } from '../server/server.js';
import { learnerSession } from '../server/session.js';
import type { Move, Step } from './action.js';
import { followersOf, lacksQuorum, serves } from './calm.js';
import { start } from './lifecycle.js';
import { deliveryMove } from './moves.js';
import type { Setup } from './setup.js';

/** For a new server this is its first start, and one that the new file leaves out stays down. */
export function restartMoves(server: Server, setup: Setup): Move[] {
  const { change } = setup;
  const { view } = server;
  if (change?.by !== 'rolling' || hasChanged(view, change.to)) return [];
  return [
    restartMove(downServer(view.id, withConfigs(view.disk, { version: 0n, ensemble: change.to })), setup),
  ];
}

/** `stopped` is the server once the operator has stopped it, and has changed its file or its release. */
export function restartMove(stopped: Server, setup: Setup): Move {
  const take = (): Step => {
    const step = start(stopped, setup.contextOf(stopped.view));
    return { ...step, event: { kind: 'restarted', running: isRunning(step.server.view) } };
  };
  return { action: { action: 'restart', server: stopped.view.id }, take };
}

export function mayRestart(id: ServerId, views: readonly View[], setup: Setup): boolean {
  const { change } = setup;
  if (!change || !isQuiet(views, setup)) return false;
  const isDone = (other: ServerId): boolean =>
    views.some((view) => view.id === other && hasChanged(view, change.to));
  return change.order === undefined || change.order.find((other) => !isDone(other)) === id;
}

/**
 * What the operator waits for: every server serves and has logged what is committed, but those that have
 * nobody to join or to elect with.
 */
export function isQuiet(views: readonly View[], setup: Setup): boolean {
  const leaders = views.filter(isEstablished).filter((view) => !lacksQuorum(view, views, setup));
  const looking = views.filter(({ state }) => state === 'LOOKING');
  // A server whose own file still makes it an observer casts no vote, whatever the others' files say.
  const electors = looking.flatMap((view) =>
    setup.contextOf(view).quorum.voters.includes(view.id) ? view.id : [],
  );
  const isAtRest = (view: View): boolean => {
    if (view.state !== 'LOOKING') return leaders.some((leader) => isInStep(view, leader));
    const { quorum } = setup.contextOf(view);
    const mayJoin = (leader: View): boolean =>
      quorum.voters.includes(leader.id) && includesQuorum(quorum, votersFor(leader, views));
    return !includesQuorum(quorum, electors) && !leaders.some(mayJoin);
  };
  return views.filter(isRunning).every(isAtRest) && !resendsTell(looking, setup);
}

function isInStep(view: View, leader: Leader): boolean {
  return (view === leader || serves(view, leader)) && !lagsCommits(leader, view);
}

/** Who would tell a LOOKING server of this leader. An OBSERVING notification is never counted. */
function votersFor(leader: View, views: readonly View[]): ServerId[] {
  return followersOf(leader, views).flatMap(({ id, state }) => (state === 'OBSERVING' ? [] : id));
}

/** Whether the next resend of one of these LOOKING servers would change another's round or vote. */
function resendsTell(looking: readonly View[], setup: Setup): boolean {
  const alone = (view: View): Server => ({ view, ballots: NO_BALLOTS });
  return looking.some((sender) =>
    timeout(alone(sender), setup.contextOf(sender)).sent.some(({ to, message }) => {
      const hearer = looking.find(({ id }) => id === to);
      return (
        hearer &&
        !sameValue(deliveryMove(alone(hearer), message, setup.contextOf(hearer)).take().server.view, hearer)
      );
    }),
  );
}

/**
 * Another server, once `gone` has been stopped. If that takes its leader or its leader's quorum away, it
 * may notice when it will, at no cost in give-ups.
 */
export function afterRestartOf(gone: ServerId, server: Server, views: readonly View[], setup: Setup): Server {
  const { view } = server;
  const rest = views.filter(({ id }) => id !== gone);
  const isDeserted = rest.some(
    (other) => other.id === view.proposal.leader && lacksQuorum(other, rest, setup),
  );
  return produce(server, ({ view: draft }) => {
    if (!draft.session) return;
    if (view.proposal.leader === gone) draft.session = castDraft(learnerSession('orphaned'));
    else if (isDeserted) draft.session.deserted = true;
    else delete draft.session.deserted;
  });
}
