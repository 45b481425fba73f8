import { Budgets } from './budgets.js';
import { type Edge, NONE } from './edge.js';
import { Folding } from './folding.js';
import { InboxWriter } from './inbox-writer.js';
import type { Machine } from './machine.js';
import type { AnyNetwork } from './network/any-network.js';
import type { Network } from './network/network.js';
import { NumberedBarrier } from './numbered-barrier.js';
import { type Pruner, pruningOf } from './pruning.js';
import { Replies } from './replies.js';
import { PairMemo } from './store/memo.js';

const NO_EDGES: readonly Edge[] = [];

/** For `size` nodes: the nodes, the history, the budgets spent, and then the inboxes. */
export type State = Int32Array;

export interface Beginning {
  readonly nodes: readonly unknown[];
  readonly history: unknown;
  /** Oldest first. */
  readonly mail: readonly { readonly to: number; readonly message: unknown }[];
}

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
  private readonly inboxWriter: InboxWriter | null;
  private readonly network: Network;
  private readonly barrier: NumberedBarrier | undefined;
  private readonly withoutMailFrom = new PairMemo((sender, inbox) =>
    this.network.selector((message) => this.machine.tables.senders[message] !== sender)(inbox),
  );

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
    this.barrier =
      machine.model.barrier && new NumberedBarrier(machine.model.barrier, machine.tables, this.size);
    this.folding = options.fold
      ? new Folding(machine, options.replies ?? false, options.poll ?? (() => {}))
      : null;
    const replies = options.replies ? new Replies(machine) : null;
    const pruning = options.prune ? pruningOf(options.prune, this.budgets, machine.tables.senders) : null;
    this.inboxWriter =
      replies || pruning ? new InboxWriter(this.network as AnyNetwork, this.size, replies, pruning) : null;
  }

  begin({ nodes, history, mail }: Beginning, onReply?: EdgeListener): State {
    const { tables } = this.machine;
    const state = new Int32Array(this.width);
    state.set(nodes.map((node) => tables.node(node)));
    state[this.historyAt] = tables.histories.intern(history);
    const sent = mail.flatMap(({ to, message }) => [to, tables.message(message)]);
    if (this.inboxWriter) this.inboxWriter.begin(state, sent, onReply);
    else this.send(state, sent);
    return state;
  }

  /** Does the part of `forEachEdge` that may be ended by `poll`, before anything has been reported. */
  prepare(state: State): void {
    if (!this.folding) return;
    for (let actor = 0; actor < this.size; actor++)
      this.folding.movesOf(state[actor], state[this.inboxesAt + actor]);
  }

  forEachEdge(state: State, listener: EdgeListener): void {
    for (let actor = 0; actor < this.size; actor++) this.forEachEdgeOf(actor, state, listener);
  }

  forEachEdgeOf(actor: number, state: State, listener: EdgeListener): void {
    const { machine } = this;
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

  /** Writes the state after the edge into `next`. `onReply` is told of each reply that is sent at once. */
  apply(state: State, edge: Edge, actor: number, next: State, onReply?: EdgeListener): void {
    for (let at = 0; at < this.width; at++) next[at] = state[at];
    if (edge.barrier) this.barrier?.apply(next, actor);
    if (edge.announcement !== NONE) this.announce(next, edge.announcement, actor);
    const own = this.inboxesAt + actor;
    const partner =
      edge.partnerTo === edge.partnerFrom ? undefined : this.machine.tables.partners[state[actor]];
    next[actor] = edge.to;
    if (partner !== undefined) next[partner] = edge.partnerTo;
    if (edge.message !== NONE) next[own] = this.network.take(next[own], edge.message);
    if (edge.dropsOwnMail) next[own] = this.withoutMailFrom.get(actor, next[own]);
    if (edge.cost !== NONE) next[this.spentAt] = this.budgets.spend(state[this.spentAt], edge.cost);
    if (edge.historic) next[this.historyAt] = this.machine.historyAfter(state[this.historyAt], edge);
    if (this.inboxWriter) this.inboxWriter.deliver(state, edge, next, onReply);
    else this.send(next, edge.sent);
  }

  /** Lists only the independent steps of one node, if there are any. False if there are none. */
  forEachIndependentEdge(state: State, listener: EdgeListener): boolean {
    const { machine } = this;
    if (!this.budgets.areSpent(state[this.spentAt])) return false;
    let isAnyAwaited = false;
    for (let actor = 0; actor < this.size; actor++) isAnyAwaited ||= machine.tables.awaited[state[actor]];
    const isIndependent = isAnyAwaited ? isAlwaysIndependent : isIndependentNow;
    for (let actor = 0; actor < this.size; actor++) {
      const edges = this.unpromptedEdges(state, actor);
      if (edges.length === 0 || !edges.every(isIndependent)) continue;
      this.offer(edges, state, actor, listener);
      return true;
    }
    return false;
  }

  /** Lists all the steps of one node that has an eager step, and no others. False if no node has one. */
  forEachEdgeOfEager(state: State, listener: EdgeListener): boolean {
    const { machine } = this;
    for (let actor = 0; actor < this.size; actor++) {
      const partner = machine.tables.partners[state[actor]];
      if (partner === undefined || !machine.jointEdges(state[actor], state[partner]).some(isEager)) continue;
      this.forEachEdgeOf(actor, state, listener);
      return true;
    }
    return false;
  }

  /** False for an edge that is past its budget, waits at a barrier, or fails its guard. */
  allows(state: State, edge: Edge, actor: number): boolean {
    if (edge.isConditional && !this.meetsConditions(state, edge, actor)) return false;
    return edge.cost === NONE || this.budgets.left(state[this.spentAt], edge.cost) > 0;
  }

  /** A node's joint steps, or if it has no partner and no message can change it, its own. */
  private unpromptedEdges(state: State, actor: number): readonly Edge[] {
    const { machine } = this;
    const node = state[actor];
    const partner = machine.tables.partners[node];
    if (partner !== undefined) return machine.jointEdges(node, state[partner]);
    if (machine.tables.representatives[node] === undefined) return NO_EDGES;
    return machine.edgesOf(node, NONE, state[this.inboxesAt + actor]);
  }

  private meetsConditions(state: State, { barrier, step }: Edge, actor: number): boolean {
    if (barrier && !this.barrier?.isOpen(state, actor)) return false;
    const { values } = this.machine.tables.nodes;
    return step.guard?.(Array.from(state.subarray(0, this.size), (node) => values[node])) ?? true;
  }

  private offer(edges: readonly Edge[], state: State, actor: number, listener: EdgeListener): void {
    for (const edge of edges) if (this.allows(state, edge, actor)) listener(edge, actor);
  }

  private announce(state: State, announcement: number, actor: number): void {
    for (let other = 0; other < this.size; other++)
      if (other !== actor) state[other] = this.machine.nodeAfter(state[other], announcement);
  }

  private send(state: State, sent: readonly number[]): void {
    for (let at = 0; at < sent.length; at += 2) {
      const inbox = this.inboxesAt + sent[at];
      state[inbox] = this.network.add(state[inbox], sent[at + 1]);
    }
  }
}

function isEager({ step }: Edge): boolean {
  return step.eager === true;
}

function isAlwaysIndependent({ step }: Edge): boolean {
  return step.independent === true;
}

function isIndependentNow({ step }: Edge): boolean {
  return Boolean(step.independent);
}
