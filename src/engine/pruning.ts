import type { Budgets } from './budgets.js';
import { firstIn, MessageFilter, type MessageSet } from './network/message-set.js';
import { PairMemo, remembered } from './store/memo.js';
import { MISSING } from './store/pair-table.js';

export const LIVE = -1;
export const DEAD = -2;

/** Gives LIVE, DEAD or a rank from 0. Any one of a sender's ranked messages will do, and the lowest is kept. */
export type Liveness = (message: number) => number;

/** Which of a node's messages can no longer matter, if any. Nodes that get one function share its answers. */
export type Pruner = (node: number, left: (budget: number) => number) => Liveness | undefined;

/** For a node and the budgets spent, the filter that takes out of its inbox what can no longer matter. */
export type Pruning = PairMemo<InboxFilter | undefined>;

/** `senders` has the sender of each message. */
export function pruningOf(pruner: Pruner, budgets: Budgets, senders: readonly number[]): Pruning {
  const filters = new Map<Liveness, InboxFilter>();
  return new PairMemo((node, spent) => {
    const liveness = pruner(node, (budget) => budgets.left(spent, budget));
    return liveness && remembered(filters, liveness, () => new InboxFilter(liveness, senders));
  });
}

class InboxFilter {
  private readonly live: MessageFilter;
  private readonly ranked: MessageFilter;
  private readonly ranks: number[] = [];
  /** For each sender, its ranked message with the lowest rank so far. It is used only inside `apply`. */
  private readonly lowest: number[] = [];

  constructor(
    liveness: Liveness,
    private readonly senders: readonly number[],
  ) {
    this.live = new MessageFilter((message) => liveness(message) === LIVE);
    this.ranked = new MessageFilter((message) => {
      while (this.ranks.length <= message) this.ranks.push(DEAD);
      while (this.lowest.length <= senders[message]) this.lowest.push(MISSING);
      this.ranks[message] = liveness(message);
      return this.ranks[message] >= 0;
    });
  }

  apply(set: MessageSet): void {
    const { ranks, lowest, senders } = this;
    for (let position = 0; position < set.end; position++) {
      const word = set.wordAt(position);
      if (word === 0) continue;
      for (let bits = this.ranked.keptOf(position, word); bits !== 0; bits &= bits - 1) {
        const message = firstIn(position, bits);
        const rival = lowest[senders[message]];
        if (rival === MISSING || ranks[message] < ranks[rival]) lowest[senders[message]] = message;
      }
      set.setWord(position, this.live.keptOf(position, word));
    }
    for (let sender = 0; sender < lowest.length; sender++) {
      if (lowest[sender] !== MISSING) set.add(lowest[sender]);
      lowest[sender] = MISSING;
    }
  }
}
