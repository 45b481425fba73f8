import { broadcastOf } from '../../../spec/calm/settle.js';
import type { Action } from '../../../spec/cluster/action.js';
import { sendsChatter } from '../../../spec/cluster/calm.js';
import { handshakeMoves, ownMoves } from '../../../spec/cluster/moves.js';
import { dueOracleMove } from '../../../spec/cluster/oracle-moves.js';
import { NO_FAULTS, type Setup } from '../../../spec/cluster/setup.js';
import { isGranted, needsOracle, withGrant } from '../../../spec/oracle/verifier.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import type { Server } from '../../../spec/server/server.js';
import { EMPTY_CANDIDATE, makeVote, type Notification, notificationFrom } from '../../../spec/server/vote.js';
import { NONE, numberMail } from '../../engine/edge.js';
import type { AnyModel } from '../../engine/model.js';
import { EMPTY_INBOX } from '../../engine/network/network.js';
import { itself, ListStore } from '../../engine/store/list-store.js';
import { MISSING, PairTable } from '../../engine/store/pair-table.js';
import { Tables } from '../../engine/tables.js';
import {
  type ModelStep,
  type ServerModel,
  type SpecModel,
  specModel,
  type Tuning,
} from '../model/spec-model.js';
import type { Assumptions } from '../reductions/assumptions.js';
import { staleTallyModel } from '../reductions/guessing-models.js';
import { jointCases } from './shared/joint-steps.js';
import { CannotShare, type Case, type Labels } from './shared/labels.js';
import { hasUnknownDisk, ObserverDisks } from './shared/observer-disks.js';
import { ALL_STARTS, StartSets } from './shared/start-sets.js';

/** One way in which a step can turn out. */
export interface Successor {
  readonly serverSet: number;
  /** Envelopes. Equal lists are one object. */
  readonly sent: readonly number[];
  readonly changesView: boolean;
  /** The start states in which it can turn out so. */
  readonly starts: number;
  readonly next: Successor | null;
}

/** The server sets after a step of the handshake. `leader` is NONE for a leader's own step. */
export interface Handshake {
  /** NONE if there is no step in these start states, though there is one in others. */
  readonly actor: number;
  readonly leader: number;
  /** The start states in which the step goes so. `next` is for the others. */
  readonly starts: number;
  readonly next: Handshake | null;
}

/** Servers that a step may lead to, which have one view, all wait or none does, and have sent the same. */
interface Result {
  readonly nodes: readonly number[];
  readonly sent: readonly number[];
  readonly starts: number;
}

/** In place of the server set of a server that is down. */
export const STOPPED = -1;

/** Inputs that are not messages. */
export const TIMERS = { finalize: -2, timeout: -3, 'give-up': -4 } as const;

/** An envelope is a message and its recipient in one number. */
export const RECIPIENT_BITS = 5;
export const RECIPIENT_MASK = (1 << RECIPIENT_BITS) - 1;
export function envelopeOf(to: number, message: number): number {
  return (message << RECIPIENT_BITS) | to;
}

/**
 * The search does not store tallies, so one of its nodes stands for many real servers. A server set is all of
 * those: servers with one view and different tallies, and the messages from which their tallies may hold
 * further entries. Stepping a whole set at once lets the calm schedule meet every tally that was hidden.
 * This class numbers the sets and remembers their steps. It has tables of its own, to keep the search's small.
 */
export class ServerSets {
  readonly tables: Tables;
  readonly sets: StartSets;
  readonly observerDisks: ObserverDisks;
  /** By server set. */
  readonly isWaiting: boolean[] = [];
  /** By server set: a learner's leader, or NONE. */
  readonly leaders: number[] = [];
  /** By server set. See `ObserverDisks`. */
  readonly hasUnknownDisk: boolean[] = [];
  /** By message. Two blank ones stand for different votes, so they do not merge in flight. */
  readonly isBlank: boolean[] = [];
  private readonly nodes: (readonly number[])[] = [];
  private readonly evidence: number[] = [];
  private readonly numbers = new PairTable();
  private readonly nodeSets = new ListStore(itself);
  private readonly mailings = new ListStore(itself);
  private readonly successors: Successor[] = [];
  private readonly byInput = new PairTable();
  private readonly handshakes: (Handshake | null)[] = [null];
  private readonly byLeader = new PairTable();
  private readonly byDisk: (readonly number[])[] = [];
  private readonly flipped: number[] = [];
  /** By server set. Only such a leader has a step of `oracleStep`. */
  private readonly leadsWithoutOracle: boolean[] = [];
  /** If true, one set holds a LOOKING observer with all its proposals, and its messages are blank. */
  private readonly hidesProposals: boolean;
  private readonly forget: (server: Server) => Server;
  /** The spec with every timer on offer, whatever the network and the budgets. */
  private readonly calm: SpecModel;
  /** Like `calm`, but a tally may also hold any of the messages that come with the server set. */
  private readonly stale: ServerModel;

