import { sendsChatter } from '../../../spec/cluster/calm.js';
import { NO_FAULTS } from '../../../spec/cluster/setup.js';
import type { Server } from '../../../spec/election/server.js';
import type { Notification } from '../../../spec/election/vote.js';
import { learnerSession } from '../../../spec/handshake/session.js';
import { NONE } from '../../engine/edge.js';
import { Machine } from '../../engine/machine.js';
import type { AnyModel } from '../../engine/model.js';
import type { AnyNetwork } from '../../engine/network/any-network.js';
import { EMPTY_INBOX } from '../../engine/network/network.js';
import { quietClosure } from '../../engine/quiet-closure.js';
import { Interner } from '../../engine/store/interner.js';
import { MISSING, PairTable } from '../../engine/store/pair-table.js';
import type { EnsembleSearch } from '../model/ensemble-search.js';
import { staleTallyModel } from '../model/guessing-models.js';
import { labelOf, specModel } from '../model/spec-model.js';

/** The servers that a reduced state may stand for in one place. They share a view, and all wait or none does. */
interface Belief {
  readonly nodes: readonly number[];
  /** The messages from which their tallies may hold further entries. */
  readonly evidence: number;
}

/** One way in which a step can turn out. */
export interface Turnout {
  readonly belief: number;
  /** Recipient, message, recipient, message… */
  readonly sent: readonly number[];
  readonly changesView: boolean;
}

const TIMERS = { finalize: -2, timeout: -3, 'give-up': -4 } as const;
export type Timer = keyof typeof TIMERS;

/** Steps all that a server may be at once, so that the calm schedule meets every tally that was hidden. */
export class Beliefs {
  private readonly beliefs = new Interner<Belief>(({ nodes, evidence }) => `${nodes}|${evidence}`);
  /** By belief. */
  readonly isWaiting: boolean[] = [];
  private readonly exactly: number[] = [];
  private readonly widest: number[] = [];
  private readonly strandedAs: (readonly number[])[] = [];
  private readonly turnouts: (readonly Turnout[])[] = [];
  private readonly byInput = new PairTable();
  private readonly choices: (readonly number[])[] = [];
  private readonly byInbox = new PairTable();

  /** The spec with every timer on offer, whatever the network and the budgets. */
  readonly calm: Machine;
  /** The same, for servers whose tallies are partly guessed. */
  private readonly stale: Machine;

  constructor(private readonly ensemble: EnsembleSearch) {
    const { setup, tables, assumes, tuning } = ensemble;
    // No property is tested in a calm run, so nothing reads the supporters.
    const forget = (whole: Server): Server => {
      const server = tuning.forget?.(whole) ?? whole;
      const { view, ballots } = server;
      return ballots.supporters.length > 0 ? { view, ballots: { ...ballots, supporters: [] } } : server;
    };
    const model = specModel({ ...setup, network: 'any' }, { ...NO_FAULTS, giveUps: 1 }, { forget });
    this.calm = new Machine(model as AnyModel, tables);
    this.stale = new Machine(staleTallyModel(model, setup, assumes) as AnyModel, tables);
  }

  /** For a learner whose leader is stopped, how far it had come with it can no longer matter. */
  stranded(node: number): readonly number[] {
    if (!this.strandedAs[node]) {
      const { view, ballots } = this.ensemble.serverOf(node);
      const refused = this.ensemble.tables.node({
        view: { ...view, session: learnerSession('refused') },
        ballots,
      });
      this.strandedAs[node] = [this.exact(refused)];
    }
    return this.strandedAs[node];
  }

  exact(node: number): number {
    this.exactly[node] ??= this.intern([node], EMPTY_INBOX);
    return this.exactly[node];
  }

  /** Any one of them, for what they have in common. */
  nodeOf(belief: number): number {
    return this.beliefs.values[belief].nodes[0];
  }

  serverOf(belief: number): Server {
    return this.ensemble.serverOf(this.nodeOf(belief));
  }

