// Where a stage of an upgrade can end: the states in which the operator would restart the next server.

import type { Action } from '../../../spec/cluster/action.js';
import { type Budgets, FAULTS } from '../../../spec/cluster/setup.js';
import { dueForUpgrade, isAtRest } from '../../../spec/cluster/upgrade.js';
import type { World } from '../../../spec/properties/property.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import type { State } from '../../engine/space.js';
import { stepsTo } from '../../engine/unfolding.js';
import type { Plan } from '../job/plan.js';
import { labelOf } from '../model/spec-model.js';
import { type RestKeys, restKeysOf } from '../reductions/alike-rests.js';
import type { EnsembleSearch } from '../reductions/ensemble-search.js';
import type { Resting } from '../reductions/stage-grouping.js';

export interface Rest {
  /** For each server that may be restarted next. States with equal keys for it have the same stage to come. */
  readonly keys: ReadonlyMap<ServerId, RestKeys>;
  /** Real steps from the start of the stage. */
  readonly actions: readonly Action[];
  readonly budgetsLeft: Budgets;
  /** Only if stages are grouped. */
  readonly resting?: Resting;
}

type Met = Omit<Rest, 'actions'> & { readonly ids: number[] };

/** The same state may be met by several guesses, of which the first may have no real steps. */
const TRIES = 4;

export function keysAfter(world: World, budgetsLeft: Budgets, plan: Plan): Rest['keys'] {
  const left = FAULTS.map((fault) => budgetsLeft[fault]);
  return new Map(
    dueForUpgrade(world.servers, world.setup).map((server) => {
      const { key, keyButZxids } = restKeysOf(world, server, plan, budgetsLeft.crashes > 0);
      return [server, { key: left + key, keyButZxids: left + keyButZxids }];
    }),
  );
}

export function keyOfRest({ keys }: Pick<Rest, 'keys'>): string {
  return [...keys.values()].map(({ key }) => key).join();
}

/** Watches the search of one stage. */
export class Rests {
  private readonly met = new Map<string, Met>();

  constructor(
    private readonly ensemble: EnsembleSearch,
    private readonly plan: Plan,
  ) {}

  /** Whether the state is at rest. */
  note(state: State, id: number): boolean {
    const { ensemble } = this;
    const { space, setup } = ensemble;
    if (!this.mayBeAtRest(state)) return false;
    const world = ensemble.worldOf(state);
    if (!isAtRest(world.servers, setup)) return false;
    const left = FAULTS.map((fault, at) => [fault, space.budgets.left(state[space.spentAt], at)]);
    const budgetsLeft = Object.fromEntries(left) as Budgets;
    const keys = keysAfter(world, budgetsLeft, this.plan);
    // Under other ids another server is restarted next, so what a restart forgets still tells states apart.
    const isGrouped = this.plan.reductions.has('grouping') && keys.size > 0;
    const resting = isGrouped ? { servers: world.servers, history: world.history } : undefined;
    const key = resting ? state.subarray(0, space.spentAt).join() : keyOfRest({ keys });
    const met = this.met.get(key) ?? { keys, budgetsLeft, resting, ids: [] };
    if (met.ids.length < TRIES) met.ids.push(id);
    this.met.set(key, met);
    return true;
  }

  /** Null if one of them has no real steps behind it. */
  confirmed(): Rest[] | null {
    const rests: Rest[] = [];
    for (const { ids, ...rest } of this.met.values()) {
      const actions = this.stepsToOneOf(ids);
      if (!actions) return null;
      rests.push({ ...rest, actions });
    }
    return rests;
  }

  private stepsToOneOf(ids: readonly number[]): Action[] | undefined {
    for (const id of ids) {
      const end = this.ensemble.unfolding.reach(id);
      if (end) return stepsTo(end).map(({ edge }) => labelOf(edge).action);
    }
    return undefined;
  }

  /** A quick test that nearly every state fails. */
  private mayBeAtRest(state: State): boolean {
    for (let index = 0; index < this.ensemble.space.size; index++) {
      const { state: role, session } = this.ensemble.nodeOf(state[index]).view;
      if (role !== 'DOWN' && session?.phase !== 'serving' && session?.phase !== 'established') return false;
    }
    return true;
  }
}
