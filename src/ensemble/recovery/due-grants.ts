import { canServe } from '../../../spec/calm/restarts.js';
import { grantDue } from '../../../spec/oracle/policy.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import type { State } from '../../engine/space.js';
import { TupleStore } from '../../engine/store/tuple-store.js';
import type { EnsembleSearch } from '../reductions/ensemble-search.js';
import { type ServerSets, STOPPED } from './server-sets.js';

interface Due {
  readonly grantee: ServerId | undefined;
  readonly canServe: boolean;
}

/** What an oracle that can grant makes of a state's survivors, once it has caught up. They have a bit each. */
export class DueGrants {
  /** The answer depends only on the views and the survivors, which far more states share than have them. */
  private readonly keys: TupleStore;
  private readonly key: Int32Array;
  private readonly answers: Due[] = [];

  constructor(
    private readonly ensemble: EnsembleSearch,
    private readonly abstraction: ServerSets,
  ) {
    this.key = new Int32Array(ensemble.space.size + 1);
    this.keys = new TupleStore(this.key.length);
  }

  canServe(state: State, survivors: number): boolean {
    return this.dueIn(state, survivors).canServe;
  }

  /** A survivor as its calm run finds it. */
  applyTo(serverSet: number, state: State, survivors: number): number {
    if (serverSet === STOPPED) return serverSet;
    const { id } = this.abstraction.serverOf(serverSet).view;
    return this.abstraction.withGrant(serverSet, id === this.dueIn(state, survivors).grantee);
  }

  applyToAll(choices: readonly (readonly number[])[], state: State, survivors: number): number[][] {
    return choices.map((sets) => sets.map((serverSet) => this.applyTo(serverSet, state, survivors)));
  }

  private dueIn(state: State, survivors: number): Due {
    const { ensemble, key } = this;
    const { setup, space, tables } = ensemble;
    for (let index = 0; index < space.size; index++) key[index] = tables.views[state[index]];
    key[space.size] = survivors;
    const number = this.keys.intern(key);
    if (number === this.answers.length) {
      const ids = setup.ids.filter((_, index) => (survivors >> index) & 1);
      const views = ensemble.nodesOf(state).map(({ view }) => view);
      this.answers.push({ grantee: grantDue(ids, views, setup), canServe: canServe(ids, views, setup) });
    }
    return this.answers[number];
  }
}
