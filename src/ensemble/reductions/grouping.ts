// Which start states can share a search. docs/internals/reductions.md has the argument.

import { start as boot, resume } from '../../../spec/cluster/lifecycle.js';
import { makeSetup, type Setup } from '../../../spec/cluster/setup.js';
import { rankOrder, type Start } from '../../../spec/cluster/start.js';
import { hasHistory, standing } from '../../../spec/properties/election.js';
import { isMix, soleRuleSet } from '../../../spec/releases/mix.js';
import type { Rules } from '../../../spec/releases/rule-set.js';
import { canonicalKey } from '../../../spec/server/canonical-key.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { isMonotone, minimalQuorums, type Quorum } from '../../../spec/server/quorum.js';
import { downServer, isRunning, type View } from '../../../spec/server/server.js';
import {
  type Candidate,
  compareCandidates,
  makeVote,
  notificationOf,
  type Vote,
} from '../../../spec/server/vote.js';
import { NO_DATA } from '../../../spec/server/zxid.js';
import { InputError } from '../../text/input-error.js';
import { ownSchedulesOf } from '../job/calm-schedules.js';
import { hasOneStart } from '../job/job.js';
import type { Plan } from '../job/plan.js';
import { labelled } from './labelled-start.js';

/** Two start states with the same signature run alike, if each `order[i]` of one is renamed to the other's. */
export interface Place {
  readonly signature: string;
  readonly order: readonly ServerId[];
}

export function canGroup(plan: Plan): boolean {
  const { reductions, ruleSet, budgets, added, first, job } = plan;
  const { ensemble, until } = first.conditions;
  const { opaque, changed } = ruleSet;
  if (isMix(ruleSet) || first.conditions.oraclePolicy) return false;
  if (!reductions.has('grouping') || hasOneStart(job) || until === 'replicated') return false;
  if (added.length > 0 || budgets.wipes > 0 || !isMonotone(makeSetup(first.conditions, ruleSet).quorum))
    return false;
  const hasOneEpoch = new Set(job.epochs).size <= 1;
  if (job.leaderLost !== undefined && !hasOneEpoch) return false;
  if (until !== 'elected') {
    const isCalm = Object.values(budgets).every((budget) => budget === 0);
    if (!isCalm || !hasOneEpoch || ownSchedulesOf(plan).length > 0) return false;
  }
  const isProbed = changed.size === 1 && opaque.has('totalOrderPredicate') && ensemble.observers.length === 0;
  return opaque.size === 0 || isProbed;
}

/** `ranksStanding` keeps apart start states that `best-loses` could tell apart. */
export function placeOf(start: Start, plan: Plan, ranksStanding: boolean): Place {
  const setup = makeSetup(start.conditions, plan.ruleSet);
  const { quorum, until, ensemble } = setup;
  const { rules } = soleRuleSet(plan.ruleSet);
  const viewOf = bootedViews(start, setup);
  const byStanding = quorum.voters.toSorted((a, b) =>
    compareCandidates(standing(viewOf(a)), standing(viewOf(b))),
  );
  const voteFor = (id: ServerId): Candidate => candidateFor(viewOf(id), plan, setup);
  const wins = new Map(
    quorum.voters.map((id) => [
      id,
      quorum.voters.filter((other) =>
        beats(makeVote(voteFor(id), 1), makeVote(voteFor(other), 1), rules, quorum),
      ).length,
    ]),
  );
  const voters =
    until === 'elected' ? byStanding.toSorted((a, b) => (wins.get(a) ?? 0) - (wins.get(b) ?? 0)) : byStanding;
  const order = [...voters, ...ensemble.observers];
  const signature = canonicalKey([
    order.map((id) => {
      const view = viewOf(id);
      const traits = [
        setup.down.includes(id),
        id === plan.job.leaderLost,
        isRunning(view),
        quorum.weight(id),
      ];
      const data = until !== 'elected' ? view.disk : view.lastZxid === NO_DATA;
      return [...traits, hasHistory(view.disk.log.base, setup), data];
    }),
    until !== 'elected' && setup.committed,
    ranksStanding && byStanding.map((id) => order.indexOf(id)),
    ensemble.groups &&
      minimalQuorums(quorum)
        .map((set) => set.reduce((bits, id) => bits | (1 << order.indexOf(id)), 0))
        .sort(),
    comparisons(voters.map(voteFor), voters, plan, setup),
  ]);
  return { signature, order };
}

