import type { Setup } from '../../../spec/cluster/setup.js';
import { ruleSetsOf } from '../../../spec/releases/mix.js';
import { canonicalKey } from '../../../spec/server/canonical-key.js';
import { makeVote, type Notification, type Vote } from '../../../spec/server/vote.js';
import { remembered } from '../../engine/store/memo.js';
import { InputError } from '../../text/input-error.js';

/**
 * Tests whether adopting a vote always leaves fewer that beat the proposal. Every proposal is broadcast, so the
 * messages of a search hold all of them. In a mix each order is tested on every reading.
 */
export class StrictOrderTest {
  private readonly seen = new Set<string>();
  /** Votes are compared only within a round. Each has one order for each rule set. */
  private readonly rounds = new Map<number, RoundOrder[]>();
  private hasFailed = false;

  constructor(private readonly setup: Setup) {}

  /** Whether the order is strict among these messages, together with those of every earlier call. */
  passes(messages: readonly Notification[]): boolean {
    try {
      this.hasFailed ||= ![...this.add(messages)].every((order) => order.isStrict());
    } catch (error) {
      // The rule may fail on votes that no run compares.
      if (!(error instanceof InputError)) throw error;
      this.hasFailed = true;
    }
    return !this.hasFailed;
  }

  /** Returns the orders that have a new message. */
  private add(messages: readonly Notification[]): Set<RoundOrder> {
    const { ruleSet, quorum, wire } = this.setup;
    const newOrders = (): RoundOrder[] =>
      ruleSetsOf(ruleSet).map(
        ({ rules }) => new RoundOrder((message, vote) => rules.totalOrderPredicate(message, vote, quorum)),
      );
    const readings = messages
      .filter(({ state }) => state === 'LOOKING')
      .flatMap((message) => wire?.everyReadingOf(message) ?? message);
    const changed = new Set<RoundOrder>();
    for (const message of readings) {
      const key = canonicalKey(message);
      if (this.seen.has(key)) continue;
      this.seen.add(key);
      for (const order of remembered(this.rounds, message.round, newOrders)) {
        order.add(message);
        changed.add(order);
      }
    }
    return changed;
  }
}

interface Proposal {
  readonly vote: Vote;
  readonly beatenBy: Set<Notification>;
}

/** Which messages of one round beat which proposals. */
class RoundOrder {
  /** The messages of several senders carry one proposal. */
  private readonly proposals = new Map<string, Proposal>();
  private readonly proposalIn = new Map<Notification, Proposal>();

  constructor(private readonly beats: (message: Notification, vote: Vote) => boolean) {}

  add(message: Notification): void {
    const vote = makeVote(message, message.round);
    const own = remembered(this.proposals, canonicalKey(vote), () => ({
      vote,
      beatenBy: new Set([...this.proposalIn.keys()].filter((earlier) => this.beats(earlier, vote))),
    }));
    this.proposalIn.set(message, own);
    for (const proposal of this.proposals.values())
      if (this.beats(message, proposal.vote)) proposal.beatenBy.add(message);
  }

  isStrict(): boolean {
    return [...this.proposals.values()].every((before) => {
      const adopted = new Set([...before.beatenBy].flatMap((message) => this.proposalIn.get(message) ?? []));
      return (
        !adopted.has(before) &&
        [...adopted].every((after) => [...after.beatenBy].every((other) => before.beatenBy.has(other)))
      );
    });
  }
}
