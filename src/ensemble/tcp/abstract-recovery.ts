import { isSettled } from '../../../spec/cluster/calm.js';
import type { Begun } from '../../../spec/cluster/start.js';
import { type Connections, type Link, linksOf, withLink } from '../../../spec/connections/state.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { includesQuorum, subsetsOf } from '../../../spec/server/quorum.js';
import { downServer, isRunning, type View } from '../../../spec/server/server.js';
import type { Notification } from '../../../spec/server/vote.js';
import { quietClosure } from '../../engine/quiet-closure.js';
import type { State } from '../../engine/space.js';
import { remembered } from '../../engine/store/memo.js';
import type { EnsembleSearch } from '../reductions/ensemble-search.js';
import type { CalmVerdicts } from './calm-verdicts.js';
import type { NetworkState } from './network-states.js';
import {
  isChangedByMail,
  isHandshaking,
  leadsWithoutPort,
  missesOwnVote,
  resentMail,
  willDial,
} from './quiescence.js';

/** A state of the cover, on a network state, whose calm run does not settle. It may be spurious on `tcp`. */
export interface AbstractFailure {
  readonly survivors: readonly ServerId[];
  /** The engine's node for each survivor. */
  readonly nodes: readonly number[];
  readonly network: NetworkState;
}

interface Survivors {
  readonly ids: readonly ServerId[];
  readonly indexes: readonly number[];
  networks?: readonly NetworkState[];
  /** For each list of the survivors' views, the network states on which they can be quiescent. */
  readonly fitting: Map<string, readonly NetworkState[]>;
  /** Each combination of the survivors' nodes and inboxes that has been examined. */
  readonly seen: Set<string>;
}

/**
 * The cover has no connections, so this pairs each of its states with each state that the connections can be
 * in, and runs the calm schedule from every pair that can be quiescent (see quiescence.ts). The pairs include
 * all that `tcp` can reach, so if every run settles, `recovers` holds.
 */
export class AbstractRecovery {
  /** True once a quiescent state has had a closed connection with a message waiting, or one to repeat. */
  hasMetOldMail = false;
  private readonly quorate: readonly Survivors[];
  private readonly skips: boolean;
  private readonly closures = new Map<string, readonly number[]>();
  private readonly quiescent = new Map<string, readonly number[]>();
  private readonly ran = new Set<string>();

  constructor(
    private readonly ensemble: EnsembleSearch,
    private readonly begun: Begun,
    private readonly calm: CalmVerdicts,
    private readonly networksOf: (survivors: readonly ServerId[]) => readonly NetworkState[],
  ) {
    const { setup } = begun;
    this.skips = ensemble.reductions.has('calm-skip');
    this.quorate = subsetsOf(setup.ids)
      .filter((ids) => includesQuorum(setup.quorum, ids))
      .sort((a, b) => b.length - a.length)
      .map((ids) => ({
        ids,
        indexes: ids.map((id) => setup.ids.indexOf(id)),
        fitting: new Map(),
        seen: new Set(),
      }));
  }

  /**
   * Yields the failures in one state of the cover. With `mayStop`, it also stops servers in each way that
   * leaves a quorum. It yields null for each run that settles, so that the caller can look at the clock.
   */
  *in(state: State, mayStop: boolean): Generator<AbstractFailure | null> {
    const { space, tables } = this.ensemble;
    const { ids } = this.begun.setup;
    const least = mayStop ? 0 : ids.filter((_, at) => isRunning(this.ensemble.nodeOf(state[at]).view)).length;
    for (const survivors of this.quorate) {
      if (survivors.ids.length < least) return;
      const nodes = survivors.indexes.map((index) => state[index]);
      const views = nodes.map((node) => this.ensemble.nodeOf(node).view);
      if (!views.every(isRunning)) continue;
      const viewKey = nodes.map((node) => tables.views[node]).join();
      const networks = remembered(survivors.fitting, viewKey, () => this.networksFor(survivors, views));
      const inboxes = survivors.indexes.map((index) => state[space.inboxesAt + index]);
      if (networks.length === 0 || !isNew(survivors.seen, `${nodes} ${inboxes}`)) continue;
      for (const [at, network] of networks.entries()) {
        const choices = nodes.map((node, place) => this.quiescentNodes(node, inboxes[place], views, network));
        for (const chosen of product(choices))
          yield* this.runsFrom({ survivors: survivors.ids, nodes: chosen, network }, inboxes, at);
      }
    }
  }

