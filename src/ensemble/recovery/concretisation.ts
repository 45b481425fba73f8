import { learnerSession } from '../../../spec/server/session.js';
import type { Notification } from '../../../spec/server/vote.js';
import type { AnyNetwork } from '../../engine/network/any-network.js';
import { EMPTY_INBOX } from '../../engine/network/network.js';
import { quietClosure } from '../../engine/quiet-closure.js';
import { MISSING, PairTable } from '../../engine/store/pair-table.js';
import type { EnsembleSearch } from '../reductions/ensemble-search.js';
import { triesEveryObserverDisk } from '../reductions/passive-observers.js';
import { envelopeOf, type ServerSets } from './server-sets.js';
import { withUnknownDisk } from './shared/observer-disks.js';

/** From a search's nodes and messages to the server sets and envelopes that stand for them in a calm run. */
export class Concretisation {
  private readonly exactly = new PairTable();
  private readonly widest = new PairTable();
  private readonly strandedAs = new Map<number, readonly number[]>();
  private readonly choices: (readonly number[])[] = [];
  private readonly byInbox = new PairTable();
  private readonly messages: number[] = [];

  constructor(
    private readonly ensemble: EnsembleSearch,
    private readonly abstraction: ServerSets,
  ) {}

  exact(node: number): number {
    const known = this.exactly.get(node, 0);
    return known === MISSING
      ? this.exactly.set(node, 0, this.abstraction.exactly(this.ensemble.nodeOf(node)))
      : known;
  }

  /** For a learner whose leader is stopped, how far it had come with it can no longer matter. */
  stranded(node: number): readonly number[] {
    let choice = this.strandedAs.get(node);
    if (!choice) {
      const { view, ballots } = this.ensemble.nodeOf(node);
      const forgetsDisk = view.state === 'OBSERVING' && triesEveryObserverDisk(this.ensemble.reductions);
      const kept = forgetsDisk ? withUnknownDisk(view) : view;
      choice = [this.abstraction.exactly({ view: { ...kept, session: learnerSession('refused') }, ballots })];
      this.strandedAs.set(node, choice);
    }
    return choice;
  }

  /** An inbox that holds this one and every other that this node has had, so that many states share a run. */
  widened(node: number, inbox: number): number {
    const network = this.ensemble.tables.network as AnyNetwork;
    const widest = this.widest.get(node, 0);
    if (widest === MISSING) return this.widest.set(node, 0, inbox);
    if (network.includes(widest, inbox)) return widest;
    const wider = network.contents(inbox).reduce((all, message) => network.add(all, message), widest);
    return this.widest.set(node, 0, wider);
  }

  /** All that a node may stand for: one server set, and others for the servers in it that wait. */
  all(node: number, inbox: number): readonly number[] {
    const { space, real, tables } = this.ensemble;
    const hides =
      tables.representatives[node] === undefined && (space.folding !== null || space.machine !== real);
    const key = hides ? inbox : EMPTY_INBOX;
    const known = this.byInbox.get(node, key);
    return this.choices[
      known === MISSING ? this.byInbox.set(node, key, this.choices.push(this.behind(node, key)) - 1) : known
    ];
  }

  envelope(to: number, message: number): number {
    this.messages[message] ??= this.abstraction.tables.message(this.ensemble.tables.messages.values[message]);
    return envelopeOf(to, this.messages[message]);
  }

  private behind(node: number, inbox: number): number[] {
    const { ensemble } = this;
    const { space, real, tables } = ensemble;
    if (ensemble.nodeOf(node).view.state !== 'LOOKING') return [this.exact(node)];
    const nodes = space.folding ? [...quietClosure(space.machine, node, inbox).keys()] : [node];
    const servers = nodes.map((other) => ensemble.nodeOf(other));
    const evidence = tables.network
      .contents(space.machine === real ? EMPTY_INBOX : inbox)
      .map((message) => tables.messages.values[message] as Notification);
    return this.abstraction.of(servers, evidence);
  }
}