  /** A server is addressed by its index in `setup.ids`. `labels` is for a search that many start states share. */
  constructor(
    private readonly setup: Setup,
    private readonly assumes: Assumptions,
    { forget, replyKeyOf, viewOf }: Tuning,
    private readonly labels?: Labels,
  ) {
    this.sets = labels?.sets ?? new StartSets(1);
    this.observerDisks = new ObserverDisks(setup);
    // No property is tested in a calm run, so nothing reads the supporters.
    this.forget = (whole) => {
      const server = forget?.(whole) ?? whole;
      const { view, ballots } = server;
      return ballots.supporters.length > 0 ? { view, ballots: { ...ballots, supporters: [] } } : server;
    };
    this.hidesProposals = viewOf !== undefined && assumes.linksDrain;
    const tuning = { forget: this.forget, replyKeyOf, ...(this.hidesProposals && { viewOf }) };
    this.calm = specModel({ ...setup, network: 'any' }, NO_FAULTS, tuning);
    this.stale = staleTallyModel(this.calm, setup, assumes);
    this.tables = new Tables(this.calm as AnyModel, 'any');
  }

  exactly(server: Server): number {
    return this.intern([this.tables.node(this.forget(server))], EMPTY_INBOX);
  }

  /** As few sets as can hold these servers. */
  of(servers: readonly Server[], evidence: readonly Notification[]): number[] {
    const { tables } = this;
    const inbox = evidence.reduce((all, one) => tables.network.add(all, tables.message(one)), EMPTY_INBOX);
    const sent: number[] = [];
    const each = servers.map((server) => ({
      nodes: [tables.node(this.forget(server))],
      sent,
      starts: ALL_STARTS,
    }));
    return this.merged(each).map(({ nodes }) => this.intern(nodes, inbox));
  }

  /** Any one server of the set. They all have the same view. */
  serverOf(serverSet: number): Server {
    return this.serverAt(this.nodes[serverSet][0]);
  }

  /** Its servers, and the messages from which their tallies may hold further entries. */
  contentsOf(serverSet: number): object {
    const evidence = this.tables.network.contents(this.evidence[serverSet]);
    return [
      this.nodes[serverSet].map((node) => this.serverAt(node)),
      evidence.map((one) => this.messageAt(one)),
    ];
  }

  /** All that an observer whose disk is unknown may be. Every disk must have been noted by now. */
  withEachDisk(serverSet: number): readonly number[] {
    this.byDisk[serverSet] ??= this.observerDisks
      .fillIn(this.serverOf(serverSet))
      .map((one) => this.exactly(one));
    return this.byDisk[serverSet];
  }

  /** The same servers, once the oracle has given their grant or taken it back. */
  withGrant(serverSet: number, granted: boolean): number {
    if (isGranted(this.serverOf(serverSet).view) === granted) return serverSet;
    this.flipped[serverSet] ??= this.intern(
      this.nodes[serverSet].map((node) => {
        const { view, ballots } = this.serverAt(node);
        return this.tables.node({ view: withGrant(view, granted), ballots });
      }),
      this.evidence[serverSet],
    );
    return this.flipped[serverSet];
  }

  /** The next step by which a leader among these comes to need its oracle, and the servers after it. */
  oracleStep(servers: readonly number[]): { action: Action; servers: number[] } | undefined {
    if (!this.setup.ensemble.oracle || !servers.some((own) => this.leadsWithoutOracle[own])) return undefined;
    const views = servers.flatMap((own) => (own === STOPPED ? [] : this.serverOf(own).view));
    const move = dueOracleMove(views, this.setup);
    if (!move) return undefined;
    const { action } = move;
    return {
      action,
      servers: servers.with(this.setup.ids.indexOf(action.server), this.exactly(move.take().server)),
    };
  }

  /** `input` is a message's number, or one of `TIMERS`. */
  after(serverSet: number, input: number): Successor {
    const known = this.byInput.get(serverSet, input);
    if (known !== MISSING) return this.successors[known];
    const successor = this.gather(serverSet, this.resultsOf(serverSet, input));
    this.byInput.set(serverSet, input, this.successors.push(successor) - 1);
    return successor;
  }

