import type { ActionName, Event, Move } from '../../../spec/cluster/action.js';
import { branchesOf } from '../../../spec/cluster/branches.js';
import { nextTurn, sendsChatter } from '../../../spec/cluster/calm.js';
import {
  type Cluster,
  sameLink,
  serverOf,
  type Transition,
  takeMove,
} from '../../../spec/cluster/cluster.js';
import { deliveryMove, handshakeMoves, ownMoves } from '../../../spec/cluster/moves.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { withTcpTimers } from '../../../spec/cluster/tcp-moves.js';
import { failsToLead } from '../../../spec/connections/faults.js';
import { includesQuorum } from '../../../spec/server/quorum.js';
import { isDecided, isRunning, type Server } from '../../../spec/server/server.js';
import type { Envelope, Notification } from '../../../spec/server/vote.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { type Cast, castOf } from './casts.js';
import { isFutileStart, offersOf, trafficOf } from './offers.js';
import type { Blow, Dice, Episode } from './storm.js';

/** In 100 steps, how often a timer or the handshake goes ahead of the mail. */
const HASTE = { patient: 0, racing: 15, hasty: 100 } as const;
/** How often in an episode the links may run empty, and the slow timers fire. */
const MAX_LULLS = 4;
const ONCE_A_TERM: readonly Episode['ending'][] = ['epoch-fixed', 'established', 'proposed', 'committed'];
const NEEDS_WRITE: readonly Episode['ending'][] = ['proposed', 'logged', 'committed'];
/** A reconfig is a write too. */
const AS_WRITE: Partial<Record<Event['kind'], Episode['ending']>> = {
  'config-proposed': 'proposed',
  'config-seen': 'logged',
  'config-activated': 'committed',
};
/** On `tcp` it is written, received and polled. */
const STEPS_A_MESSAGE = 3;

/** Turns episodes into steps of the unreduced spec, within the budgets. */
export class Player {
  private cast: Cast = new Map();
  private last: Transition | undefined;
  /** Whether the operator goes on with a change in this episode. */
  private operates = false;
  private connectionFaults = 0;
  private readonly chatter = new Set<Notification>();

  constructor(
    private cluster: Cluster,
    private readonly setup: Setup,
    private readonly limits: Pick<Plan, 'budgets' | 'connectionFaults'>,
    private readonly dice: Dice,
  ) {}

  *play(episodes: readonly Episode[]): Generator<Transition> {
    for (const episode of episodes) {
      this.cast = castOf(episode.cast, this.cast, this.cluster, this.setup, this.dice);
      this.operates = this.setup.change !== undefined && this.dice.below(3) > 0;
      for (let take = 0; take < episode.takes; take++) {
        yield* this.untilEnding(episode);
        for (const blow of episode.blows) yield* this.each(blow.action, this.targetsOf(blow));
        yield* this.strike();
      }
    }
  }

  private *untilEnding(episode: Episode): Generator<Transition> {
    const { ending, lateness, losesMail } = episode;
    if (losesMail && this.last) this.lose(() => true);
    let awaited = ONCE_A_TERM.includes(ending) ? 1 : Math.max(1, Math.round(lateness * this.cast.size));
    // Votes can chase each other for ever. An election takes under half of this many steps.
    let steps = (100 + 2 * this.cast.size ** 3) * (this.cluster.connections ? STEPS_A_MESSAGE : 1);
    for (const transition of this.stepsOf(episode)) {
      yield transition;
      const { event } = transition.step;
      const isAwaited =
        (AS_WRITE[event.kind] ?? event.kind) === ending ||
        branchesOf(event).some((branch) => branch === ending);
      if (--steps === 0 || (isAwaited && --awaited === 0)) return;
    }
  }

  private *stepsOf(episode: Episode): Generator<Transition> {
    if (episode.restarts === 'at-once') yield* this.each('start', this.actors());
    if (episode.notices === 'at-once') yield* this.each('give-up', this.deserted());
    for (let lulls = 0; lulls < MAX_LULLS; lulls++) {
      for (let move = this.nextMove(episode); move; move = this.nextMove(episode)) yield this.take(move);
      const before = this.cluster;
      if (episode.restarts !== 'never') yield* this.each('start', this.actors());
      if (this.operates) yield* this.restart();
      if (lulls > 0) yield* this.each('give-up', this.stranded());
      yield* this.each('timeout', this.actors());
      if (NEEDS_WRITE.includes(episode.ending)) yield* this.each('write', this.actors());
      if (lulls > 0 && this.cluster === before) return;
    }
  }

  private nextMove({ haste, order }: Episode): Move | undefined {
    return this.dice.below(100) < HASTE[haste]
      ? (this.urgentMove() ?? this.delivery(order))
      : (this.delivery(order) ?? this.urgentMove());
  }

