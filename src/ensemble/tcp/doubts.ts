import { isSettled } from '../../../spec/cluster/calm.js';
import type { Begun } from '../../../spec/cluster/start.js';
import { type Connections, type Link, linksOf, withLink } from '../../../spec/connections/state.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { includesQuorum, subsetsOf } from '../../../spec/server/quorum.js';
import { downServer, isRunning, type View } from '../../../spec/server/server.js';
import type { Notification } from '../../../spec/server/vote.js';
import { quietClosure } from '../../engine/quiet-closure.js';
import type { State } from '../../engine/space.js';
import type { EnsembleSearch } from '../reductions/ensemble-search.js';
import type { CalmVerdicts } from './calm-verdicts.js';
import {
  isHandshaking,
  isRestless,
  leadsWithoutPort,
  missesOwnVote,
  steadyMail,
  willDial,
} from './standstill.js';
import type { Wiring } from './wirings.js';

/** Servers of the cover on a wiring, from where the calm schedule does not settle. `tcp` may not reach it. */
export interface Doubt {
  readonly survivors: readonly ServerId[];
  /** Of each survivor. */
  readonly nodes: readonly number[];
  readonly wiring: Wiring;
}

interface Survivors {
  readonly ids: readonly ServerId[];
  readonly indexes: readonly number[];
  wirings?: readonly Wiring[];
  /** By their views: the wirings on which those can be at a standstill. */
  readonly fitting: Map<string, readonly Wiring[]>;
  /** Their nodes and inboxes that have been looked at. */
  readonly seen: Set<string>;
}

/** Crosses states of the cover with wirings, and runs the calm schedule from each standstill among them. */
export class Doubts {
  /** A standstill has a closed connection with a message waiting, or one to repeat. */
  hasMetOldMail = false;
  private readonly quorate: readonly Survivors[];
  private readonly skips: boolean;
  private readonly closures = new Map<string, readonly number[]>();
  private readonly resting = new Map<string, readonly number[]>();
  private readonly ran = new Set<string>();

  constructor(
    private readonly ensemble: EnsembleSearch,
    private readonly begun: Begun,
    private readonly calm: CalmVerdicts,
    private readonly wiringsOf: (survivors: readonly ServerId[]) => readonly Wiring[],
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
   * With `mayStop`, also for each smaller set of survivors that is a quorum. It gives null for each run that
   * settles, so that the caller can look at the clock.
   */
  *in(state: State, mayStop: boolean): Generator<Doubt | null> {
    const { space, tables } = this.ensemble;
    const { ids } = this.begun.setup;
    const least = mayStop
      ? 0
      : ids.filter((_, at) => isRunning(this.ensemble.serverOf(state[at]).view)).length;
    for (const survivors of this.quorate) {
      if (survivors.ids.length < least) return;
      const nodes = survivors.indexes.map((index) => state[index]);
      const views = nodes.map((node) => this.ensemble.serverOf(node).view);
      if (!views.every(isRunning)) continue;
      const viewKey = nodes.map((node) => tables.views[node]).join();
      const wirings = remembered(survivors.fitting, viewKey, () => this.wiringsFor(survivors, views));
      const inboxes = survivors.indexes.map((index) => state[space.inboxesAt + index]);
      if (wirings.length === 0 || !isNew(survivors.seen, `${nodes} ${inboxes}`)) continue;
      for (const [at, wiring] of wirings.entries()) {
        const choices = nodes.map((node, place) => this.restingNodes(node, inboxes[place], views, wiring));
        for (const chosen of product(choices))
          yield* this.runsFrom({ survivors: survivors.ids, nodes: chosen, wiring }, inboxes, at);
      }
    }
  }

  private wiringsFor(survivors: Survivors, views: readonly View[]): readonly Wiring[] {
    const { setup } = this.begun;
    if (isSettled(views, setup)) return [];
    survivors.wirings ??= this.wiringsOf(survivors.ids);
    return survivors.wirings.filter(
      ({ connections }) =>
        !leadsWithoutPort(views, connections) &&
        !(
          this.skips &&
          (isHandshaking(views, connections, setup.context) || willDial(views, connections, setup))
        ),
    );
  }

  /** What a node can quietly become, and then stay. */
  private restingNodes(
    node: number,
    inbox: number,
    views: readonly View[],
    wiring: Wiring,
  ): readonly number[] {
    const { ensemble } = this;
    const { context } = this.begun.setup;
    const { view } = ensemble.serverOf(node);
    if (view.state !== 'LOOKING') return [node];
    const cell = `${node} ${inbox}`;
    const closure = remembered(this.closures, cell, () => [
      ...quietClosure(ensemble.real, node, inbox).keys(),
    ]);
    if (!this.skips) return closure;
    const mail = steadyMail(view, views, wiring.connections, context);
    const mailKey = mail.map((message) => ensemble.tables.message(message)).join();
    const rests = (other: number): readonly number[] =>
      remembered(this.resting, `${other} on ${mailKey}`, () =>
        isRestless(ensemble.serverOf(other), mail, context) ? [] : [other],
      );
    return remembered(this.resting, `${cell} on ${mailKey}`, () => {
      const everSent = this.everSent(view.id, inbox);
      return closure
        .flatMap(rests)
        .filter((other) => !missesOwnVote(ensemble.serverOf(other), everSent, context));
    });
  }

  /** With those that it had before the search began, which are in no inbox. */
  private everSent(id: ServerId, inbox: number): Notification[] {
    const { network, messages } = this.ensemble.tables;
    return [
      ...this.begun.transitions.flatMap(({ action }) => (action.server === id && action.message) || []),
      ...network.contents(inbox).map((number) => messages.values[number] as Notification),
    ];
  }

  /** Ends at the first run that does not settle. `rank` tells the wiring from the others of these views. */
  private *runsFrom(doubt: Doubt, inboxes: readonly number[], rank: number): Generator<Doubt | null> {
    const { survivors: ids, nodes } = doubt;
    const { connections } = doubt.wiring;
    const { tables } = this.ensemble;
    const { cluster } = this.begun;
    const servers = cluster.servers.map(({ view: { id, disk } }) =>
      ids.includes(id) ? this.ensemble.serverOf(nodes[ids.indexOf(id)]) : downServer(id, disk),
    );
    // A blank that a new connection would carry may be any message that was ever sent on its link.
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
      if (this.calm.endOf({ ...cluster, servers, connections: filled }) !== 'settled') return yield doubt;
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

function remembered<T>(known: Map<string, T>, key: string, make: () => T): T {
  const value = known.get(key) ?? make();
  known.set(key, value);
  return value;
}

function isNew(seen: Set<string>, key: string): boolean {
  return seen.size < seen.add(key).size;
}
