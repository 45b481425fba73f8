import { type Action, losesOwnMessages } from '../../../spec/cluster/action.js';
import { type Cluster, perform, sameEnvelope, serverOf } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { actionOf } from '../../../spec/cluster/tcp-moves.js';
import { Walk } from '../../../spec/cluster/walk.js';
import type { Strike } from '../../../spec/connections/faults.js';
import { haveDelivered } from '../../../spec/connections/manager.js';
import { type Host, hostOf, type Link, linkOf } from '../../../spec/connections/state.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { isDecided, proposalVote, type Server } from '../../../spec/server/server.js';
import { type Notification, notificationOf } from '../../../spec/server/vote.js';

export interface RunOptions {
  /** If true, a lower id's dial is left under way when the higher id's own dial has got through. */
  readonly leavesDials?: boolean;
  /** If true, a vote that the path delivers twice is resent while it is still its sender's proposal. */
  readonly resendsEarly?: boolean;
}

/**
 * Concretises a path of the cover: it looks for real steps on `tcp` that do the same. This is a heuristic,
 * and the run may end elsewhere. Every step that it takes is real, so the caller need only check where the
 * run ends. A message stays in its send queue until the path delivers it, so one that the path never delivers
 * is lost.
 */
export class ConcreteRun extends Walk {
  /** The steps of the cover that are still to come. */
  private ahead: readonly Action[] = [];

  constructor(
    cluster: Cluster,
    setup: Setup,
    private readonly options: RunOptions = {},
  ) {
    super(cluster, setup);
  }

  /** Concretises `actions`, and keeps from being lost the messages that the `later` actions deliver. */
  follow(actions: readonly Action[], later: readonly Action[] = []): this {
    for (const [at, action] of actions.entries()) {
      this.ahead = [...actions.slice(at), ...later];
      if (this.options.resendsEarly) for (const { view } of this.cluster.servers) this.resendEarly(view.id);
      this.ahead = this.ahead.slice(1);
      this.concretise(action);
    }
    return this;
  }

  /** First transmits any needed message that the step would push out of a queue. False if it is not enabled. */
  override take(action: Action): boolean {
    const transition = perform(this.cluster, action, this.setup);
    if (!transition) return false;
    const { sent, event } = transition.step;
    const endangered = this.host(action.server).links.filter(
      ({ to }) => losesOwnMessages(event) || sent.some((envelope) => envelope.to === to),
    );
    const before = this.cluster;
    for (const { from, to, queue } of endangered)
      if (queue?.some((message) => this.timesWanted(to, message) > 0)) this.flush(from, to);
    if (this.cluster !== before) return this.take(action);
    this.record(transition);
    return true;
  }

  /** Ends every finalize wait, since a message that came with a needed one may have begun an extra wait. */
  endWaits(): this {
    for (const { view, ballots } of this.cluster.servers)
      if (ballots.wait === 'finalizing') this.concretise({ action: 'finalize', server: view.id });
    return this;
  }

  connectAll(): void {
    const { ids } = this.setup;
    for (const [at, low] of ids.entries()) for (const high of ids.slice(at + 1)) this.connect(low, high);
  }

  /** Has each server that has decided answer the others, which pushes its old votes out of its queues. */
  drawAnswers(): boolean {
    const before = this.cluster;
    const views = before.servers.map(({ view }) => view);
    for (const { id: server } of views.filter(isDecided)) {
      for (const { id: asker } of views.filter(({ state }) => state === 'LOOKING')) this.ask(asker, server);
    }
    return this.cluster !== before;
  }

  /** A connection has to be open before it can break or die. */
  strike(struck: Strike): void {
    const { fault, server, peer = server } = struck;
    if (fault === 'break' || fault === 'dead') this.connect(server, peer);
    this.take(actionOf(struck));
  }

  /** Completes the dials between two running servers. */
  private connect(a: ServerId, b: ServerId): void {
    if (a === b || [a, b].some((id) => serverOf(this.cluster, id)?.view.state === 'DOWN')) return;
    const [low, high] = a < b ? [a, b] : [b, a];
    const dial = (server: ServerId, peer: ServerId): boolean =>
      this.take({ action: 'connect', server, peer });
    if (this.options.leavesDials && (this.link(a, b).socket === 'open' || dial(high, low))) return;
    dial(low, high);
    dial(high, low);
  }