  /** The server's next step of the handshake: with its leader, or alone if `leader` is NONE. */
  handshake(serverSet: number, leader: number): Handshake | null {
    const known = this.byLeader.get(serverSet, leader);
    if (known !== MISSING) return this.handshakes[known];
    const other = leader === NONE ? undefined : this.serverOf(leader);
    let handshake: Handshake | null = null;
    const cases = this.handshakeCases(this.serverOf(serverSet), other);
    for (const { result, starts } of cases.some(({ result }) => result.length > 0) ? cases : []) {
      if (result.length === 0) {
        handshake = this.withWay(handshake, NONE, leader, starts);
        continue;
      }
      const [{ node, partner }] = result;
      const after = !partner || partner.view === other?.view ? leader : this.exactly(partner);
      handshake = this.withWay(handshake, this.exactly(node), after, starts);
    }
    return this.handshakes[
      this.byLeader.set(serverSet, leader, handshake ? this.handshakes.push(handshake) - 1 : 0)
    ];
  }

  /**
   * Real copies of a message merge in flight. Two envelopes that differ only in labels would not, so a shared
   * search must give up if it meets them. `mail` is envelopes, of which those from `head` on are in flight.
   */
  requireNoCopyInFlight(mail: readonly number[], head: number, envelope: number, starts: number): void {
    if (!this.labels) return;
    const message = this.messageAt(envelope >> RECIPIENT_BITS);
    for (let at = head; at < mail.length; at++) {
      if (((mail[at] ^ envelope) & RECIPIENT_MASK) !== 0) continue;
      const other = this.messageAt(mail[at] >> RECIPIENT_BITS);
      if (other.from === message.from && this.labels.mayBeCopies(other, message, starts))
        throw new CannotShare('two votes in flight differ only in zxids that some start states have equal');
    }
  }

  private handshakeCases(server: Server, leader: Server | undefined): Case<readonly ModelStep[]>[] {
    if (leader && this.labels) return jointCases(this.calm, this.labels, server, leader);
    const moves = handshakeMoves(server.view, leader?.view, this.setup.contextOf((leader ?? server).view));
    return [{ result: moves.slice(0, 1).map(this.calm.stepOf), starts: ALL_STARTS }];
  }

  /** Start states in which a step has the same result stay together, so that they go on sharing a run. */
  private withWay(ways: Handshake | null, actor: number, leader: number, starts: number): Handshake {
    if (!ways) return { actor, leader, starts, next: null };
    return ways.actor === actor && ways.leader === leader
      ? { ...ways, starts: this.sets.union(ways.starts, starts) }
      : { ...ways, next: this.withWay(ways.next, actor, leader, starts) };
  }

  private resultsOf(serverSet: number, input: number): Result[] {
    const nodes = this.nodes[serverSet];
    const evidence = this.evidence[serverSet];
    const [node] = nodes;
    if (nodes.length > 1) return nodes.flatMap((one) => this.resultsFor(this.intern([one], evidence), input));
    const speaker = this.tables.representatives[node] ?? node;
    if (input >= 0 && speaker !== node)
      return this.resultsFor(this.intern([speaker], EMPTY_INBOX), input).map((reply) => ({
        ...reply,
        nodes,
      }));
    const server = this.serverAt(node);
    const results: Result[] = [];
    for (const { result: steps, starts } of this.casesOf(server, input, evidence)) {
      for (const step of steps) {
        const after = step.node === server ? nodes : [this.tables.node(step.node)];
        results.push({ nodes: after, sent: this.envelopesOf(step), starts });
      }
    }
    return results;
  }

  private casesOf(server: Server, input: number, evidence: number): Case<readonly ModelStep[]>[] {
    const steps = (): readonly ModelStep[] => this.stepsOf(server, input, evidence);
    return this.labels?.cases(steps) ?? [{ result: steps(), starts: ALL_STARTS }];
  }

  private resultsFor(serverSet: number, input: number): Result[] {
    const results: Result[] = [];
    for (
      let successor: Successor | null = this.after(serverSet, input);
      successor;
      successor = successor.next
    )
      results.push({
        nodes: this.nodes[successor.serverSet],
        sent: successor.sent,
        starts: successor.starts,
      });
    return results;
  }

  private stepsOf(server: Server, input: number, evidence: number): readonly ModelStep[] {
    if (input < 0) {
      return ownMoves(server, this.setup.contextOf(server.view))
        .filter(({ action }) => TIMERS[action.action as keyof typeof TIMERS] === input)
        .map(this.calm.stepOf);
    }
    const steps = (evidence === EMPTY_INBOX ? this.calm : this.stale).receive(server, this.messageAt(input));
    if (!('dependsOn' in steps)) return steps;
    const messages = this.tables.network.contents(evidence).map((message) => this.messageAt(message));
    return steps.steps(messages.filter(steps.dependsOn));
  }