  private networksFor(survivors: Survivors, views: readonly View[]): readonly NetworkState[] {
    const { setup } = this.begun;
    if (isSettled(views, setup)) return [];
    survivors.networks ??= this.networksOf(survivors.ids);
    return survivors.networks.filter(
      ({ connections }) =>
        !leadsWithoutPort(views, connections) &&
        !(this.skips && (isHandshaking(views, connections, setup) || willDial(views, connections, setup))),
    );
  }

  /** The nodes that this one can become by quiet steps, less those that the next resends would change. */
  private quiescentNodes(
    node: number,
    inbox: number,
    views: readonly View[],
    network: NetworkState,
  ): readonly number[] {
    const { ensemble } = this;
    const { setup } = this.begun;
    const { view } = ensemble.nodeOf(node);
    const context = setup.contextOf(view);
    if (view.state !== 'LOOKING') return [node];
    const cell = `${node} ${inbox}`;
    const closure = remembered(this.closures, cell, () => [
      ...quietClosure(ensemble.real, node, inbox).keys(),
    ]);
    if (!this.skips) return closure;
    const mail = resentMail(view, views, network.connections, setup);
    const mailKey = mail.map((message) => ensemble.tables.message(message)).join();
    const ifQuiescent = (other: number): readonly number[] =>
      remembered(this.quiescent, `${other} on ${mailKey}`, () =>
        isChangedByMail(ensemble.nodeOf(other), mail, context) ? [] : [other],
      );
    return remembered(this.quiescent, `${cell} on ${mailKey}`, () => {
      const everSent = this.everSent(view.id, inbox);
      return closure
        .flatMap(ifQuiescent)
        .filter((other) => !missesOwnVote(ensemble.nodeOf(other), everSent, context));
    });
  }

  /** The inbox, and the messages that the server took before the search began, which are in no inbox. */
  private everSent(id: ServerId, inbox: number): Notification[] {
    const { network, messages } = this.ensemble.tables;
    return [
      ...this.begun.transitions.flatMap(({ action }) => (action.server === id && action.message) || []),
      ...network.contents(inbox).map((number) => messages.values[number] as Notification),
    ];
  }

  /** Stops at the first run that does not settle. `rank` is the network state's index among those that fit. */
  private *runsFrom(
    failure: AbstractFailure,
    inboxes: readonly number[],
    rank: number,
  ): Generator<AbstractFailure | null> {
    const { survivors: ids, nodes } = failure;
    const { connections } = failure.network;
    const { tables } = this.ensemble;
    const { cluster } = this.begun;
    const servers = cluster.servers.map(({ view: { id, disk } }) =>
      ids.includes(id) ? this.ensemble.nodeOf(nodes[ids.indexOf(id)]) : downServer(id, disk),
    );
    // A blank message that a new connection would carry stands for any message ever sent on its link.
    const stale = linksOf(connections).filter(
      ({ to, queue, last }) => ids.includes(to) && (last || queue?.length),
    );
    const choices = stale.map(({ from, to }) =>
      tables.network
        .contents(inboxes[ids.indexOf(to)])
        .filter((number) => (tables.messages.values[number] as Notification).from === from),
    );
    this.hasMetOldMail ||= stale.length > 0;
    for (const mail of product(choices)) {
      if (!isNew(this.ran, `${nodes} ${rank} ${mail}`)) continue;
      const filled = stale.reduce(
        (all, link, at) => withMessage(all, link, tables.messages.values[mail[at]] as Notification),
        connections,
      );
      if (this.calm.endOf({ ...cluster, servers, connections: filled }) !== 'settled') return yield failure;
      yield null;
    }
  }
}

function withMessage(
  connections: Connections,
  { from, to, queue }: Link,
  message: Notification,
): Connections {
  return withLink(
    connections,
    from,
    to,
    queue?.length ? { queue: [message], last: null } : { last: message },
  );
}

function* product<T>(choices: readonly (readonly T[])[], chosen: readonly T[] = []): Generator<readonly T[]> {
  if (chosen.length === choices.length) yield chosen;
  else for (const choice of choices[chosen.length]) yield* product(choices, [...chosen, choice]);
}

function isNew(seen: Set<string>, key: string): boolean {
  return seen.size < seen.add(key).size;
}
