// ZooKeeper's servers from one start state, as the checker takes them, with the reductions that are on.
import type { Action } from '../../../spec/cluster/action.js';
import { sameAction } from '../../../spec/cluster/cluster.js';
import type { History } from '../../../spec/cluster/history.js';
import { type Budgets, FAULTS, type Setup } from '../../../spec/cluster/setup.js';
import { type Begun, begin, type Start } from '../../../spec/cluster/start.js';
import { type Change, changeBy, type World } from '../../../spec/properties/property.js';
import type { RunRules } from '../../../spec/releases/mix.js';
import type { Server } from '../../../spec/server/server.js';
import type { Notification } from '../../../spec/server/vote.js';
import { Exploration } from '../../checker/exploration.js';
import type { System } from '../../checker/protocol.js';
import type { Trace } from '../../documents/trace-schema.js';
import type { Reduction } from '../job/job.js';
import { outcomePart, winIn } from '../model/outcomes.js';
import { type Label, type SpecModel, specModel, type Tuning } from '../model/spec-model.js';
import { type Assumptions, assumptionsOf } from './assumptions.js';
import { deadMailPruner, withoutDeadData, withTalliedSupporters } from './dead-data.js';
import { eagerSteps } from './eager-learners.js';
import { tallyFreeModel, withoutBallots } from './guessing-models.js';
import { independentSteps } from './handshake-order.js';
import { withPassiveObservers } from './passive-observers.js';

export interface EnsembleTypes {
  readonly start: Start;
  readonly node: Server;
  readonly message: Notification;
  readonly history: History;
  readonly label: Label;
  readonly action: Action;
  readonly world: World;
  readonly change: Change;
  readonly trace: Trace;
  readonly kind: 'always' | 'sometimes';
}

export interface EnsembleSystem extends System<EnsembleTypes> {
  readonly setup: Setup;
  readonly assumes: Assumptions;
  readonly tuning: Tuning;
  readonly reductions: ReadonlySet<Reduction>;
}

/** Searched in place of a start state: it has all of that one's steps, and those that `widen` adds. */
export interface Cover extends Pick<Begun, 'setup' | 'cluster'> {
  widen(model: SpecModel): SpecModel;
}

export function ensembleSystem(
  start: Start,
  { ruleSet, budgets }: { readonly ruleSet: RunRules; readonly budgets: Budgets },
  reductions: ReadonlySet<Reduction>,
  cover?: Cover,
): EnsembleSystem {
  const { setup, cluster } = cover ?? begin(start, ruleSet);
  const { network, ids } = setup;
  if (network === 'tcp') throw new Error('the engine searches tcp only through its cover');
  const tuning = tuningOf(start, setup, reductions);
  const spec = specModel(setup, budgets, tuning);
  const model = cover?.widen(spec) ?? spec;
  const assumes = assumptionsOf(ruleSet, setup.quorum, reductions.has('strict-order'));
  const guesses = reductions.has('tallies');
  const mail = network === 'any' ? cluster.everSent : cluster.inFlight;
  return {
    ...{ setup, assumes, tuning, reductions, model, network },
    nodes: cluster.servers.map((server) => tuning.forget?.(server) ?? server),
    history: cluster.history,
    mail: mail.map(({ to, message }) => ({ to: ids.indexOf(to), message })),
    budgets: FAULTS.map((fault) => budgets[fault]),
    worldOf: (servers, history) => ({ servers: servers.map(({ view }) => view), history, setup }),
    changeOf: (actors, { step }) => changeBy(actors, step),
    actionOf: ({ action }) => action,
    sameAction,
    outcomeOf: ({ view }) => outcomePart(view),
    milestoneOf: winIn,
    uses: {
      fold: reductions.has('fold'),
      replies: reductions.has('replies'),
      subsume: reductions.has('subsume'),
      poolsMail: reductions.has('pooled-mail'),
      ...(guesses && reductions.has('dead-data') && { prunerOf: (tables) => deadMailPruner(tables, setup) }),
      ...(guesses && {
        abstraction: {
          model: tallyFreeModel(model, setup, assumes),
          of: withoutBallots,
          isLikelyNeeded: ({ leader }, { view }) => leader === view.proposal.leader,
        },
      }),
    },
  };
}

function tuningOf(start: Start, setup: Setup, reductions: ReadonlySet<Reduction>): Tuning {
  const { forget = (server: Server): Server => server, replyKeyOf } = reductions.has('dead-data')
    ? withoutDeadData(setup)
    : {};
  const tuning: Tuning = {
    forget: reductions.has('supporters') ? (server) => withTalliedSupporters(forget(server)) : forget,
    replyKeyOf,
    ...(reductions.has('handshake-order') && {
      isIndependent: independentSteps(start, setup, reductions),
    }),
    ...(reductions.has('eager-learners') && { isEager: eagerSteps(start, reductions) }),
  };
  return reductions.has('passive-observers') ? withPassiveObservers(tuning, setup) : tuning;
}

export class EnsembleSearch extends Exploration<EnsembleTypes> {
  readonly setup: Setup;
  readonly assumes: Assumptions;
  readonly reductions: ReadonlySet<Reduction>;
  readonly tuning: Tuning;

  constructor(system: EnsembleSystem, poll: () => void) {
    super(system, poll);
    this.setup = system.setup;
    this.assumes = system.assumes;
    this.reductions = system.reductions;
    this.tuning = system.tuning;
  }
}