  private envelopesOf(step: ModelStep): readonly number[] {
    const { id, state } = step.node.view;
    const isBlank = this.hidesProposals && state === 'LOOKING' && !this.setup.quorum.voters.includes(id);
    const mail = numberMail(step, this.tables).slice();
    for (let at = 1; isBlank && at < mail.length; at += 2) {
      mail[at] = this.tables.message(notificationFrom(step.node.view, makeVote(EMPTY_CANDIDATE, 0)));
      this.isBlank[mail[at]] = true;
    }
    const envelopes: number[] = [];
    for (let at = 0; at < mail.length; at += 2) envelopes.push(envelopeOf(mail[at], mail[at + 1]));
    // The envelopes of one broadcast differ only in their recipients, so sorting puts those in the calm order.
    const { step: taken } = step.label;
    const broadcast = broadcastOf(taken).filter(({ to }) => !this.setup.down.includes(to));
    const ordered = envelopes.splice(envelopes.length - broadcast.length).sort((a, b) => a - b);
    const reply = sendsChatter(taken, this.setup) ? [] : envelopes;
    return this.mailings.values[this.mailings.intern([...reply, ...ordered])];
  }

  private gather(before: number, results: readonly Result[]): Successor {
    const { views } = this.tables;
    const evidence = this.evidence[before];
    let successor: Successor | null = null;
    for (const { nodes, sent, starts } of results.length > 1 ? this.merged(results) : results) {
      successor = {
        serverSet: nodes === this.nodes[before] ? before : this.intern(nodes, evidence),
        sent,
        starts,
        changesView: views[nodes[0]] !== views[this.nodes[before][0]],
        next: successor,
      };
    }
    if (!successor) throw new Error('the calm schedule chose an impossible step');
    return successor;
  }

  private merged(results: readonly Result[]): Result[] {
    const parts: { first: number; sent: readonly number[]; starts: number; nodes: Set<number> }[] = [];
    for (const { nodes, sent, starts } of results) {
      const [first] = nodes;
      const alike = parts.find(
        (part) => part.sent === sent && part.starts === starts && this.mayShareSet(part.first, first),
      );
      if (alike) for (const node of nodes) alike.nodes.add(node);
      else parts.push({ first, sent, starts, nodes: new Set(nodes) });
    }
    return parts.map(({ nodes, sent, starts }) => ({ nodes: [...nodes], sent, starts }));
  }

  /** The end of a wait must have one result for the whole set, so servers that wait have one proposal. */
  private mayShareSet(a: number, b: number): boolean {
    const { views } = this.tables;
    if (views[a] !== views[b] || this.waits(a) !== this.waits(b)) return false;
    return !this.waits(a) || sameValue(this.serverAt(a).view.proposal, this.serverAt(b).view.proposal);
  }

  /** The evidence without the messages whose places in the tallies are taken, or that cannot be in one. */
  private stillOpen(evidence: number, nodes: readonly number[]): number {
    const { state, round } = this.serverAt(nodes[0]).view;
    if (state !== 'LOOKING') return EMPTY_INBOX;
    return this.tables.network.selector((number) => {
      const message = this.messageAt(number);
      const fitsRecvset =
        message.round === round || (message.round < round && !this.assumes.tallyIsOfOneRound);
      for (const node of nodes) {
        const { recvset, outOfElection } = this.serverAt(node).ballots;
        if (fitsRecvset && !recvset.has(message.from)) return true;
        if (message.state !== 'LOOKING' && !outOfElection.has(message.from)) return true;
      }
      return false;
    })(evidence);
  }

  private intern(nodes: readonly number[], messages: number): number {
    const set = nodes.length === 1 ? nodes[0] : -1 - this.nodeSets.intern(nodes.toSorted((a, b) => a - b));
    const known = this.numbers.get(set, messages);
    if (known !== MISSING) return known;
    const evidence = messages === EMPTY_INBOX ? messages : this.stillOpen(messages, nodes);
    let serverSet = this.numbers.get(set, evidence);
    if (serverSet === MISSING) {
      serverSet = this.numbers.set(set, evidence, this.nodes.push(nodes) - 1);
      this.evidence.push(evidence);
      this.isWaiting.push(this.waits(nodes[0]));
      const { view } = this.serverAt(nodes[0]);
      this.hasUnknownDisk.push(hasUnknownDisk(view));
      this.leadsWithoutOracle.push(view.state === 'LEADING' && !needsOracle(view));
      this.leaders.push(this.tables.partners[nodes[0]] ?? NONE);
    }
    return this.numbers.set(set, messages, serverSet);
  }

  private waits(node: number): boolean {
    return this.serverAt(node).ballots.wait === 'finalizing';
  }

  private serverAt(node: number): Server {
    return this.tables.nodes.values[node] as Server;
  }

  private messageAt(message: number): Notification {
    return this.tables.messages.values[message] as Notification;
  }
}
