import { sameAction } from '../../../spec/cluster/cluster.js';
import type { History } from '../../../spec/cluster/history.js';
import { type Budgets, FAULTS, type Setup } from '../../../spec/cluster/setup.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import type { Server } from '../../../spec/election/server.js';
import { type Change, changeOf, type World } from '../../../spec/properties/property.js';
import type { RuleSet } from '../../../spec/releases/rule-set.js';
import { type Edge, Machine, NONE } from '../../engine/machine.js';
import type { AnyModel } from '../../engine/model.js';
import { type Hop, Search } from '../../engine/search.js';
import { type Goal, shrink } from '../../engine/shrinking.js';
import { type Beginning, Space, type State } from '../../engine/space.js';
import { Tables } from '../../engine/tables.js';
import { stepsTo, type Unfolded, Unfolding } from '../../engine/unfolding.js';
import type { Reduction } from '../check/job.js';
import { type Assumptions, assumptionsOf } from './assumptions.js';
import { staleTallyModel, tallyFreeModel, withoutBallots } from './guessing-models.js';
import { labelOf, specModel } from './spec-model.js';

/** The engine set up for one start state, and the way back from its numbers to the spec's values. */
export class EnsembleSearch {
  readonly setup: Setup;
  readonly assumes: Assumptions;
  readonly tables: Tables;
  /** The spec itself. `space.machine` is this too, unless tallies are guessed. */
  readonly real: Machine;
  /** For calm runs from states whose tallies are guessed. */
  readonly stale: Machine;
  readonly space: Space;
  readonly search: Search;
  readonly unfolding: Unfolding;
  private readonly plain: Space;
  private readonly beginning: Beginning;

  constructor(
    start: Start,
    ruleSet: RuleSet,
    budgets: Budgets,
    readonly reductions: ReadonlySet<Reduction>,
    poll: () => void,
  ) {
    const { setup, cluster } = begin(start, ruleSet.rules);
    const model = specModel(setup, budgets);
    this.setup = setup;
    this.assumes = assumptionsOf(ruleSet, setup.quorum);
    this.tables = new Tables(model as AnyModel, setup.network);
    this.real = new Machine(model as AnyModel, this.tables);
    this.stale = new Machine(staleTallyModel(model, setup, this.assumes) as AnyModel, this.tables);

    const guesses = reductions.has('tallies');
    const machine = guesses
      ? new Machine(tallyFreeModel(model, setup, this.assumes) as AnyModel, this.tables)
      : this.real;
    const shape = { size: setup.ids.length, budgets: FAULTS.map((fault) => budgets[fault]) };
    const replies = reductions.has('replies');
    this.plain = new Space(this.real, shape);
    this.space = new Space(machine, { ...shape, replies, fold: reductions.has('fold'), poll });

    const mail = setup.network === 'any' ? cluster.everSent : cluster.inFlight;
    this.beginning = {
      nodes: cluster.servers,
      history: cluster.history,
      mail: mail.map(({ to, message }) => ({ to: setup.ids.indexOf(to), message })),
    };
    const nodes = guesses ? cluster.servers.map(withoutBallots) : cluster.servers;
    this.search = new Search(
      this.space,
      this.space.begin({ ...this.beginning, nodes }),
      reductions.has('subsume'),
    );
    this.unfolding = new Unfolding(
      this.search,
      new Space(this.real, { ...shape, replies }),
      this.beginning,
      (edge, message) => this.namesResultingLeader(edge, message),
    );
  }

  serverOf(node: number): Server {
    return this.tables.nodes.values[node] as Server;
  }

  worldOf(state: State): World {
    return {
      servers: this.setup.ids.map((_, index) => this.serverOf(state[index]).view),
      history: this.tables.histories.values[state[this.space.historyAt]] as History,
      setup: this.setup,
    };
  }

  changeOf(edge: Edge): Change | undefined {
    if (!edge.visible) return undefined;
    const actors = edge.partnerFrom === NONE ? [edge.from] : [edge.from, edge.partnerFrom];
    return changeOf(
      actors.map((node) => this.serverOf(node)),
      labelOf(edge).step,
    );
  }

  /** The real steps to an unfolded state, without those that the goal does not need. */
  shortPathTo(end: Unfolded, isMet: Goal['isMet']): readonly Hop[] {
    const sameInput = (a: Edge, b: Edge): boolean => sameAction(labelOf(a).action, labelOf(b).action);
    return shrink(this.plain, this.plain.begin(this.beginning), stepsTo(end), { sameInput, isMet });
  }

  private namesResultingLeader(edge: Edge, message: number): boolean {
    const { leader } = this.tables.messages.values[message] as { leader: number };
    return leader === this.serverOf(edge.to).view.proposal.leader;
  }
}