  private resendEarly(id: ServerId): void {
    const { view, ballots } = serverOf(this.cluster, id) as Server;
    if (view.state !== 'LOOKING' || ballots.wait !== 'none' || this.host(id).recvqueue.length > 0) return;
    const vote = notificationOf(id, proposalVote(view));
    const isShort = ({ to, queue, wire }: Link): boolean => {
      const isIt = (message: Notification): boolean => sameEnvelope({ to, message }, { to, message: vote });
      const copies = [...(queue ?? []), ...wire, ...this.host(to).recvqueue].filter(isIt).length;
      return copies > 0 && copies < this.timesWanted(to, vote);
    };
    const short = this.host(id).links.filter(isShort);
    for (const { to } of short) this.flush(id, to);
    if (short.length > 0) this.resend(id);
  }

  private concretise(action: Action): void {
    const { server, message } = action;
    if (action.action === 'timeout') this.resend(server);
    else if (!message) {
      if (action.action === 'finalize') this.pollAll(server);
      this.take(action);
    } else if (action.action === 'poll') this.putBack(server, message);
    else {
      const arrived = this.bring(server, message);
      if (action.action === 'deliver' && arrived) this.pollUpTo(server, arrived);
    }
  }

  /** Has `to` receive the message, or failing that whatever its sender says next. Null if nothing arrives. */
  private bring(to: ServerId, message: Notification): Notification | null {
    const { from } = message;
    const isIt = (other: Notification): boolean => sameEnvelope({ to, message }, { to, message: other });
    const isOnWire = (): boolean => this.link(from, to).wire.some(isIt);
    const queued = this.host(to).recvqueue.find(isIt);
    if (queued) return queued;
    if (!isOnWire()) this.flush(from, to);
    if (!isOnWire()) this.prompt(from, to);
    const { wire } = this.link(from, to);
    const due = isOnWire() ? wire.slice(0, wire.findIndex(isIt) + 1) : wire;
    for (const next of due) this.take({ action: 'receive', server: to, message: next });
    return due.at(-1) ?? null;
  }

  /** Has a server speak again: it resends if it is LOOKING, and otherwise it is asked. */
  private prompt(from: ServerId, to: ServerId): void {
    if (!this.resend(from) && from !== to) this.ask(to, from);
    this.flush(from, to);
  }

  private ask(asker: ServerId, server: ServerId): void {
    this.flush(asker, server);
    if (this.link(asker, server).wire.length === 0 && this.resend(asker)) this.flush(asker, server);
    for (const message of this.link(asker, server).wire) this.take({ action: 'receive', server, message });
  }

  private resend(server: ServerId): boolean {
    if (serverOf(this.cluster, server)?.view.state !== 'LOOKING') return false;
    this.pollAll(server);
    for (const { to } of this.host(server).links)
      if (!haveDelivered(this.cluster.connections ?? [], server)) this.flush(server, to);
    return this.take({ action: 'timeout', server });
  }

  /** Ends a finalize wait with a message, which goes back to the tail of `recvqueue`, behind the next one. */
  private putBack(server: ServerId, message: Notification): void {
    const arrived = this.bring(server, message);
    const next = this.ahead.find((action) => action.server === server)?.message;
    if (next) this.bring(server, next);
    while (arrived && this.host(server).recvqueue.indexOf(arrived) > 0) this.poll(server);
    this.poll(server);
  }

  private flush(from: ServerId, to: ServerId): void {
    this.connect(from, to);
    for (const message of this.link(from, to).queue ?? [])
      this.take({ action: 'transmit', server: from, peer: to, message });
  }

  private pollUpTo(server: ServerId, message: Notification): void {
    while (this.host(server).recvqueue.includes(message)) this.poll(server);
  }

  private pollAll(server: ServerId): void {
    while (this.host(server).recvqueue.length > 0) this.poll(server);
  }

  private poll(server: ServerId): void {
    this.take({ action: 'poll', server, message: this.host(server).recvqueue[0] });
  }

  private timesWanted(to: ServerId, message: Notification): number {
    return this.ahead.filter(
      (action) =>
        action.message && sameEnvelope({ to: action.server, message: action.message }, { to, message }),
    ).length;
  }

  private host(id: ServerId): Host {
    return hostOf(this.cluster.connections ?? [], id);
  }

  private link(from: ServerId, to: ServerId): Link {
    return linkOf(this.cluster.connections ?? [], from, to);
  }
}
