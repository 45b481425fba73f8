import { type ActionName, type Event, isAllowed, type Move } from '../../../spec/cluster/action.js';
import { branchesOf } from '../../../spec/cluster/branches.js';
import { nextTurn, type Reach, sendsChatter } from '../../../spec/cluster/calm.js';
import {
  type Cluster,
  movesBesidesDeliveries,
  sameLink,
  serverOf,
  type Transition,
  takeMove,
} from '../../../spec/cluster/cluster.js';
import { deliveryMove, handshakeMoves, ownMoves } from '../../../spec/cluster/moves.js';
import { withOracleMoves } from '../../../spec/cluster/oracle-moves.js';
import { withLinkEnded } from '../../../spec/cluster/replication.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { trafficMoves, withTcpTimers } from '../../../spec/cluster/tcp-moves.js';
import { failsToLead } from '../../../spec/connections/faults.js';
import { type Connections, linkOf } from '../../../spec/connections/state.js';
import { flips } from '../../../spec/oracle/policy.js';
import { needsOracle } from '../../../spec/oracle/verifier.js';
import { includesQuorum } from '../../../spec/server/quorum.js';
import { isLeader } from '../../../spec/server/roles.js';
import { isDecided, isRunning, type Server } from '../../../spec/server/server.js';
import type { Envelope, Notification } from '../../../spec/server/vote.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { isFutileStart } from './change-moves.js';
import type { Episode, InjectedFault } from './episodes.js';
import { runningIn } from './evaluate.js';
import { type Partition, partitionOf } from './partitions.js';
import type { Random } from './random.js';

/** In 100 steps, how often a timer or the handshake goes ahead of the messages in flight. */
const TIMERS_FIRST = { last: 0, racing: 15, first: 100 } as const;
/** How often in an episode the links may run empty, and the slow timers fire. */
const MAX_IDLE_ROUNDS = 4;
/** These events happen once under a leader, so an episode that ends on one does not wait for a second. */
const ONCE_A_TERM: readonly Episode['ending'][] = ['epoch-fixed', 'established', 'proposed', 'committed'];
const NEEDS_WRITE: readonly Episode['ending'][] = ['proposed', 'logged', 'committed'];
/** A reconfig is a write too, and at the depth `replicated` a sync can be cut short at any of its packets. */
const AS_ENDING: Partial<Record<Event['kind'], Episode['ending']>> = {
  'sync-begun': 'synced',
  'packet-read': 'synced',
  'new-leader-ack-sent': 'new-leader-acked',
  'config-proposed': 'proposed',
  'config-seen': 'logged',
  'config-activated': 'committed',
};
/** On `tcp` a message is transmitted, received and polled, each in a step of its own. */
const STEPS_A_MESSAGE = 3;

/** Turns episodes into steps of the unreduced spec, within the budgets. */
export class RandomScheduler {
  private partition: Partition = new Map();
  private last: Transition | undefined;
  /** Whether the operator goes on with a change in this episode. */
  private operates = false;
  private connectionFaults = 0;
  private readonly chatter = new Set<Notification>();
  private readonly reach: Reach = (a, b) => this.partition.get(a)?.includes(b) ?? false;

  constructor(
    private cluster: Cluster,
    private readonly setup: Setup,
    private readonly limits: Pick<Plan, 'budgets' | 'connectionFaults'>,
    private readonly random: Random,
  ) {}

  *run(episodes: readonly Episode[]): Generator<Transition> {
    for (const episode of episodes) {
      this.partition = partitionOf(episode.partition, this.partition, this.cluster, this.setup, this.random);
      this.operates = this.setup.change !== undefined && this.random.below(3) > 0;
      for (let repeat = 0; repeat < episode.repeats; repeat++) {
        yield* this.untilEnding(episode);
        for (const fault of episode.faults) yield* this.each(fault.action, this.targetsOf(fault));
        yield* this.connectionFault();
        yield* this.oracleFlip();
        yield* this.lateLogging();
      }
    }
  }

  private *untilEnding(episode: Episode): Generator<Transition> {
    const { ending, endsAfter, losesInFlight } = episode;
    if (losesInFlight && this.last) this.lose(() => true);
    let awaited = ONCE_A_TERM.includes(ending) ? 1 : Math.max(1, Math.round(endsAfter * this.partition.size));
    // Votes can chase each other for ever. An election takes under half of this many steps.
    let steps = (100 + 2 * this.partition.size ** 3) * (this.cluster.connections ? STEPS_A_MESSAGE : 1);
    for (const transition of this.stepsOf(episode)) {
      yield transition;
      const { event } = transition.step;
      const isAwaited =
        (AS_ENDING[event.kind] ?? event.kind) === ending ||
        branchesOf(event).some((branch) => branch === ending);
      if (--steps === 0 || (isAwaited && --awaited === 0)) return;
    }
  }

