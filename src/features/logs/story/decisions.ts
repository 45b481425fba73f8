// Tests a logged decision against the spec. docs/reference/logs.md argues where the line between a mismatch
// and an unknown is drawn.

import { lookForLeader } from '../../../../spec/election/look-for-leader.js';
import { makeDisk } from '../../../../spec/server/disk.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { quorumOf } from '../../../../spec/server/quorum.js';
import { downServer } from '../../../../spec/server/server.js';
import { type Notification, notificationOf } from '../../../../spec/server/vote.js';
import { idText } from '../../../ensemble/wording/values.js';
import { idSet } from '../../../text/wording.js';
import { ofKind } from '../read/entry.js';
import type { Assumptions } from './assumptions.js';
import { type Attempt, beforeDecision, isObserver, openingVotes, ownVotes, votesIn } from './attempts.js';
import { arrivalsOf, whyIncomplete } from './evidence.js';
import { type Arrival, type Outcome, type Replay, replayVotes } from './replay-votes.js';

export type Verdict =
  | { readonly result: 'checked'; readonly outcome: Outcome }
  | { readonly result: 'unknown' | 'mismatch'; readonly why: string };

const unknown = (why: string): Verdict => ({ result: 'unknown', why });

export function checkDecision(attempt: Attempt, assumptions: Assumptions): Verdict {
  if (!attempt.start) return unknown('the start of its election is not in the log');
  if (!isObserver(attempt) && openingVotes(attempt).length === 0)
    return unknown('its own vote, which gives its round and epoch, is not in the log');

  const arrivals = arrivalsOf(attempt);
  const { found, instead, complete } = replayAll(attempt, arrivals, assumptions);
  if (found) return { result: 'checked', outcome: found };
  const gap = whyIncomplete(attempt, assumptions);
  if (gap) return unknown(gap);
  if (!complete) return unknown('its votes can be ordered in too many ways to try them all');

  const fault = instead
    ? `the votes that it logged make it ${describe(instead)}`
    : faultOfUndecided(attempt, arrivals, assumptions);
  if (!fault) return unknown('the votes in its log are too few to decide on');
  const turned = `server ${attempt.server.id} turned ${attempt.decision?.state}`;
  return {
    result: 'mismatch',
    why: `${turned}, but by the rules of ${assumptions.ruleSets[0].name} ${fault}`,
  };
}

/** The rules reach no decision on these votes. That is a fault only if no lost vote would account for it. */
function faultOfUndecided(
  attempt: Attempt,
  arrivals: readonly Arrival[],
  assumptions: Assumptions,
): string | null {
  const [ensemble] = assumptions.ensembles;
  const explainedWith = (senders: readonly ServerId[], vote: Notification): boolean => {
    const supposed = senders.map((from) => ({ vote: notificationOf(from, vote), queued: true }));
    const replay = replayAll(attempt, [...arrivals, ...supposed], assumptions);
    return !!replay.found || !replay.complete;
  };
  const own = ownVotes(attempt).at(-1);
  if (!own) return null;
  const looking = arrivals
    .filter(({ vote, queued }) => queued && vote.state === 'LOOKING')
    .map(({ vote }) => vote);
  const round = Math.max(own.round, ...looking.map((vote) => vote.round));
  const latest = [
    ...new Map(looking.filter((vote) => vote.round === round).map((vote) => [vote.leader, vote])).values(),
  ];
  if (attempt.decision?.state !== 'LEADING') {
    const choices = [own, ...latest.filter(({ leader }) => leader !== own.from)];
    if (own.leader === own.from || choices.some((vote) => explainedWith(ensemble.voters, vote))) return null;
    return `it would not have taken up the vote for ${own.leader}`;
  }

  const forItself = { ...openingVotes(attempt)[0], round };
  if (!explainedWith(ensemble.voters, forItself))
    return 'it had been sent a better vote than its own, and could not go on proposing itself';
  if (!assumptions.isConfigured || !attempt.decision.time) return null;
  // A server that followed it, and whose vote is not in the log, shows that lines are missing.
  if (explainedWith(attempt.established?.supporters ?? [], forItself)) return null;
  return `the votes that it logged are no quorum of ${idSet(ensemble.voters)}`;
}

function describe({ view, event }: Outcome): string {
  return view.state === 'LEADING' ? 'lead' : `follow ${idText(event.leader)}`;
}

function replayAll(
  attempt: Attempt,
  arrivals: readonly Arrival[],
  { ruleSets, ensembles }: Assumptions,
): Replay {
  const logged = ofKind(beforeDecision(attempt), 'result').at(-1)?.leader;
  const isWanted = ({ view, event }: Outcome): boolean =>
    view.state === attempt.decision?.state && event.leader === (logged ?? event.leader);

  const replays: Replay[] = [];
  for (const ensemble of ensembles) {
    for (const { rules } of ruleSets) {
      const context = { rules, quorum: quorumOf(ensemble) };
      for (const [round, epoch] of openings(attempt)) {
        const down = downServer(Number(attempt.server.id), makeDisk(attempt.start?.zxid ?? 0n, epoch));
        const { server } = lookForLeader({ ...down, view: { ...down.view, round: round - 1 } }, context);
        const replay = replayVotes(server, arrivals, context, isWanted);
        if (replay.found) return replay;
        replays.push(replay);
      }
    }
  }
  // Another decision counts against the log only if it does not hang on which assumption is right.
  const instead = replays.every((replay) => replay.instead) ? replays[0].instead : null;
  return { found: null, instead, complete: replays.every(({ complete }) => complete) };
}

/** It may have voted for itself in many rounds, and only one of the first few can be the one it began in. */
const MAX_OPENINGS = 4;

/** The rounds and epochs with which it may have begun. An observer has no epoch, and never logs its round. */
function openings(attempt: Attempt): [round: number, epoch: number][] {
  const votes = isObserver(attempt)
    ? [{ round: 1 }, ...votesIn(beforeDecision(attempt))].map(({ round }) => ({ round, peerEpoch: 0 }))
    : openingVotes(attempt);
  const distinct = new Map(votes.map((vote) => [`${vote.round} ${vote.peerEpoch}`, vote]));
  return [...distinct.values()].slice(0, MAX_OPENINGS).map(({ round, peerEpoch }) => [round, peerEpoch]);
}
