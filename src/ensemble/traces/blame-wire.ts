import { type Cluster, serverOf } from '../../../spec/cluster/cluster.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { linkOf } from '../../../spec/connections/state.js';
import { isMix } from '../../../spec/releases/mix.js';
import { ruleSetOf } from '../../../spec/releases/wire-of.js';
import { includesQuorum } from '../../../spec/server/quorum.js';
import { isRunning, type View } from '../../../spec/server/server.js';
import { partyOf, type Wire } from '../../../spec/wire/wire.js';
import { listOf } from '../../text/wording.js';
import { zxidText } from '../wording/values.js';
import { formatText } from '../wording/wire-text.js';

/** A clause for each way in which the servers that a calm run leaves `out` fail to understand another. */
export function blameWire(cluster: Cluster, out: readonly View[], setup: Setup): string[] {
  const { wire } = setup;
  const unread = wire ? new Blame(cluster, out, setup, wire).clauses() : [];
  return unread.length > 0 || !isMix(setup.ruleSet)
    ? unread
    : out.flatMap((view) => blameVotes(view, cluster, setup));
}

class Blame {
  private readonly all: readonly View[];

  constructor(
    private readonly cluster: Cluster,
    private readonly out: readonly View[],
    private readonly setup: Setup,
    private readonly wire: Wire,
  ) {
    this.all = cluster.servers.map(({ view }) => view);
  }

  clauses(): string[] {
    const running = this.all.filter(isRunning);
    return running.flatMap((reader) => {
      if (reader.deaf) return this.out.length > 0 ? this.deafness(reader) : [];
      const peers = running.filter((peer) => this.out.includes(peer) || this.out.includes(reader));
      return [...this.openings(reader, peers), ...this.drops(reader, peers)];
    });
  }

  private deafness(reader: View): string {
    const fatal = this.all.filter((sender) => this.wire.sample(partyOf(reader), partyOf(sender)) === 'fatal');
    const cause = fatal.length > 0 ? this.notificationsOf(fatal) : 'an earlier release';
    return `${this.named([reader])} cannot parse ${cause}, so its receiver thread has died, and it hears nobody until it is restarted`;
  }

  private openings(listener: View, peers: readonly View[]): string[] {
    const callers = peers.filter(
      (peer) =>
        peer !== listener &&
        !this.wire.opening(partyOf(peer), partyOf(listener)) &&
        this.isApart(peer, listener),
    );
    const higher = callers.filter(({ id }) => id > listener.id);
    const lower = callers.filter(({ id }) => id < listener.id);
    const cannotRead = (views: readonly View[]): string =>
      `${this.named([listener])} cannot read the opening message of ${this.named(views)}`;
    return [
      higher.length > 0 && `${cannotRead(higher)}, and only a connection that the higher id opens is kept`,
      lower.length > 0 && `${cannotRead(lower)}, and itself dials only voters, and only while it is LOOKING`,
    ].filter((clause) => clause !== false);
  }

  private drops(reader: View, peers: readonly View[]): string[] {
    const senders = peers.filter(
      (peer) =>
        this.wire.sample(partyOf(reader), partyOf(peer)) === 'dropped' &&
        this.contactOf(reader, peer) !== 'cut-off',
    );
    return senders.length > 0 ? [`${this.named([reader])} drops ${this.notificationsOf(senders)}`] : [];
  }

  private isApart(a: View, b: View): boolean {
    const { connections } = this.cluster;
    if (connections) return linkOf(connections, a.id, b.id).socket !== 'open';
    const [low, high] = a.id < b.id ? [a, b] : [b, a];
    if (this.contactOf(a, b) === 'cut-off') return true;
    const waits = this.wire.waitsForCall(partyOf(low), partyOf(high)) && !low.calledBy?.includes(high.id);
    return waits && high.state !== 'LOOKING';
  }

  private contactOf(a: View, b: View): ReturnType<Wire['contact']> {
    return this.wire.contact(partyOf(a), partyOf(b));
  }

  private notificationsOf(senders: readonly View[]): string {
    return `the ${formatText(this.wire.formatOf(partyOf(senders[0])))} notifications of ${this.named(senders)}`;
  }

  private named(views: readonly View[]): string {
    const { ruleSet, ids } = this.setup;
    return listOf(views.map((view) => `${view.id} (${ruleSetOf(partyOf(view), ruleSet, ids).name})`));
  }
}

/** Releases differ in what a decided server says of its vote, and a joiner may need those answers to agree. */
function blameVotes({ id }: View, cluster: Cluster, { quorum }: Setup): string[] {
  const settled = [...(serverOf(cluster, id)?.ballots.outOfElection ?? [])];
  const leader = settled.find(([, { state }]) => state === 'LEADING')?.[0];
  const behind = settled.filter(([, vote]) => vote.leader === leader);
  if (
    !includesQuorum(
      quorum,
      behind.map(([from]) => from),
    )
  )
    return [];
  const fields = {
    peerEpoch: behind.map(([, { peerEpoch }]) => String(peerEpoch)),
    round: behind.map(([, { round }]) => String(round)),
    zxid: behind.map(([, { zxid }]) => zxidText(zxid)),
  };
  return Object.entries(fields)
    .filter(([, values]) => new Set(values).size > 1)
    .map(([field, values]) => {
      const told = behind.map(([from], at) => `${values[at]} from ${from}`);
      return `the votes for ${leader} that ${id} has differ in ${field} (${told.join(', ')})`;
    });
}