  private *stepsOf(episode: Episode): Generator<Transition> {
    yield* this.oracleFlip();
    if (episode.restarts === 'at-once') yield* this.each('start', this.participants());
    if (episode.givesUp === 'at-once') yield* this.each('give-up', this.withoutQuorum());
    for (let idleRounds = 0; idleRounds < MAX_IDLE_ROUNDS; idleRounds++) {
      for (let move = this.nextMove(episode); move; move = this.nextMove(episode)) yield this.take(move);
      const before = this.cluster;
      yield* this.oracleFlip();
      if (episode.restarts !== 'never') yield* this.each('start', this.participants());
      if (this.operates) yield* this.oneOf(({ action }) => action.action === 'restart');
      if (idleRounds > 0) yield* this.each('give-up', this.dueToGiveUp());
      yield* this.each('timeout', this.participants());
      if (NEEDS_WRITE.includes(episode.ending)) yield* this.each('write', this.participants());
      if (idleRounds > 0 && this.cluster === before) return;
    }
  }

  private nextMove({ timers, order }: Episode): Move | undefined {
    return this.random.below(100) < TIMERS_FIRST[timers]
      ? (this.urgentMove() ?? this.delivery(order))
      : (this.delivery(order) ?? this.urgentMove());
  }

  private delivery(order: Episode['order']): Move | undefined {
    const { cluster, setup, random } = this;
    if (cluster.connections) return random.pick(this.traffic(cluster.connections));
    const arrives = ({ to, message }: Envelope): boolean =>
      this.reach(to, message.from) && serverOf(cluster, to)?.view.state !== 'DOWN';
    const arriving = cluster.inFlight.filter(arrives);
    let envelope = order === 'sent' ? arriving[0] : random.pick(arriving);
    if (!envelope) return undefined;
    if (order === 'any' && setup.network === 'any') {
      if (random.below(8) === 0) envelope = random.pick(cluster.everSent.filter(arrives)) ?? envelope;
    } else envelope = arriving.find(sameLink.bind(null, envelope)) ?? envelope;
    const server = serverOf(cluster, envelope.to);
    return server && deliveryMove(server, envelope.message, setup.contextOf(server.view));
  }

  /** The steps of the connections. None crosses the partition, and a wire that holds only chatter is not read. */
  private traffic(connections: Connections): Move[] {
    return this.participants()
      .flatMap((server) => trafficMoves(server, this.cluster.servers, connections, this.setup))
      .filter(({ action: { action, server, peer = server, message } }) => {
        if (action !== 'receive' || !message) return action !== 'connect' || this.reach(server, peer);
        const { wire } = linkOf(connections, message.from, server);
        return this.reach(server, message.from) && wire.some((waiting) => !this.chatter.has(waiting));
      });
  }

  /** The end of a finalize wait, or a step of the handshake. */
  private urgentMove(): Move | undefined {
    const moves = this.participants().flatMap((server) => {
      const { id, proposal } = server.view;
      if (!isDecided(server.view)) return this.moveOf('finalize', server) ?? [];
      const leader = serverOf(this.cluster, proposal.leader);
      if (leader && failsToLead(this.cluster.connections, leader.view)) return [];
      // A server that is cut off still writes to its disk, and its ACKs wait on the link.
      const handshake = handshakeMoves(
        server.view,
        leader?.view,
        this.setup.contextOf((leader ?? server).view),
      );
      return [
        ...handshake.filter(({ action: { peer = id } }) => this.reach(id, peer)),
        ...this.turnsToOracle(server),
      ];
    });
    return this.random.pick(moves.filter(({ action }) => this.operates || action.action !== 'reconfig'));
  }

  /** A leader's steps once it has lost its follower. */
  private turnsToOracle(server: Server): Move[] {
    if (needsOracle(server.view) || !isLeader(server.view)) return [];
    return (['drop-follower', 'tick'] as const).flatMap((action) => this.moveOf(action, server) ?? []);
  }

  /** Half of the time, the oracle gives a running server its grant or takes one back, as far as its policy allows. */
  private *oracleFlip(): Generator<Transition> {
    if (!flips(this.setup.oraclePolicy) || this.random.below(2) === 0) return;
    const running = runningIn(this.cluster);
    yield* this.oneOf(
      ({ action: { action, server } }) =>
        action === 'revoke' || (action === 'grant' && running.includes(server)),
    );
  }

  /** Half of the time, one connection fault. The kind is drawn first, so that each kind is equally likely. */
  private *connectionFault(): Generator<Transition> {
    const { budget = 0, kinds = [] } = this.limits.connectionFaults ?? {};
    if (this.connectionFaults >= budget || this.random.below(2) === 0) return;
    const kind = this.random.pick(kinds);
    for (const transition of this.oneOf(({ connectionFault }) => connectionFault === kind)) {
      this.connectionFaults++;
      yield transition;
    }
  }

