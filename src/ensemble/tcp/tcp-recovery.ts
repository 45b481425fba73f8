import type { Action } from '../../../spec/cluster/action.js';
import type { Begun, Start } from '../../../spec/cluster/start.js';
import type { RuleName } from '../../../spec/releases/rule-set.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import type { Notification } from '../../../spec/server/vote.js';
import type { Pacer } from '../../engine/pacer.js';
import type { State } from '../../engine/space.js';
import type { Unfolded } from '../../engine/unfolding.js';
import type { Plan } from '../job/plan.js';
import { assumptionsOf } from '../reductions/assumptions.js';
import type { EnsembleSearch } from '../reductions/ensemble-search.js';
import { StrictOrderTest } from '../reductions/strict-order.js';
import type { Witness } from '../search/findings.js';
import { type AbstractFailure, AbstractRecovery } from './abstract-recovery.js';
import { CalmVerdicts, stopsOf } from './calm-verdicts.js';
import { ConcreteRun, type RunOptions } from './concrete-run.js';
import { NetworkStates } from './network-states.js';

/** After this many abstract failures that no real run confirms, the verdict is left open. */
const MAX_UNCONFIRMED = 200;

/** While these rules are today's, a new connection can carry only the last message that its link took. */
const QUEUE_RULES: readonly RuleName[] = ['sendCapacity', 'repeatsLastMessage'];

interface Variant extends RunOptions {
  readonly restarts?: ServerId;
}

/** Checks `recovers` on `tcp`. It holds if there is no abstract failure. Only a real run can violate it. */
export class TcpRecovery {
  witness: Witness | null = null;
  private unconfirmed = 0;
  private readonly calm: CalmVerdicts;
  private readonly networks: NetworkStates;
  /** The first pass allows up to one connection fault, and each later pass has exactly one more. */
  private readonly passes: AbstractRecovery[];
  private readonly expanded: number[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly start: Start,
    private readonly begun: Begun,
    private readonly ensemble: EnsembleSearch,
    private readonly pacer: Pacer,
  ) {
    const { budgets, connectionFaults = { budget: 0, kinds: [] } } = plan;
    const restarts = budgets.crashes + budgets.wipes > 0;
    this.calm = new CalmVerdicts(begun.setup);
    this.networks = new NetworkStates(begun.cluster, begun.setup, { ...connectionFaults, restarts });
    this.passes = [this.passFor(0, 1)];
  }

  /** Examines a state during the search, with up to one fault. `shouldStop` is asked between calm runs. */
  check(state: State, id: number, shouldStop: () => boolean): void {
    this.expanded.push(id);
    for (const _ of this.examine(this.passes[0], state, id)) if (shouldStop()) return;
  }

  /** Examines every state again with two faults, then three and so on, so that a failure has the fewest. */
  async checkFurther(): Promise<void> {
    const { pacer } = this;
    for (let faults = 2; faults <= this.networks.mostFaults && !this.witness; faults++) {
      const pass = this.passFor(faults);
      this.passes.push(pass);
      for (const id of this.expanded) {
        for (const _ of this.examine(pass, this.ensemble.search.stateOf(id), id))
          if (pacer.isDue && !(await pacer.rest())) return;
      }
    }
  }

  private passFor(...faults: number[]): AbstractRecovery {
    return new AbstractRecovery(this.ensemble, this.begun, this.calm, (survivors) =>
      faults.flatMap((count) => this.networks.of(survivors, count)),
    );
  }

  /** A failure with every server up says more than one with some stopped, so only the former ends the work. */
  private *examine(pass: AbstractRecovery, state: State, id: number): Generator<void> {
    if (this.witness?.stopped?.length === 0 || this.unconfirmed >= MAX_UNCONFIRMED) return;
    yield;
    for (const failure of pass.in(state, this.witness === null)) {
      yield;
      if (!failure) continue;
      for (const attempt of this.attemptsAt(failure, this.pathTo(failure, id))) {
        const witness = this.failureAt(attempt);
        this.witness = witness ?? this.witness;
        if (witness) return;
        this.pacer.noteSlowWork();
        yield;
      }
      if (++this.unconfirmed >= MAX_UNCONFIRMED) return;
    }
  }

