import type { Setup } from '../../../spec/cluster/setup.js';
import { ruleSetsOf } from '../../../spec/releases/mix.js';
import type { Rules } from '../../../spec/releases/rule-set.js';
import type { Quorum } from '../../../spec/server/quorum.js';
import { makeVote, type Notification } from '../../../spec/server/vote.js';
import { InputError } from '../../text/input-error.js';

/**
 * Whether, among these messages, adopting a vote always leaves fewer that beat the proposal. Every proposal
 * is broadcast, so the messages of a search hold all of them. In a mix each order is tested on every reading.
 */
export function isOrderStrict(messages: readonly Notification[], { ruleSet, quorum, wire }: Setup): boolean {
  const looking = messages
    .filter(({ state }) => state === 'LOOKING')
    .flatMap((message) => wire?.everyReadingOf(message) ?? message);
  return ruleSetsOf(ruleSet).every(({ rules }) => isStrictUnder(rules, looking, quorum));
}

function isStrictUnder(rules: Rules, looking: readonly Notification[], quorum: Quorum): boolean {
  const beating = (proposal: Notification): Set<Notification> => {
    const { round } = proposal;
    const vote = makeVote(proposal, round);
    return new Set(
      looking.filter((other) => other.round === round && rules.totalOrderPredicate(other, vote, quorum)),
    );
  };
  try {
    const beaters = new Map(looking.map((proposal) => [proposal, beating(proposal)]));
    return [...beaters].every(
      ([proposal, before]) =>
        !before.has(proposal) &&
        [...before].every((adopted) => [...(beaters.get(adopted) ?? [])].every((other) => before.has(other))),
    );
  } catch (error) {
    // The rule may fail on votes that no run compares.
    if (error instanceof InputError) return false;
    throw error;
  }
}
