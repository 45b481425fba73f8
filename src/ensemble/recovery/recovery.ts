import { isSettledBut } from '../../../spec/bugs/known.js';
import type { Action } from '../../../spec/cluster/action.js';
import type { Cluster } from '../../../spec/cluster/cluster.js';
import { grantMakesQuorum } from '../../../spec/oracle/verifier.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { includesQuorum, subsetsOf } from '../../../spec/server/quorum.js';
import { isRunning } from '../../../spec/server/server.js';
import type { Envelope, Notification } from '../../../spec/server/vote.js';
import { NONE } from '../../engine/edge.js';
import type { State } from '../../engine/space.js';
import type { Unfolded } from '../../engine/unfolding.js';
import type { EnsembleSearch } from '../reductions/ensemble-search.js';
import { AllCalmRuns } from './all-calm-runs.js';
import { CalmRuns } from './calm-runs.js';
import { Concretisation } from './concretisation.js';
import { DueGrants } from './due-grants.js';
import { echoAmong } from './echoes.js';
import { type ChosenSchedule, failingSchedule } from './failing-schedule.js';
import { RECIPIENT_BITS, RECIPIENT_MASK, ServerSets, STOPPED } from './server-sets.js';
import type { Labels } from './shared/labels.js';
import { ALL_STARTS, NO_STARTS } from './shared/start-sets.js';

const ONLY_STOPPED: readonly number[] = [STOPPED];
const NO_MAIL: readonly number[] = [];
/** Calm runs that have met more server sets than this are begun afresh, to bound the memory of a long job. */
const MOST_KEPT_SETS = 200_000;

/** Real steps, and the servers to stop after them, from where the calm schedule seems not to settle. */
export interface Failure {
  readonly actions: readonly Action[];
  readonly stopped: readonly ServerId[];
}

/** The survivors with which a state may not recover, and start states in which it may not. */
export interface Alarm {
  readonly survivors: number;
  readonly starts: number;
  /** Under every schedule: an old envelope whose answers may never end. */
  readonly echo?: number;
}

/** Asks of a search's states whether they recover. A set of servers is a number, with a bit for each. */
export class Recovery {
  readonly calmOrder: readonly ServerId[];
  readonly triesEveryOrder: boolean;
  private runs: CalmRuns | AllCalmRuns;
  private readonly concretisation: Concretisation;
  private readonly grants: DueGrants | undefined;
  /** The sets of servers that have a quorum, or may have one by a grant, the largest first. */
  private readonly quorate: readonly number[];
  /** A run whose first step leads to another state of the search is left to that state. */
  private readonly skips: boolean;
  /** Runs are first tried with every message that a server has had in any state, which many states share. */
  private readonly widens: boolean;
  /** The handshake of a learner whose leader is stopped is forgotten. */
  private readonly strands: boolean;
  /** A run may be left to the state in which the links next run empty, since the search meets that too. */
  private readonly skipsMail: boolean;

  /** The servers' indexes in the search, in the calm order. */
  private readonly indexes: readonly number[];

  /**
   * Only `any` may have a `schedule` that is not by id. `labels` is for a search that start states share.
   * `kept` holds the calm runs of earlier searches under the same conditions and rules.
   */
  constructor(
    private readonly ensemble: EnsembleSearch,
    schedule: readonly ServerId[] | 'all' = ensemble.setup.ids,
    { labels, kept }: { readonly labels?: Labels; readonly kept?: Map<string, unknown> } = {},
  ) {
    const { ids, quorum, oraclePolicy } = ensemble.setup;
    const calmOrder = schedule === 'all' ? ids : schedule;
    this.calmOrder = calmOrder;
    this.triesEveryOrder = schedule === 'all';
    const ordered = { ...ensemble.setup, ids: calmOrder };
    const newSets = (): ServerSets => new ServerSets(ordered, ensemble.assumes, ensemble.tuning, labels);
    this.runs = this.triesEveryOrder
      ? new AllCalmRuns(ordered, newSets(), ensemble.reductions)
      : keptRuns(kept, `${calmOrder} ${[...ensemble.reductions]}`, () => new CalmRuns(ordered, newSets()));
    this.indexes = calmOrder.map((id) => ids.indexOf(id));
    this.concretisation = new Concretisation(ensemble, this.runs.abstraction);
    this.grants = oraclePolicy && new DueGrants(ensemble, this.runs.abstraction);
    this.strands = ensemble.reductions.has('dead-data');
    this.skips = ensemble.reductions.has('calm-skip');
    this.widens = this.skips && ensemble.reductions.has('tallies');
    const {
      network,
      ensemble: { observers },
    } = ensemble.setup;
    // Under every schedule, mail that never runs out is looked for in each state, and so need not be assumed away.
    const drains = this.triesEveryOrder || ensemble.assumes.linksDrain;
    this.skipsMail = this.skips && drains && (network === 'any' || observers.length === 0);
    this.quorate = subsetsOf(ids)
      .filter((set) => includesQuorum(quorum, set) || (oraclePolicy && grantMakesQuorum(quorum)))
      .sort((a, b) => b.length - a.length)
      .map((set) => set.reduce((bits, id) => bits | (1 << ids.indexOf(id)), 0));
  }