  /** After the search: a violation, or why there is no verdict, or null if it holds. */
  conclude(): Witness | string | null {
    if (this.witness) return this.witness;
    if (this.unconfirmed > 0)
      return 'A state of the cover does not recover, and no steps on tcp were found that lead to one like it.';
    const gap = this.gapInArgument();
    return gap && (this.failureAt(new ConcreteRun(this.begun.cluster, this.begun.setup)) ?? gap);
  }

  /** Says why the quiescent states may not stand for every state under these rules, or null if they do. */
  private gapInArgument(): string | null {
    const { ruleSet } = this.plan;
    const { setup } = this.begun;
    const { quorum, ensemble } = setup;
    const messages = this.ensemble.tables.messages.values as Notification[];
    const drains =
      assumptionsOf(ruleSet, quorum, true).linksDrain &&
      !ruleSet.changed.has('resendsOnTimeout') &&
      !ruleSet.changed.has('reactToTimeout') &&
      (!ruleSet.opaque.has('totalOrderPredicate') || new StrictOrderTest(setup).passes(messages));
    if (!drains)
      return "No failure was found, but the proof on tcp needs a strict vote order and a release's replies and resends.";
    const readsQueues =
      this.passes.some(({ hasMetOldMail }) => hasMetOldMail) || ensemble.observers.length > 0;
    return readsQueues && QUEUE_RULES.some((rule) => ruleSet.changed.has(rule))
      ? "No failure was found, but within these bounds the proof on tcp needs today's send queues."
      : null;
  }

  /**
   * The cover does not say when the faults of a network state happened. So the path to an abstract failure is
   * run on `tcp` with the faults at each point in turn: first as it is, then with a restart at that point,
   * and then with each of the `RunOptions`.
   */
  private *attemptsAt(
    { survivors, network }: AbstractFailure,
    path: readonly Action[],
  ): Generator<ConcreteRun> {
    const { cluster, setup } = this.begun;
    const hasCrashLeft = path.filter(({ action }) => action === 'crash').length < this.plan.budgets.crashes;
    const variants: Variant[] = [
      {},
      ...(hasCrashLeft ? survivors.map((restarts) => ({ restarts })) : []),
      { leavesDials: true },
      { resendsEarly: true },
    ];
    for (const { restarts, ...options } of variants) {
      for (const goesOn of [false, true]) {
        for (let cut = 0; cut <= path.length - Number(goesOn); cut++) {
          const late = goesOn ? path.slice(cut) : [];
          const run = new ConcreteRun(cluster, setup, options).follow(path.slice(0, cut), late);
          if (restarts !== undefined || options.leavesDials) run.connectAll();
          for (const strike of network.strikes) run.strike(strike);
          if (restarts !== undefined && run.take({ action: 'crash', server: restarts }))
            run.take({ action: 'start', server: restarts });
          yield run.follow(late);
          if (run.drawAnswers()) yield run;
        }
      }
    }
  }

  private failureAt({ cluster, transitions }: ConcreteRun): Witness | null {
    const stops = stopsOf(cluster, this.begun.setup).slice(0, this.witness ? 1 : undefined);
    const stopped = stops.find((ids) => ['stuck', 'cycle'].includes(this.calm.endOf(cluster, ids)));
    return stopped ? { start: this.start, actions: transitions.map(({ action }) => action), stopped } : null;
  }

  private pathTo({ survivors, nodes }: AbstractFailure, id: number): Action[] {
    const { ensemble } = this;
    const { unfolding } = ensemble;
    const indexes = survivors.map((survivor) => ensemble.setup.ids.indexOf(survivor));
    const end = indexes.reduce((reached: Unfolded | null, index, at) => {
      const steps = reached && unfolding.quietlyBecome(reached.state, index, (node) => node === nodes[at]);
      return reached && steps && unfolding.extend(reached, steps, index);
    }, unfolding.reach(id));
    if (!end) throw new Error('a state of the cover has no steps that lead to it');
    return ensemble.shortPathTo(end, (state) => indexes.every((index, at) => state[index] === nodes[at]));
  }
}
