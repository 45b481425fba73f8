import type { Action, Step } from '../cluster/action.js';
import { EVERYWHERE, isSettled, nextTurn, type Reach, sendsChatter, urgentAction } from '../cluster/calm.js';
import { type Cluster, perform, sameLink, serverOf, type Transition } from '../cluster/cluster.js';
import type { Setup } from '../cluster/setup.js';
import { failsToLead } from '../connections/faults.js';
import { type Link, linksOf } from '../connections/state.js';
import { canonicalKey, sameValue } from '../server/canonical-key.js';
import type { ServerId } from '../server/ensemble.js';
import { isRunning, type Server } from '../server/server.js';
import type { Envelope } from '../server/vote.js';
import { isFlooded, linkSummary, liveLinks, serveLinks, type Traffic } from './links.js';
import { repeats, type Shape, shapeOf } from './repeats.js';

/** A calm run that is longer than this has no answer. An election of five takes about 150 steps. */
const MAX_CALM_STEPS = 20_000;

export interface CalmRun {
  /** `stuck`: nothing more changes, and not everyone is behind one leader. */
  readonly end: 'settled' | 'stuck' | 'cycle' | 'out-of-steps';
  readonly transitions: readonly Transition[];
  readonly cluster: Cluster;
  /** For a cycle, the index of the transition where it begins. */
  readonly loop?: number;
}

/** A state that the run may come back to. Two visits make a cycle if their shapes repeat in one `context`. */
interface Landmark {
  readonly kind: 'landmark';
  readonly transitions: readonly Transition[];
  readonly cluster: Cluster;
  /** What the schedule itself remembers, apart from the state. */
  readonly context: unknown;
  shape(): Shape;
}

/** A server has just given up. `served` lists those that have had their turn to. */
interface GiveUp {
  readonly kind: 'give-up';
  readonly cluster: Cluster;
  readonly served: readonly ServerId[];
}

/** Runs the calm schedule until it ends or repeats itself. */
export function settle(start: Cluster, setup: Setup, reach: Reach = EVERYWHERE): CalmRun {
  const visited = new Map<string, { shape: Shape; at: number }[]>();
  const schedule = calmSchedule(start, setup, reach);
  for (;;) {
    const { done, value } = schedule.next();
    if (done) return value;
    if (value.kind !== 'landmark') continue;
    const { transitions, cluster, context } = value;
    const shape = value.shape();
    const key = canonicalKey(context) + shape.skeleton;
    const visits = visited.get(key) ?? [];
    const loop = visits.findLast((visit) => repeats(visit.shape, shape))?.at;
    if (loop !== undefined) return { end: 'cycle', transitions, cluster, loop };
    visited.set(key, [...visits, { shape, at: transitions.length }]);
  }
}

