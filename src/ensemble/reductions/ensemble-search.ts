import { sameAction } from '../../../spec/cluster/cluster.js';
import type { History } from '../../../spec/cluster/history.js';
import { type Budgets, FAULTS, type Setup } from '../../../spec/cluster/setup.js';
import { type Begun, begin, type Start } from '../../../spec/cluster/start.js';
import { type Change, changeBy, changeOf, type World } from '../../../spec/properties/property.js';
import type { RuleSet } from '../../../spec/releases/rule-set.js';
import type { Server } from '../../../spec/server/server.js';
import { type Edge, NONE } from '../../engine/edge.js';
import { Machine } from '../../engine/machine.js';
import type { AnyModel } from '../../engine/model.js';
import { type Hop, Search } from '../../engine/search.js';
import { type Goal, shrink } from '../../engine/shrink-path.js';
import { type Beginning, Space, type State } from '../../engine/space.js';
import { Tables } from '../../engine/tables.js';
import { stepsTo, type Unfolded, Unfolding } from '../../engine/unfolding.js';
import type { Reduction } from '../job/job.js';
import { labelOf, type SpecModel, specModel, type Tuning } from '../model/spec-model.js';
import { type Assumptions, assumptionsOf } from './assumptions.js';
import { deadMailPruner, withoutDeadData, withTalliedSupporters } from './dead-data.js';
import { tallyFreeModel, withoutBallots } from './guessing-models.js';
import { independentSteps } from './handshake-order.js';
import { passiveObservers } from './passive-observers.js';

/** What is searched in place of a start state that the engine has no network for. */
export interface StandIn extends Pick<Begun, 'setup' | 'cluster'> {
  widen(model: SpecModel): SpecModel;
}

/** The engine set up for one start state, and the way back from its numbers to the spec's values. */
export class EnsembleSearch {
  readonly setup: Setup;
  readonly assumes: Assumptions;
  readonly tuning: Tuning;
  readonly tables: Tables;
  /** The spec itself. `space.machine` is this too, unless tallies are guessed. */
  readonly real: Machine;
  readonly space: Space;
  readonly search: Search;
  readonly unfolding: Unfolding;
  /** With no reductions of the search. */
  readonly plain: Space;
  readonly beginning: Beginning;

  constructor(
    start: Start,
    ruleSet: RuleSet,
    budgets: Budgets,
    readonly reductions: ReadonlySet<Reduction>,
    poll: () => void,
    standIn?: StandIn,
  ) {
    const { setup, cluster } = standIn ?? begin(start, ruleSet.rules);
    if (setup.network === 'tcp') throw new Error('the engine searches tcp only through its cover');
    const replies = reductions.has('replies');
    const { forget = (server: Server): Server => server, voiceOf } = reductions.has('dead-data')
      ? withoutDeadData(setup)
      : {};
    this.tuning = {
      forget: reductions.has('supporters') ? (server) => withTalliedSupporters(forget(server)) : forget,
      voiceOf,
      ...(reductions.has('passive-observers') && passiveObservers(setup)),
      ...(reductions.has('handshake-order') && {
        isIndependent: independentSteps(start, setup.context, reductions),
      }),
    };
    const spec = specModel(setup, budgets, this.tuning);
    const model = standIn?.widen(spec) ?? spec;
    this.setup = setup;
    this.assumes = assumptionsOf(ruleSet, setup.quorum, reductions.has('strict-order'));
    this.tables = new Tables(model as AnyModel, setup.network);
    this.real = new Machine(model as AnyModel, this.tables);

    const guesses = reductions.has('tallies');
    const machine = guesses
      ? new Machine(tallyFreeModel(model, setup, this.assumes) as AnyModel, this.tables)
      : this.real;
    const shape = { size: setup.ids.length, budgets: FAULTS.map((fault) => budgets[fault]) };
    const prune = guesses && reductions.has('dead-data') ? deadMailPruner(this.tables, setup) : undefined;
    this.plain = new Space(this.real, shape);
    this.space = new Space(machine, { ...shape, replies, prune, fold: reductions.has('fold'), poll });

    const mail = setup.network === 'any' ? cluster.everSent : cluster.inFlight;
    this.beginning = {
      nodes: cluster.servers.map((server) => this.tuning.forget?.(server) ?? server),
      history: cluster.history,
      mail: mail.map(({ to, message }) => ({ to: setup.ids.indexOf(to), message })),
    };
    const { nodes } = this.beginning;
    const reduced = { ...this.beginning, nodes: guesses ? (nodes as Server[]).map(withoutBallots) : nodes };
    const hint = (edge: Edge, message: number): boolean => this.namesResultingLeader(edge, message);
    this.search = new Search(
      this.space,
      this.space.begin(reduced),
      reductions.has('subsume'),
      reductions.has('pooled-mail'),
    );
    this.unfolding = new Unfolding(this.search, this.plain, this.beginning, hint, reduced);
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
    const before = actors.map((node) => this.serverOf(node));
    // Only a step that is historic can be visible and change no view.
    return (edge.historic ? changeOf : changeBy)(before, labelOf(edge).step);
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
