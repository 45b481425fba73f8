import type { Edge } from './edge.js';
import type { AnyNetwork } from './network/any-network.js';
import { firstIn, MessageSet } from './network/message-set.js';
import type { Pruning } from './pruning.js';
import type { Replies } from './replies.js';
import type { EdgeListener, State } from './space.js';

/**
 * Adds a step's messages to the inboxes of an `any` network, with the replies that they draw, and prunes the
 * inboxes. It works on mutable sets and numbers them only at the end, since the sets on the way would
 * otherwise be most of those stored. `State` in space.ts has the layout of a state.
 */
export class InboxWriter {
  private readonly sets: MessageSet[];
  /** Bit sets of inboxes: those that have been read into `sets`, and those that may differ from the state's. */
  private opened = 0;
  private changed = 0;

  constructor(
    private readonly network: AnyNetwork,
    private readonly size: number,
    private readonly replies: Replies | null,
    private readonly pruning: Pruning | null,
  ) {
    this.sets = Array.from({ length: size }, () => new MessageSet());
  }

  /** Sends the mail of a first state, which is not pruned. */
  begin(state: State, sent: readonly number[], onReply?: EdgeListener): void {
    this.opened = this.changed = 0;
    this.send(state, sent, onReply);
    this.close(state);
  }

  /** Sends the edge's messages in `next`, which must already have every other effect of the edge. */
  deliver(state: State, edge: Edge, next: State, onReply?: EdgeListener): void {
    const { replies, pruning, size } = this;
    this.opened = this.changed = 0;
    this.send(next, edge.sent, onReply);
    for (let index = 0; replies && index < size; index++) {
      // A changed node may answer its old messages differently, and a barrier may have lost the answers.
      const isAlike =
        next[index] === state[index] ||
        replies.representativeOf(next[index]) === replies.representativeOf(state[index]);
      if (edge.barrier || !isAlike) this.answerAll(next, index, replies, onReply);
    }
    const spent = next[size + 1];
    for (let index = 0; pruning && index < size; index++) {
      const hasNews = (this.changed & (1 << index)) !== 0;
      if (!hasNews && next[index] === state[index] && spent === state[size + 1]) continue;
      const filter = pruning.get(next[index], spent);
      if (!filter) continue;
      filter.apply(this.open(next, index));
      this.changed |= 1 << index;
    }
    this.close(next);
  }

  private send(state: State, sent: readonly number[], onReply?: EdgeListener): void {
    for (let at = 0; at < sent.length; at += 2) {
      const to = sent[at];
      if (!this.open(state, to).add(sent[at + 1])) continue;
      this.changed |= 1 << to;
      if (this.replies) this.answer(state, to, this.replies.toMessage(state[to], sent[at + 1]), onReply);
    }
  }

  private answerAll(state: State, actor: number, replies: Replies, onReply?: EdgeListener): void {
    const set = this.open(state, actor);
    const filter = replies.answeredBy(state[actor]);
    for (let position = 0; position < set.end; position++) {
      for (let bits = filter.keptOf(position, set.wordAt(position)); bits !== 0; bits &= bits - 1)
        this.answer(state, actor, replies.toMessage(state[actor], firstIn(position, bits)), onReply);
    }
  }

  private answer(state: State, actor: number, replies: readonly Edge[], onReply?: EdgeListener): void {
    for (let at = 0; at < replies.length; at++) {
      onReply?.(replies[at], actor);
      this.send(state, replies[at].sent, onReply);
    }
  }

  private open(state: State, index: number): MessageSet {
    if ((this.opened & (1 << index)) === 0) this.network.read(state[this.size + 2 + index], this.sets[index]);
    this.opened |= 1 << index;
    return this.sets[index];
  }

  private close(state: State): void {
    for (let index = 0, at = this.size + 2; index < this.size; index++, at++)
      if (this.changed & (1 << index)) state[at] = this.network.numberOf(this.sets[index], state[at]);
  }
}