/** The steps of a calm run, which may go round in a cycle. A message that cannot reach its server stays in flight. */
export function* calmSchedule(
  start: Cluster,
  setup: Setup,
  reach: Reach = EVERYWHERE,
): Generator<Landmark | GiveUp, CalmRun> {
  const transitions: Transition[] = [];
  let cluster = start;
  let served: readonly ServerId[] = [];
  /** As it was before the resends whose answers are being delivered. */
  let beforeResend: Cluster | null = null;
  let deliveries = 0;
  let hasReset = false;
  const chatter = new Set<Envelope['message']>();

  const act = (action: Action): void => {
    const transition = perform(cluster, action, setup);
    if (!transition) throw new Error(`the calm schedule chose an impossible ${action.action}`);
    transitions.push(transition);
    cluster = withBroadcastInOrder(transition.after, transition.step, setup);
    hasReset ||= transition.step.server.view.round < 0;
    // What a new connection carries is an old message like any other.
    if (action.action === 'connect') {
      const isOfPair = ({ from, to }: Link): boolean =>
        [from, to].every((id) => id === action.server || id === action.peer);
      for (const { last, queue } of linksOf(cluster.connections ?? []).filter(isOfPair))
        for (const message of [last ?? [], queue ?? []].flat()) chatter.delete(message);
    }
    if (!sendsChatter(transition.step, setup, cluster.servers)) return;
    chatter.add(transition.step.sent[0].message);
    if (setup.network === 'any')
      cluster = { ...cluster, inFlight: cluster.inFlight.filter(({ message }) => !chatter.has(message)) };
  };
  const traffic: Traffic = {
    connections: () => cluster.connections ?? [],
    act,
    reach,
    isChatter: (message) => chatter.has(message),
  };
  const landmark = (context: unknown): Landmark => ({
    kind: 'landmark',
    transitions,
    cluster,
    context: [context, hasReset],
    shape: () =>
      shapeOf(
        cluster.servers,
        hasReset,
        liveLinks(cluster.connections ?? [], cluster.servers, traffic.isChatter),
      ),
  });

  while (transitions.length < MAX_CALM_STEPS) {
    if (cluster.connections && serveLinks(traffic)) {
      if (isFlooded(cluster.connections)) break;
      if (++deliveries > 2 * setup.ids.length) yield landmark('traffic');
      continue;
    }
    const mail = cluster.inFlight.filter((envelope, at, all) => {
      const server = serverOf(cluster, envelope.to);
      // On `fifo` chatter cannot be lost, so it waits until another message is behind it.
      const isDue =
        !chatter.has(envelope.message) ||
        all.slice(at).some((other) => sameLink(other, envelope) && !chatter.has(other.message));
      return isDue && server && isRunning(server.view) && reach(envelope.to, envelope.message.from);
    });
    if (mail.length > 0) {
      // Votes that chase each other never leave the links empty, so a long burst of mail may hold a cycle too.
      if (++deliveries > 2 * setup.ids.length ** 2) yield landmark(mail);
      act({ action: 'deliver', server: mail[0].to, message: mail[0].message });
      continue;
    }
    deliveries = 0;

    const resendsAreFutile = beforeResend !== null && isUnchanged(beforeResend, cluster);
    beforeResend = null;
    const { connections } = cluster;
    const inTouch = inCalmOrder(cluster, setup).filter(({ view }) => !failsToLead(connections, view));
    const urgent = urgentAction(inTouch, setup, reach);
    if (urgent) {
      act(urgent);
      continue;
    }
    const views = inCalmOrder(cluster, setup).map(({ view }) => view);
    if (isSettled(views, setup, reach)) return { end: 'settled', transitions, cluster };
    yield landmark({ served, resendsAreFutile });

    const looking = views.filter(({ state }) => state === 'LOOKING');
    if (looking.length > 0 && !resendsAreFutile) {
      beforeResend = cluster;
      for (const { id } of looking) act({ action: 'timeout', server: id });
      continue;
    }
    // A leader that cannot bind its port knows at once, so it does not wait for a turn.
    const portless = views.filter((view) => failsToLead(connections, view));
    for (const { id } of portless) act({ action: 'give-up', server: id });
    const turn = nextTurn(
      inCalmOrder(cluster, setup).map(({ view }) => view),
      served,
      setup,
      reach,
    );
    if (!turn && portless.length === 0) return { end: 'stuck', transitions, cluster };
    if (turn) act({ action: 'give-up', server: turn.server });
    served = turn?.served ?? served;
    yield { kind: 'give-up', cluster, served };
  }
  return { end: 'out-of-steps', transitions, cluster };
}

function inCalmOrder({ servers }: Cluster, { ids, calmOrder }: Setup): Server[] {
  return calmOrder.map((id) => servers[ids.indexOf(id)]);
}

/** A step sends its reply, if it has one, and then its broadcast, which it addresses in id order. */
export function broadcastOf({ event, sent }: Step): readonly Envelope[] {
  return 'reply' in event && event.reply ? sent.slice(1) : sent;
}

function withBroadcastInOrder(cluster: Cluster, step: Step, { ids, calmOrder }: Setup): Cluster {
  if (calmOrder === ids) return cluster;
  const broadcast = broadcastOf(step);
  const placeOf = (envelope: Envelope): number =>
    broadcast.includes(envelope) ? calmOrder.indexOf(envelope.to) : -1;
  return { ...cluster, inFlight: cluster.inFlight.toSorted((a, b) => placeOf(a) - placeOf(b)) };
}

function isUnchanged(before: Cluster, after: Cluster): boolean {
  return (
    sameValue(before.servers, after.servers) &&
    linkSummary(before.connections ?? []) === linkSummary(after.connections ?? [])
  );
}

/**
 * For `recovers`. On `any`, whatever was in flight when the faults stopped is lost. A state on `fifo` has
 * no order between its links, so they are served by recipient and then by sender.
 */
export function startOfCalm(cluster: Cluster, setup: Setup): Cluster {
  const inFlight = setup.network === 'any' ? [] : cluster.inFlight;
  return {
    ...cluster,
    inFlight: inFlight.toSorted((a, b) => a.to - b.to || a.message.from - b.message.from),
  };
}