/** Start states with one key can share a search of `recovers`: they differ only in ids and in which zxids tie. */
export function sharingKey(start: Start, plan: Plan): string {
  const setup = makeSetup(start.conditions, plan.ruleSet);
  const viewOf = bootedViews(start, setup);
  const voters = rankOrder(start).filter(
    (id) => setup.quorum.voters.includes(id) && !setup.down.includes(id),
  );
  const candidates = voters.map((id) => candidateFor(viewOf(id), plan, setup));
  return canonicalKey([labelled(start).start, comparisons(candidates, voters, plan, setup)]);
}

function bootedViews({ disks }: Start, { ids, contextOf }: Setup): (id: ServerId) => View {
  const views = ids
    .map((id, at) => downServer(id, disks[at]))
    .map((server) => boot(server, contextOf(server.view)).server.view);
  return (id) => views[ids.indexOf(id)];
}

/** The only vote for a lost leader is the one that its followers still hold. */
function candidateFor(view: View, { job }: Plan, setup: Setup): Candidate {
  const context = setup.contextOf(view);
  if (view.id !== job.leaderLost) return context.rules.initialVote(view, context.quorum);
  return resume(downServer(view.id, view.disk), { leader: view.id, lost: true, members: [] }, context).server
    .view.currentVote;
}

/** Every answer that the vote order can give in a run. An order that is not vetted may read any field. */
function comparisons(
  candidates: readonly Candidate[],
  voters: readonly ServerId[],
  plan: Plan,
  { quorum, until }: Setup,
): string {
  const { rules, opaque } = soleRuleSet(plan.ruleSet);
  const lastRound = 1 + plan.budgets.giveUps + Number(plan.job.leaderLost !== undefined);
  const rounds = opaque.size > 0 ? Array.from({ length: lastRound }, (_, at) => at + 1) : [1];
  const states = opaque.size > 0 ? (['LOOKING', 'FOLLOWING', 'LEADING'] as const) : (['LOOKING'] as const);
  const senders = opaque.size > 0 ? voters : voters.slice(0, 1);
  const incumbents = candidates.flatMap((candidate) => rounds.map((round) => makeVote(candidate, round)));
  // After a sync a decided server's vote has the new epoch, which is one above an epoch that was accepted.
  const newEpochs =
    opaque.size > 0 && until !== 'elected'
      ? plan.first.disks.map(({ acceptedEpoch }) => acceptedEpoch + 1)
      : [];
  const refreshed = [...new Set(newEpochs)].flatMap((peerEpoch) =>
    incumbents.map((vote) => ({ ...vote, peerEpoch })),
  );
  const challengers: Vote[] = [...incumbents, ...refreshed].flatMap((vote) =>
    states.flatMap((state) => senders.map((from) => notificationOf(from, { ...vote, state }))),
  );
  let answers = '';
  for (const challenger of challengers)
    for (const incumbent of incumbents) answers += beats(challenger, incumbent, rules, quorum);
  return answers;
}

/** A user's rule may fail on votes that no run compares. If a run does compare them, its search will say so. */
function beats(challenger: Vote, incumbent: Vote, rules: Rules, quorum: Quorum): 0 | 1 | 2 {
  try {
    return rules.totalOrderPredicate(challenger, incumbent, quorum) ? 1 : 0;
  } catch (error) {
    if (error instanceof InputError) return 2;
    throw error;
  }
}
