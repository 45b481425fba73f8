import { Budgets } from './budgets.js';
import { Crossing } from './crossing.js';
import { type Edge, NONE } from './edge.js';
import { Folding } from './folding.js';
import type { Machine } from './machine.js';
import type { Network } from './network/network.js';
import { Replies } from './replies.js';
import { MISSING, PairTable } from './store/pair-table.js';

/** For `size` nodes: the nodes, the history, the budgets spent, and then the inboxes. */
export type State = Int32Array;

export interface Beginning {
  readonly nodes: readonly unknown[];
  readonly history: unknown;
  /** Oldest first. */
  readonly mail: readonly { readonly to: number; readonly message: unknown }[];
}

/** Rewrites an inbox so that messages which can no longer matter make no new states. */
export type Pruner = (node: number, inbox: number, left: (budget: number) => number) => number;

export interface SpaceOptions {
  readonly size: number;
  readonly budgets: readonly number[];
  /** These three hold on the `any` network only. */
  readonly fold?: boolean;
  readonly replies?: boolean;
  readonly prune?: Pruner;
  /** See `Folding`. */
  readonly poll?: () => void;
}

/** Told of each edge, with the index of the node that takes it. */
export type EdgeListener = (edge: Edge, actor: number) => void;

/** The graph of global states, with or without reductions. */
export class Space {
  readonly size: number;
  readonly width: number;
  readonly historyAt: number;
  readonly spentAt: number;
  readonly inboxesAt: number;
  readonly budgets: Budgets;
  readonly folding: Folding | null;
  private readonly replies: Replies | null;
  private readonly prune: Pruner | null;
  private readonly network: Network;
  private readonly crossing: Crossing | undefined;
  private readonly withoutOwnMail = new PairTable();
  /** By the budgets spent. */
  private readonly pruned = new Map<number, PairTable>();

  constructor(
    readonly machine: Machine,
    options: SpaceOptions,
  ) {
    this.size = options.size;
    this.historyAt = this.size;
    this.spentAt = this.size + 1;
    this.inboxesAt = this.size + 2;
    this.width = 2 * this.size + 2;
    this.budgets = new Budgets(options.budgets);
    this.network = machine.tables.network;
    this.crossing = machine.model.barrier && new Crossing(machine.model.barrier, machine.tables, this.size);
    this.replies = options.replies ? new Replies(machine) : null;
    this.folding = options.fold
      ? new Folding(machine, options.replies ?? false, options.poll ?? (() => {}))
      : null;
    this.prune = options.prune ?? null;
  }

  begin({ nodes, history, mail }: Beginning, onReply?: EdgeListener): State {
    const { tables } = this.machine;
    const state = new Int32Array(this.width);
    state.set(nodes.map((node) => tables.node(node)));
    state[this.historyAt] = tables.histories.intern(history);
    for (const { to, message } of mail) this.send(state, [to, tables.message(message)], onReply);
    return state;
  }

  /** Does the part of `forEachEdge` that may be ended by `poll`, before anything has been reported. */
  prepare(state: State): void {
    if (!this.folding) return;
    for (let actor = 0; actor < this.size; actor++)
      this.folding.movesOf(state[actor], state[this.inboxesAt + actor]);
  }

  forEachEdge(state: State, listener: EdgeListener): void {
    const { machine } = this;
    for (let actor = 0; actor < this.size; actor++) {
      const node = state[actor];
      const inbox = state[this.inboxesAt + actor];
      if (this.folding) {
        this.offer(this.folding.movesOf(node, inbox), state, actor, listener);
      } else {
        for (const message of this.network.offers(inbox))
          this.offer(machine.edgesOf(node, message, inbox), state, actor, listener);
        this.offer(machine.edgesOf(node, NONE, inbox), state, actor, listener);
      }
      const partner = machine.tables.partners[node];
      if (partner !== undefined) this.offer(machine.jointEdges(node, state[partner]), state, actor, listener);
    }
  }