  /** From now on, a run that fails in one of these known ways raises no alarm. */
  excuse(symptoms: readonly string[]): void {
    this.runs = this.runs.endingAt((views, setup) => isSettledBut(symptoms, views, setup));
  }

  /** Every message of a calm run so far. */
  get messages(): readonly unknown[] {
    return this.runs.abstraction.tables.messages.values;
  }

  /** The first set of survivors with which this state may not recover. Null if it recovers with every set. */
  alarm(state: State, starts = ALL_STARTS): Alarm | null {
    const busy = this.skips ? this.busySets(state) : [];
    let running = 0;
    for (let index = 0; index < this.ensemble.space.size; index++)
      if (isRunning(this.ensemble.nodeOf(state[index]).view)) running |= 1 << index;
    const echo = this.triesEveryOrder ? this.echoIn(state, running) : undefined;
    if (echo !== undefined) return { survivors: running, starts, echo };
    for (const survivors of this.quorate) {
      if ((survivors & ~running) !== 0 || this.grants?.canServe(state, survivors) === false) continue;
      const mail = this.mailOf(state, survivors);
      const isLeftToAnother = mail.length > 0 ? this.skipsMail : busy.some((set) => (set & ~survivors) === 0);
      if (isLeftToAnother) continue;
      // More evidence only adds runs, so if all of those settle, there is no need to be exact.
      if (this.widens && this.failing(this.choicesOf(state, survivors, true), mail, starts) === NO_STARTS)
        continue;
      const failing = this.failing(this.choicesOf(state, survivors), mail, starts);
      if (failing !== NO_STARTS) return { survivors, starts: failing };
    }
    return null;
  }

  /**
   * If calm runs try every disk of an observer, each state must come here before any goes to `alarm`.
   * Knowing each server's widest inbox in advance also lets more of the runs be shared.
   */
  foresee(state: State): void {
    const { space } = this.ensemble;
    for (let index = 0; index < space.size; index++) {
      const server = this.ensemble.nodeOf(state[index]);
      if (server.view.state === 'OBSERVING') this.runs.abstraction.observerDisks.note(server);
      if (server.view.state === 'LOOKING' && this.widens)
        this.concretisation.widened(state[index], state[space.inboxesAt + index]);
    }
  }

  /** Replaces each hidden tally in turn by a real one with which the run still fails. Null for a false alarm. */
  concretise(id: number, { survivors, echo }: Pick<Alarm, 'survivors' | 'echo'>): Failure | null {
    const { search, unfolding, setup } = this.ensemble;
    const state = search.stateOf(id);
    const mailAt = (end: State): readonly number[] =>
      echo === undefined ? this.mailOf(end, survivors) : this.inInboxes(end).filter((one) => one === echo);
    const mail = mailAt(state);
    const choices = this.choicesOf(state, survivors);
    let reached: Unfolded | null = unfolding.reach(id);
    for (let index = 0; reached && index < choices.length; index++) {
      if (choices[index][0] === STOPPED) continue;
      const pin = (node: number): boolean => {
        choices[index] = [this.survivor(node, state, survivors)];
        return this.failing(choices, mail, ALL_STARTS) !== NO_STARTS;
      };
      const steps = unfolding.quietlyBecome(reached.state, index, pin);
      reached = steps && unfolding.extend(reached, steps, index);
    }
    if (!reached || mailAt(reached.state).length < mail.length) return null;

    const isUp = (end: State, index: number): boolean => isRunning(this.ensemble.nodeOf(end[index]).view);
    const survives = (index: number): boolean => ((survivors >> index) & 1) === 1;
    let last = reached.state;
    const actions = this.ensemble.shortPathTo(reached, (end) => {
      if (setup.ids.some((_, index) => survives(index) && !isUp(end, index))) return false;
      if (this.grants?.canServe(end, survivors) === false) return false;
      const servers = this.indexes.map((index) =>
        survives(index) ? this.survivor(end[index], end, survivors) : STOPPED,
      );
      // A whole election has too many orders to try from each shorter path.
      const endsEarly = this.triesEveryOrder && this.skips;
      const fails = this.runs.mayFail(servers, mailAt(end), endsEarly, ALL_STARTS) !== NO_STARTS;
      if (fails) last = end;
      return fails;
    });
    return {
      actions,
      stopped: setup.ids.filter((_, index) => !survives(index) && isUp(last, index)),
    };
  }

