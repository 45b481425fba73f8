import type { Stop } from '../documents/verdict-schema.js';
import { Pacer } from '../engine/pacer.js';
import type { Watcher } from '../engine/search.js';
import type { Unfolded } from '../engine/unfolding.js';
import type { Exploration } from './exploration.js';
import { type Control, countsOf } from './limits/control.js';
import { type AbstractWitness, Monitor, type Reserve } from './monitor.js';
import type { Property, Types } from './protocol.js';
import { isWitness } from './verdicts.js';

/** Searches from one start state within its limits, and finds real steps for what the monitor has met. */
export class PropertySearch<T extends Types, E extends Exploration<T> = Exploration<T>> {
  /** Null while the search goes on, and if it finishes. Setting it ends the search. */
  stoppedBy: Stop | null = null;
  readonly pacer = new Pacer(() => this.shouldStop());
  readonly exploration: E;
  readonly monitor: Monitor<T>;

  constructor(
    explore: (poll: () => void) => E,
    properties: readonly Property<T>[],
    private readonly control: Control,
    reserve?: Reserve,
  ) {
    this.exploration = explore(this.pacer.poll);
    this.monitor = new Monitor(this.exploration, properties, reserve);
  }

  /** `also` is for a protocol that checks more than its properties, or ends the search early. */
  async run(also: Pick<Watcher, 'onExpand' | 'ignoresOrder' | 'isDone'> = {}): Promise<void> {
    const { monitor, control } = this;
    const { search } = this.exploration;
    const watcher: Watcher = {
      onState: (state, id) => monitor.onState(state, id),
      onEdge: (edge, actor, from, next) => monitor.onEdge(edge, actor, from, next),
      onExpand(state, id) {
        monitor.onExpand(state, id);
        return also.onExpand?.(state, id);
      },
      ignoresOrder: also.ignoresOrder,
      isDone: () => {
        if (search.visited.size > control.maxStates) this.stoppedBy ??= 'max-states';
        return (also.isDone?.() ?? false) || this.stoppedBy !== null;
      },
    };
    await search.run(watcher, this.pacer);
  }

  shouldStop(): boolean {
    const { search } = this.exploration;
    this.stoppedBy ??= this.control.stopReason({ ...countsOf(search), shareDone: search.shareDone });
    return this.stoppedBy !== null;
  }

  /** Real steps for the first of these that has any. Null if all are spurious, as those of an abstraction may be. */
  concretise(witnesses: readonly AbstractWitness[]): Unfolded | null {
    const { monitor } = this;
    const { unfolding, system } = this.exploration;
    for (const { id, hop, becomes } of witnesses) {
      const reached = unfolding.reach(id);
      const end = reached && hop ? unfolding.follow(reached, hop) : reached;
      if (!end) continue;
      if (!becomes) return end;
      const canBecome = (index: number): unknown =>
        unfolding.quietlyBecome(
          end.state,
          index,
          (node) => monitor.partOf(node) === monitor.partOf(becomes[index]),
        );
      if (system.model.passive?.every(canBecome)) return end;
    }
    return null;
  }

  /** The actions that lead to `end`, without those that the property does not need. */
  actionsShowing(property: Property<T>, end: Unfolded): T['action'][] {
    const { exploration } = this;
    return exploration.shortPathTo(end, (state, last) =>
      isWitness(property, exploration.worldOf(state), last && exploration.changeOf(last.edge)),
    );
  }
}
