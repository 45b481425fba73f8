import type { Action } from './action.js';
import { type Cluster, perform, type Transition } from './cluster.js';
import type { Setup } from './setup.js';

/** Takes one action as `perform` does, or by a rule of the caller's. Null if the action is not possible. */
export type Performer = (cluster: Cluster, action: Action, setup: Setup) => Transition | null;

/** A run of the unreduced spec that is built one action at a time. Every trace is taken through this. */
export class Walk {
  readonly transitions: Transition[] = [];

  /**
   * `cluster` is where the next step starts. A caller may replace it between steps, to lose a message, say.
   */
  constructor(
    public cluster: Cluster,
    readonly setup: Setup,
  ) {}

  get actions(): Action[] {
    return this.transitions.map(({ action }) => action);
  }

  /** False, with nothing changed, if the action is not possible now. */
  take(action: Action, performer: Performer = perform): boolean {
    const transition = performer(this.cluster, action, this.setup);
    if (transition) this.record(transition);
    return transition !== null;
  }

  /** Stops at the first action that is not possible, and is then false. */
  takeAll(actions: readonly Action[]): boolean {
    return actions.every((action) => this.take(action));
  }

  /** Takes each action that is possible when its turn comes, and passes over the others. */
  takePossible(actions: readonly Action[], performer?: Performer): this {
    for (const action of actions) this.take(action, performer);
    return this;
  }

  /** Adds a step that has been worked out already. */
  record(transition: Transition): void {
    this.transitions.push(transition);
    this.cluster = transition.after;
  }
}