  /** A logging thread that has outlived its session may write at any time, so it gets a chance in each episode. */
  private *lateLogging(): Generator<Transition> {
    const late = this.cluster.servers.filter(({ view }) => view.memory?.lateQueue.length);
    if (late.length > 0 && this.random.below(2) === 0) yield* this.each('log-late', late);
  }

  /** One of the wanted moves of any server, if there is any. */
  private *oneOf(isWanted: (move: Move) => boolean): Generator<Transition> {
    const { cluster, setup } = this;
    const moves = cluster.servers.flatMap((server) => movesBesidesDeliveries(cluster, server, setup));
    const move = this.random.pick(moves.filter(isWanted));
    if (move) yield this.take(move);
  }

  /**
   * The decided servers whose leader is out of reach, is no leader, or has no quorum among those in reach.
   */
  private withoutQuorum(): Server[] {
    const decided = this.participants().filter(({ view }) => isDecided(view));
    return decided.filter(({ view: own }) => {
      const { id, proposal } = own;
      const sameLeader = decided.filter(
        ({ view }) => view.proposal.leader === proposal.leader && this.reach(id, view.id),
      );
      const ids = sameLeader.map(({ view }) => view.id);
      return !ids.includes(proposal.leader) || !includesQuorum(this.setup.contextOf(own).quorum, ids);
    });
  }

  /** The servers whose timeouts would make them give up, if nothing else happened. */
  private dueToGiveUp(): Server[] {
    if (this.setup.until === 'elected') return this.withoutQuorum();
    const views = this.participants().map(({ view }) => view);
    const portless = views.filter((view) => failsToLead(this.cluster.connections, view)).map(({ id }) => id);
    const reach: Reach = (a, b) => this.reach(a, b) && !portless.includes(a) && !portless.includes(b);
    const served: number[] = [];
    for (const _ of views) {
      const turn = nextTurn(views, served, this.setup, reach);
      if (turn && !served.includes(turn.server)) served.push(turn.server);
    }
    return this.participants().filter(({ view }) => served.includes(view.id));
  }

  private targetsOf({ action, target }: InjectedFault): Server[] {
    const able = this.cluster.servers.filter((server) => this.moveOf(action, server));
    if (target === 'participants') return able.filter(({ view }) => this.partition.has(view.id));
    const aimedAt = able.filter(({ view }) =>
      target === 'latest'
        ? view.id === this.last?.action.server
        : target === 'leader' && view.state === 'LEADING',
    );
    const server = this.random.pick(
      aimedAt.length > 0 ? aimedAt : able.filter(({ view }) => isRunning(view)),
    );
    return server ? [server] : [];
  }

  /** Each of the servers takes the action if it can, in a random order. */
  private *each(action: ActionName, servers: readonly Server[]): Generator<Transition> {
    for (const server of this.random.shuffle(servers)) {
      const move = this.moveOf(action, server);
      if (move) yield this.take(move);
    }
  }

  private moveOf(action: ActionName, server: Server): Move | undefined {
    if (this.setup.down.includes(server.view.id)) return undefined;
    const { connections } = this.cluster;
    const { view } = server;
    const leader = serverOf(this.cluster, view.proposal.leader)?.view;
    const own = withOracleMoves(
      withLinkEnded(ownMoves(server, this.setup.contextOf(view)), view, leader),
      server,
      this.setup,
    );
    const moves = connections ? withTcpTimers(own, server, connections, this.setup) : own;
    const move = moves.find((other) => other.action.action === action && !isFutileStart(other, this.setup));
    if (!move) return undefined;
    const isSpent = move.fault && this.cluster.spent[move.fault] >= this.limits.budgets[move.fault];
    const views = this.cluster.servers.map((one) => one.view);
    return !isSpent && isAllowed(move, views) ? move : undefined;
  }

  private take(move: Move): Transition {
    const transition = takeMove(this.cluster, move, this.setup);
    [this.last, this.cluster] = [transition, transition.after];
    if (!sendsChatter(transition.step, this.setup, this.cluster.servers)) return transition;
    const [answer] = transition.step.sent;
    this.chatter.add(answer.message);
    this.lose((envelope) => envelope === answer);
    return transition;
  }

  /** On `any` a loss is no step: the message is just never delivered. */
  private lose(isLost: (envelope: Envelope) => boolean): void {
    if (this.setup.network !== 'any') return;
    const inFlight = this.cluster.inFlight.filter((envelope) => !isLost(envelope));
    this.cluster = { ...this.cluster, inFlight };
  }

  private participants(): Server[] {
    return this.cluster.servers.filter(({ view }) => this.partition.has(view.id));
  }
}
