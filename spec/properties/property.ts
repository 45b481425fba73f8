import type { Event, Step } from '../cluster/action.js';
import { type Cluster, serverOf, type Transition } from '../cluster/cluster.js';
import type { History } from '../cluster/history.js';
import type { Setup } from '../cluster/setup.js';
import { sameValue } from '../server/canonical-key.js';
import type { Server, View } from '../server/server.js';

/** What a property sees of a state: never a tally, a finalize wait or the network. */
export interface World {
  readonly servers: readonly View[];
  readonly history: History;
  readonly setup: Setup;
}

/** A step that changed a view, or a refused boot: the one or two servers in it, before and after, with the actor first. */
export interface Change {
  readonly event: Event;
  readonly before: readonly View[];
  readonly after: readonly View[];
}

export interface Property {
  readonly name: string;
  /** `always` is violated where `test` is false. `sometimes` is possible where `test` is true. */
  readonly kind: 'always' | 'sometimes';
  readonly claim: string;
  /** Makes it a property of steps: it is tested just after each step for which this is true. */
  when?(change: Change): boolean;
  test(world: World, change?: Change): boolean;
}

export function worldOf({ servers, history }: Cluster, setup: Setup): World {
  return { servers: servers.map(({ view }) => view), history, setup };
}

/** A refused boot is the one step that changes no view and that properties see. */
export function isRefusedBoot({ event }: Pick<Step, 'event'>): boolean {
  return event.kind === 'boot-refused';
}

/** Undefined for a step that no property sees. */
function changeOf(actors: readonly Server[], step: Step): Change | undefined {
  const change = changeBy(actors, step);
  const isSeen = isRefusedBoot(step) || change.after.some((view, at) => !sameValue(view, change.before[at]));
  return isSeen ? change : undefined;
}

export function changeIn({ before, step }: Transition): Change | undefined {
  const actors = [step.server, step.peer].flatMap((next) => (next && serverOf(before, next.view.id)) ?? []);
  return changeOf(actors, step);
}

/** For a step that is known to change a view. */
export function changeBy(actors: readonly Server[], { event, server, peer }: Step): Change {
  const before = actors.map(({ view }) => view);
  return { event, before, after: peer ? [server.view, peer.view] : [server.view] };
}