  private delivery(order: Episode['order']): Move | undefined {
    const { cluster, setup, dice } = this;
    if (cluster.connections)
      return dice.pick(trafficOf(cluster, this.actors(), setup, (a, b) => this.reach(a, b), this.chatter));
    const arrives = ({ to, message }: Envelope): boolean =>
      this.reach(to, message.from) && serverOf(cluster, to)?.view.state !== 'DOWN';
    const mail = cluster.inFlight.filter(arrives);
    let envelope = order === 'sent' ? mail[0] : dice.pick(mail);
    if (!envelope) return undefined;
    if (order === 'wild' && setup.network === 'any') {
      if (dice.below(8) === 0) envelope = dice.pick(cluster.everSent.filter(arrives)) ?? envelope;
    } else envelope = mail.find(sameLink.bind(null, envelope)) ?? envelope;
    const server = serverOf(cluster, envelope.to);
    return server && deliveryMove(server, envelope.message, setup.contextOf(server.view));
  }

  /** The end of a finalize wait, or a step of the handshake. */
  private urgentMove(): Move | undefined {
    const moves = this.actors().flatMap((server) => {
      const { id, proposal } = server.view;
      if (!isDecided(server.view)) return this.moveOf('finalize', server) ?? [];
      const leader = this.reach(id, proposal.leader) ? serverOf(this.cluster, proposal.leader) : undefined;
      if (leader && failsToLead(this.cluster.connections, leader.view)) return [];
      return handshakeMoves(server.view, leader?.view, this.setup.contextOf((leader ?? server).view));
    });
    return this.dice.pick(moves.filter(({ action }) => this.operates || action.action !== 'reconfig'));
  }

  private *restart(): Generator<Transition> {
    const move = this.dice.pick(this.offers().filter(({ action }) => action.action === 'restart'));
    if (move) yield this.take(move);
  }

  /** A connection fault, every other time. Each kind is as likely, however many places it could strike. */
  private *strike(): Generator<Transition> {
    const { budget = 0, kinds = [] } = this.limits.connectionFaults ?? {};
    if (this.connectionFaults >= budget || this.dice.below(2) === 0) return;
    const kind = this.dice.pick(kinds);
    const move = this.dice.pick(this.offers().filter(({ connectionFault }) => connectionFault === kind));
    if (!move) return;
    this.connectionFaults++;
    yield this.take(move);
  }

  private offers(): Move[] {
    return this.cluster.servers.flatMap((server) => offersOf(this.cluster, server, this.setup));
  }

  /** Those whose leader is out of reach or no leader, or has no quorum behind it in the cast. */
  private deserted(): Server[] {
    const decided = this.actors().filter(({ view }) => isDecided(view));
    return decided.filter(({ view: own }) => {
      const { id, proposal } = own;
      const party = decided.filter(
        ({ view }) => view.proposal.leader === proposal.leader && this.reach(id, view.id),
      );
      const ids = party.map(({ view }) => view.id);
      return !ids.includes(proposal.leader) || !includesQuorum(this.setup.contextOf(own).quorum, ids);
    });
  }

  /** Those that would give up in the end, if nothing else happened. */
  private stranded(): Server[] {
    if (this.setup.until === 'elected') return this.deserted();
    const views = this.actors().map(({ view }) => view);
    const portless = views.filter((view) => failsToLead(this.cluster.connections, view)).map(({ id }) => id);
    const served: number[] = [];
    for (const _ of views) {
      const turn = nextTurn(
        views,
        served,
        this.setup,
        (a, b) => this.reach(a, b) && !portless.includes(b) && !portless.includes(a),
      );
      if (turn && !served.includes(turn.server)) served.push(turn.server);
    }
    return this.actors().filter(({ view }) => served.includes(view.id));
  }

  private targetsOf({ action, target }: Blow): Server[] {
    const able = this.cluster.servers.filter((server) => this.moveOf(action, server));
    if (target === 'cast') return able.filter(({ view }) => this.cast.has(view.id));
    const aimedAt = able.filter(({ view }) =>
      target === 'actor'
        ? view.id === this.last?.action.server
        : target === 'leader' && view.state === 'LEADING',
    );
    const server = this.dice.pick(aimedAt.length > 0 ? aimedAt : able.filter(({ view }) => isRunning(view)));
    return server ? [server] : [];
  }

  /** Each of them that can takes the action, in a random order. */
  private *each(action: ActionName, servers: readonly Server[]): Generator<Transition> {
    for (const server of this.dice.shuffle(servers)) {
      const move = this.moveOf(action, server);
      if (move) yield this.take(move);
    }
  }

  private moveOf(action: ActionName, server: Server): Move | undefined {
    if (this.setup.down.includes(server.view.id)) return undefined;
    const { connections } = this.cluster;
    const own = ownMoves(server, this.setup.contextOf(server.view));
    const moves = connections ? withTcpTimers(own, server, connections, this.setup) : own;
    const move = moves.find((offer) => offer.action.action === action && !isFutileStart(offer, this.setup));
    return move?.fault && this.cluster.spent[move.fault] >= this.limits.budgets[move.fault]
      ? undefined
      : move;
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
    if (this.setup.network === 'any')
      this.cluster = {
        ...this.cluster,
        inFlight: this.cluster.inFlight.filter((envelope) => !isLost(envelope)),
      };
  }

  private actors(): Server[] {
    return this.cluster.servers.filter(({ view }) => this.cast.has(view.id));
  }

  private reach(a: number, b: number): boolean {
    return this.cast.get(a)?.includes(b) ?? false;
  }
}