  /** Writes the state after the edge into `next`. `onReply` is told of each reply that is sent at once. */
  apply(state: State, edge: Edge, actor: number, next: State, onReply?: EdgeListener): void {
    for (let at = 0; at < this.width; at++) next[at] = state[at];
    if (edge.barrier) this.crossing?.cross(next, actor);
    const own = this.inboxesAt + actor;
    const partner =
      edge.partnerTo === edge.partnerFrom ? undefined : this.machine.tables.partners[state[actor]];
    next[actor] = edge.to;
    if (partner !== undefined) next[partner] = edge.partnerTo;
    if (edge.message !== NONE) next[own] = this.network.take(next[own], edge.message);
    if (edge.dropsOwnMail) next[own] = this.dropMailFrom(actor, next[own]);
    if (edge.cost !== NONE) next[this.spentAt] = this.budgets.spend(state[this.spentAt], edge.cost);
    if (edge.historic) next[this.historyAt] = this.machine.historyAfter(state[this.historyAt], edge);
    this.send(next, edge.sent, onReply);
    this.answerAfresh(state, next, actor, onReply);
    if (partner !== undefined) this.answerAfresh(state, next, partner, onReply);
    if (edge.barrier) this.answerAll(next, onReply);
    if (this.prune) this.pruneChanged(state, next, this.prune);
  }

  /** Lists only the independent steps of one node, if there are any. False if there are none. */
  forEachIndependentEdge(state: State, listener: EdgeListener): boolean {
    const { machine } = this;
    if (!this.budgets.areSpent(state[this.spentAt])) return false;
    for (let actor = 0; actor < this.size; actor++) {
      const partner = machine.tables.partners[state[actor]];
      const edges = partner === undefined ? [] : machine.jointEdges(state[actor], state[partner]);
      if (edges.length === 0 || !edges.every(({ step }) => step.independent)) continue;
      this.offer(edges, state, actor, listener);
      return true;
    }
    return false;
  }

  /** False for an edge that is past its budget, or waits at a barrier. */
  allows(state: State, edge: Edge, actor: number): boolean {
    if (edge.barrier && !this.crossing?.isOpen(state, actor)) return false;
    return edge.cost === NONE || this.budgets.left(state[this.spentAt], edge.cost) > 0;
  }

  private offer(edges: readonly Edge[], state: State, actor: number, listener: EdgeListener): void {
    for (const edge of edges) if (this.allows(state, edge, actor)) listener(edge, actor);
  }

  private send(state: State, sent: readonly number[], onReply?: EdgeListener): void {
    for (let at = 0; at < sent.length; at += 2) {
      const to = sent[at];
      const inbox = this.network.add(state[this.inboxesAt + to], sent[at + 1]);
      if (inbox === state[this.inboxesAt + to]) continue;
      state[this.inboxesAt + to] = inbox;
      if (this.replies) this.answer(state, to, this.replies.toMessage(state[to], sent[at + 1]), onReply);
    }
  }

  /** A node that has changed may have something new to say to its old messages. */
  private answerAfresh(state: State, next: State, index: number, onReply?: EdgeListener): void {
    const { replies } = this;
    if (!replies || replies.speakerOf(next[index]) === replies.speakerOf(state[index])) return;
    this.answer(next, index, replies.toInbox(next[index], next[this.inboxesAt + index]), onReply);
  }

  /** The answers to the mail that a barrier has kept may have been lost at it. */
  private answerAll(state: State, onReply?: EdgeListener): void {
    for (let index = 0; this.replies && index < this.size; index++)
      this.answer(state, index, this.replies.toInbox(state[index], state[this.inboxesAt + index]), onReply);
  }

  private answer(state: State, actor: number, replies: readonly Edge[], onReply?: EdgeListener): void {
    for (const reply of replies) {
      onReply?.(reply, actor);
      this.send(state, reply.sent, onReply);
    }
  }

  private dropMailFrom(sender: number, inbox: number): number {
    const known = this.withoutOwnMail.get(inbox, sender);
    if (known !== MISSING) return known;
    const { senders } = this.machine.tables;
    return this.withoutOwnMail.set(
      inbox,
      sender,
      this.network.filter(inbox, (message) => senders[message] !== sender),
    );
  }

  private pruneChanged(state: State, next: State, prune: Pruner): void {
    const spent = next[this.spentAt];
    const pruned = this.pruned.get(spent) ?? new PairTable();
    if (!this.pruned.has(spent)) this.pruned.set(spent, pruned);
    for (let index = 0, at = this.inboxesAt; index < this.size; index++, at++) {
      const node = next[index];
      if (spent === state[this.spentAt] && node === state[index] && next[at] === state[at]) continue;
      const known = pruned.get(node, next[at]);
      next[at] =
        known === MISSING
          ? pruned.set(
              node,
              next[at],
              prune(node, next[at], (budget) => this.budgets.left(spent, budget)),
            )
          : known;
    }
  }
}