  /** An inbox that holds this one and every other that this node has had, so that many states share a run. */
  widened(node: number, inbox: number): number {
    const network = this.ensemble.tables.network as AnyNetwork;
    let widest = this.widest[node] ?? inbox;
    if (!network.includes(widest, inbox))
      for (const message of network.contents(inbox)) widest = network.add(widest, message);
    this.widest[node] = widest;
    return widest;
  }

  /** All that a node of the search may stand for: one belief, or two if some of that is waiting. */
  standingFor(node: number, inbox: number): readonly number[] {
    const { space, real } = this.ensemble;
    const { view } = this.ensemble.serverOf(node);
    const hides = view.state === 'LOOKING' && (space.folding !== null || space.machine !== real);
    const key = hides ? inbox : EMPTY_INBOX;
    let list = this.byInbox.get(node, key);
    if (list === MISSING) {
      const nodes = hides && space.folding ? [...quietClosure(space.machine, node, inbox).keys()] : [node];
      const evidence = hides && space.machine !== real ? this.stillOpen(inbox, nodes) : EMPTY_INBOX;
      const parts = [false, true].map((waits) => nodes.filter((other) => this.waits(other) === waits));
      const beliefs = parts.filter((part) => part.length > 0).map((part) => this.intern(part, evidence));
      list = this.byInbox.set(node, key, this.choices.push(beliefs) - 1);
    }
    return this.choices[list];
  }

  /** `input` is a message's number or a timer. */
  after(belief: number, input: number | Timer): readonly Turnout[] {
    const key = typeof input === 'number' ? input : TIMERS[input];
    let list = this.byInput.get(belief, key);
    if (list === MISSING)
      list = this.byInput.set(belief, key, this.turnouts.push(this.step(belief, input)) - 1);
    return this.turnouts[list];
  }

  private step(belief: number, input: number | Timer): Turnout[] {
    const { nodes, evidence } = this.beliefs.values[belief];
    const { tables, setup } = this.ensemble;
    const parts = new Map<string, { sent: readonly number[]; nodes: Set<number> }>();
    for (const node of nodes) {
      const edges =
        typeof input === 'number'
          ? (evidence === EMPTY_INBOX ? this.calm : this.stale).edgesOf(node, input, evidence)
          : this.calm
              .edgesOf(node, NONE, EMPTY_INBOX)
              .filter((edge) => labelOf(edge).action.action === input);
      for (const edge of edges) {
        const { to } = edge;
        const sent = sendsChatter(labelOf(edge).step, setup) ? edge.sent.slice(2) : edge.sent;
        const key = `${tables.views[to]}|${this.waits(to)}|${sent}`;
        const part = parts.get(key) ?? { sent, nodes: new Set<number>() };
        parts.set(key, part);
        part.nodes.add(to);
      }
    }
    return [...parts.values()].map(({ sent, nodes: reached }) => ({
      sent,
      belief: this.intern([...reached], this.stillOpen(evidence, [...reached])),
      changesView: [...reached].some((node) => tables.views[node] !== tables.views[nodes[0]]),
    }));
  }

  /** The evidence without the messages whose places in the tallies are taken, or that cannot be in one. */
  private stillOpen(evidence: number, nodes: readonly number[]): number {
    if (evidence === EMPTY_INBOX) return evidence;
    const { tables, assumes } = this.ensemble;
    const servers = nodes.map((node) => this.ensemble.serverOf(node));
    const { state, round } = servers[0].view;
    if (state !== 'LOOKING') return EMPTY_INBOX;
    return tables.network.filter(evidence, (number) => {
      const message = tables.messages.values[number] as Notification;
      const fitsRecvset = message.round === round || (message.round < round && !assumes.tallyIsOfOneRound);
      return servers.some(
        ({ ballots }) =>
          (fitsRecvset && !ballots.recvset.has(message.from)) ||
          (message.state !== 'LOOKING' && !ballots.outOfElection.has(message.from)),
      );
    });
  }

  private waits(node: number): boolean {
    return this.ensemble.serverOf(node).ballots.wait === 'finalizing';
  }

  private intern(nodes: number[], evidence: number): number {
    const belief = this.beliefs.intern({ nodes: nodes.sort((a, b) => a - b), evidence });
    this.isWaiting[belief] ??= this.waits(nodes[0]);
    return belief;
  }
}
