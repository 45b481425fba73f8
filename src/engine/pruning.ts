import type { Budgets } from './budgets.js';
import { firstIn, type MessageSet, Sieve } from './network/message-set.js';
import { MISSING, PairTable } from './store/pair-table.js';

export const LIVE = -1;
export const DEAD = -2;

/** LIVE, DEAD, or a rank from 0. Of one sender's ranked messages any one will do, and the lowest is kept. */
export type Fates = (message: number) => number;

/** Which of a node's messages can no longer matter, if any. Nodes that get one function share its answers. */
export type Pruner = (node: number, left: (budget: number) => number) => Fates | undefined;

/** Rewrites inboxes so that messages which can no longer matter make no new states. */
export class Pruning {
  private readonly culls: (Cull | null)[] = [null];
  private readonly byFates = new Map<Fates | undefined, number>([[undefined, 0]]);
  private readonly byNode = new PairTable();

  /** `senders` is by message. */
  constructor(
    private readonly pruner: Pruner,
    private readonly budgets: Budgets,
    private readonly senders: readonly number[],
  ) {}

  cullOf(node: number, spent: number): Cull | null {
    const known = this.byNode.get(node, spent);
    return this.culls[known === MISSING ? this.byNode.set(node, spent, this.numberOf(node, spent)) : known];
  }

  private numberOf(node: number, spent: number): number {
    const fates = this.pruner(node, (budget) => this.budgets.left(spent, budget));
    if (fates && !this.byFates.has(fates))
      this.byFates.set(fates, this.culls.push(new Cull(fates, this.senders)) - 1);
    return this.byFates.get(fates) as number;
  }
}

class Cull {
  private readonly live: Sieve;
  private readonly ranked: Sieve;
  private readonly ranks: number[] = [];
  /** By sender, while a set is gone through. */
  private readonly lowest: number[] = [];

  constructor(
    fates: Fates,
    private readonly senders: readonly number[],
  ) {
    this.live = new Sieve((message) => fates(message) === LIVE);
    this.ranked = new Sieve((message) => {
      while (this.ranks.length <= message) this.ranks.push(DEAD);
      while (this.lowest.length <= senders[message]) this.lowest.push(MISSING);
      this.ranks[message] = fates(message);
      return this.ranks[message] >= 0;
    });
  }

  apply(set: MessageSet): void {
    const { ranks, lowest, senders } = this;
    for (let position = 0; position < set.end; position++) {
      const word = set.wordAt(position);
      if (word === 0) continue;
      for (let bits = this.ranked.sift(position, word); bits !== 0; bits &= bits - 1) {
        const message = firstIn(position, bits);
        const rival = lowest[senders[message]];
        if (rival === MISSING || ranks[message] < ranks[rival]) lowest[senders[message]] = message;
      }
      set.setWord(position, this.live.sift(position, word));
    }
    for (let sender = 0; sender < lowest.length; sender++) {
      if (lowest[sender] !== MISSING) set.add(lowest[sender]);
      lowest[sender] = MISSING;
    }
  }
}
