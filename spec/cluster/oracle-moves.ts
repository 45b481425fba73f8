// The steps that only an ensemble with an oracle has: the oracle's own, and those by which a leader comes to need it.

import { withSession } from '../handshake/epochs.js';
import type { OracleEvent } from '../oracle/events.js';
import { delaysStarts, flips, grantsInTheWay, mayGrant } from '../oracle/policy.js';
import {
  heedsOracle,
  isGranted,
  needsOracle,
  overridesQuorum,
  withGrant,
  withNeedOracle,
} from '../oracle/verifier.js';
import { hasWrite, withWrites } from '../server/disk.js';
import { isAttached, isEstablished, isLeader, type Leader } from '../server/roles.js';
import { NO_BALLOTS, type Server, type View } from '../server/server.js';
import { zxidToHex } from '../server/zxid.js';
import { isAllowed, type Move, type Step } from './action.js';
import { withHazards } from './hazards.js';
import type { Context, Setup } from './setup.js';

/** A server's `moves`, with those that an oracle adds, and with a start that waits for the oracle if it must. */
export function withOracleMoves(moves: Move[], server: Server, setup: Setup): Move[] {
  if (!setup.ensemble.oracle) return moves;
  const { view } = server;
  const guard: Move['guard'] = (views) => grantsInTheWay(view.id, views, setup).length === 0;
  return [
    ...moves.map((move) =>
      move.action.action === 'start' && delaysStarts(setup) ? { ...move, guard } : move,
    ),
    ...flipMoves(server, setup),
    ...leaderMoves(view, setup.contextOf(view)),
  ];
}

/** For a calm run: the next step of a leader that has lost its follower. `views` may lack those that are down. */
export function dueOracleMove(views: readonly View[], setup: Setup): Move | undefined {
  if (!setup.ensemble.oracle) return undefined;
  return views
    .filter((view) => isLeader(view) && !needsOracle(view))
    .flatMap((leader) => leaderMoves(leader, setup.contextOf(leader)))
    .find((move) => isAllowed(move, views));
}

/** These cost nothing, so a search tries any number of them. */
function flipMoves({ view, ballots }: Server, setup: Setup): Move[] {
  if (!flips(setup.oraclePolicy) || !setup.ensemble.voters.includes(view.id)) return [];
  const grants = !isGranted(view);
  const move: Move = {
    action: { action: grants ? 'grant' : 'revoke', server: view.id },
    take: () => ({
      server: { view: withGrant(view, grants), ballots },
      sent: [],
      event: { kind: grants ? 'granted' : 'revoked' },
    }),
  };
  return [
    grants && setup.oraclePolicy !== 'any'
      ? { ...move, guard: (views) => mayGrant(view, views, setup) }
      : move,
  ];
}

function leaderMoves(view: View, context: Context): Move[] {
  if (view.state !== 'LEADING' || !heedsOracle(context)) return [];
  if (!isLeader(view)) return movesWithoutHandshake(view, context);
  if (view.session.forwarding) return [dropMove(view)];
  // Any other tick that finds no follower is the leader's give-up.
  if (!isEstablished(view) || !overridesQuorum(view, context)) return [];
  // A leader that needs its oracle already has a quorum by its grant, so its tick revalidates nothing.
  const take = (): Step =>
    needsOracle(view) ? stepTo(view, { kind: 'ticked', committed: [] }) : revalidate(view);
  return [{ action: { action: 'tick', server: view.id }, take }];
}

/** `Leader.removeLearnerHandler`, which does not update `needOracle`. The follower has left by then. */
function dropMove(leader: Leader): Move {
  const { forwarding = [], ...session } = leader.session;
  const isSynced = (view: View): boolean =>
    forwarding.includes(view.id) &&
    isAttached(view, leader) &&
    (view.session?.phase === 'syncing' || view.session?.phase === 'serving');
  return {
    action: { action: 'drop-follower', server: leader.id },
    guard: (views) => !views.some(isSynced),
    take: () => stepTo({ ...leader, session }, { kind: 'follower-dropped' }),
  };
}

/** `revalidateOutstandingProp`: with the grant, every outstanding write has a quorum, whoever has logged it. */
function revalidate(before: Leader): Step {
  const { outstanding, committed, committedZxid } = before.session;
  const writes = outstanding.map(({ write }) => write);
  const leader = withSession(withNeedOracle(before, true), {
    outstanding: [],
    committed: withWrites(committed, writes),
    committedZxid: writes.at(-1)?.zxid ?? committedZxid,
  });
  return withHazards(
    stepTo(leader, { kind: 'ticked', committed: writes.map(({ zxid }) => zxidToHex(zxid)) }),
    [writes.some((write) => !hasWrite(before.disk.log, write)) && 'committed-before-logged'],
  );
}

/** The depth `elected` has no sync and no ping loop. These stand for what the two do to `needOracle`. */
function movesWithoutHandshake(view: View, { quorum }: Context): Move[] {
  const server = view.id;
  const follows = ({ state, proposal }: View): boolean => state === 'FOLLOWING' && proposal.leader === server;
  const add: Move = {
    action: { action: 'add-follower', server },
    guard: (views) => views.some(follows),
    take: () => stepTo(withNeedOracle(view, false), { kind: 'follower-added' }),
  };
  const tick: Move = {
    action: { action: 'tick', server },
    take: () => stepTo(withNeedOracle(view, true), { kind: 'ticked', committed: [] }),
  };
  if (needsOracle(view)) return [add];
  return quorum.voters.length === 2 ? [tick] : [];
}

function stepTo(view: View, event: OracleEvent): Step {
  return { server: { view, ballots: NO_BALLOTS }, sent: [], event };
}