  /** For a real state in which some schedule seems to fail: one that does, if it can be found. */
  failingSchedule(cluster: Cluster, { echo }: Alarm): ChosenSchedule | undefined {
    const { runs, ensemble } = this;
    if (!(runs instanceof AllCalmRuns)) return undefined;
    const envelopeOf = (number: number): Envelope => ({
      to: ensemble.setup.ids[number & RECIPIENT_MASK],
      message: this.messages[number >> RECIPIENT_BITS] as Notification,
    });
    const inFlight = echo === undefined ? [] : [envelopeOf(echo)];
    return failingSchedule({ ...cluster, inFlight }, ensemble, runs.endsWell, this.skips);
  }

  /** One real server, as the calm run from this state finds it. */
  private survivor(node: number, state: State, survivors: number): number {
    const serverSet = this.concretisation.exact(node);
    return this.grants?.applyTo(serverSet, state, survivors) ?? serverSet;
  }

  private echoIn(state: State, running: number): number | undefined {
    if (this.ensemble.assumes.linksDrain || !this.quorate.includes(running)) return undefined;
    if (this.grants?.canServe(state, running) === false) return undefined;
    return echoAmong(this.inInboxes(state), this.choicesOf(state, running), this.runs.abstraction);
  }

  /** Those of `starts` in which the first choice of server sets that may not settle fails, if there is one. */
  private failing(
    choices: readonly (readonly number[])[],
    mail: readonly number[],
    starts: number,
    chosen: number[] = [],
    place = 0,
  ): number {
    if (place < choices.length) {
      for (const serverSet of choices[this.indexes[place]]) {
        if (this.skips && mail.length === 0 && this.runs.abstraction.isWaiting[serverSet]) continue;
        chosen[place] = serverSet;
        const failing = this.failing(choices, mail, starts, chosen, place + 1);
        if (failing !== NO_STARTS) return failing;
      }
      return NO_STARTS;
    }
    return this.runs.mayFail(chosen, mail, this.skipsMail && this.ensemble.setup.network === 'any', starts);
  }

  private choicesOf(state: State, survivors: number, isWide = false): (readonly number[])[] {
    const { space, tables } = this.ensemble;
    const { concretisation } = this;
    const choices: (readonly number[])[] = [];
    for (let index = 0; index < space.size; index++) {
      const node = state[index];
      const inbox = state[space.inboxesAt + index];
      const leader = tables.partners[node] ?? index;
      const widens = isWide && tables.representatives[node] === undefined;
      if (((survivors >> index) & 1) === 0) choices.push(ONLY_STOPPED);
      else if (this.strands && ((survivors >> leader) & 1) === 0) choices.push(concretisation.stranded(node));
      else choices.push(concretisation.all(node, widens ? concretisation.widened(node, inbox) : inbox));
    }
    return this.grants?.applyToAll(choices, state, survivors) ?? choices;
  }

  /** Who takes each step of the handshake that is possible now. */
  private busySets(state: State): number[] {
    const { space, tables } = this.ensemble;
    const sets: number[] = [];
    for (let index = 0; index < space.size; index++) {
      const node = state[index];
      const partner = tables.partners[node];
      const isBusy =
        partner === undefined
          ? tables.representatives[node] !== undefined &&
            this.runs.abstraction.handshake(this.concretisation.exact(node), NONE)
          : space.machine.jointEdges(node, state[partner]).length > 0;
      if (isBusy) sets.push((1 << index) | (1 << (partner ?? index)));
    }
    return sets;
  }

  private mailOf(state: State, survivors: number): readonly number[] {
    if (this.ensemble.setup.network === 'any') return NO_MAIL;
    return this.inInboxes(state).filter((envelope) => (survivors >> (envelope & RECIPIENT_MASK)) & 1);
  }

  private inInboxes(state: State): number[] {
    const { setup, space, tables } = this.ensemble;
    return setup.ids.flatMap((_, to) =>
      tables.network
        .contents(state[space.inboxesAt + to])
        .map((message) => this.concretisation.envelope(to, message)),
    );
  }
}

function keptRuns(kept: Map<string, unknown> | undefined, key: string, make: () => CalmRuns): CalmRuns {
  const earlier = kept?.get(key);
  const runs =
    earlier instanceof CalmRuns && earlier.abstraction.isWaiting.length < MOST_KEPT_SETS ? earlier : make();
  kept?.set(key, runs);
  return runs;
}
