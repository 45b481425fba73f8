// The calm schedule of spec/calm/settle.ts, on numbers and over every hidden tally at once.
import { isSettled, nextTurn } from '../../../spec/cluster/calm.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import type { View } from '../../../spec/server/server.js';
import { NONE } from '../../engine/edge.js';
import { TupleStore } from '../../engine/store/tuple-store.js';
import { type Beliefs, RECIPIENT_BITS, RECIPIENT_MASK, TIMERS, type Turnout } from './beliefs.js';
import { NO_STARTS, type StartSets } from './shared/start-sets.js';

/** In place of the belief of a server that is down. */
export const STOPPED = -1;
/** A run that is longer than either of these is handed to `settle`, which can tell a cycle. */
const MAX_TURNS_A_SERVER = 12;
const MAX_DELIVERIES = 5000;
const TIMERS_NEXT = -1;
const TIMERS_AFTER_FUTILE_RESENDS = -2;

/** What stays the same from one moment at which the links are empty to the next. */
interface Stretch {
  /** Who has had a turn to give up, with a bit for each. */
  readonly served: number;
  readonly turns: number;
  /** The beliefs before the resends whose answers are being delivered. */
  readonly beforeResend: readonly number[] | null;
  /** It may end as soon as a view is sure to change, since the search meets that state too. */
  readonly handsOver: boolean;
}

/**
 * Its private methods return those of `starts` in which a run from there on may not settle, and change the
 * lists that they get. A search from one start state has only the sets of all and of none.
 */
export class CalmRuns {
  private readonly landmarks: TupleStore;
  /** By landmark. One that is being explored counts as failing, so that coming back to it is a cycle. */
  private readonly failing: number[] = [];
  /** By landmark: the start states for which it has been explored. */
  private readonly explored: number[] = [];
  private readonly scratch: Int32Array;
  private readonly mergesCopies: boolean;
  private readonly sets: StartSets;

  /** It serves the servers in the order of `setup.ids`. */
  constructor(
    private readonly setup: Setup,
    readonly beliefs: Beliefs,
  ) {
    this.scratch = new Int32Array(setup.ids.length + 2);
    this.landmarks = new TupleStore(this.scratch.length);
    this.mergesCopies = setup.network === 'any';
    this.sets = beliefs.sets;
  }

  /**
   * Those of `starts` in which a run from here may neither settle nor hand over. That is only a suspicion,
   * for `settle` to confirm.
   */
  doubted(beliefs: readonly number[], mail: readonly number[], handsOver: boolean, starts: number): number {
    const stretch = { served: 0, turns: 0, beforeResend: null, handsOver };
    return this.drain(stretch, beliefs.slice(), mail.slice(), 0, starts);
  }

  waits(belief: number): boolean {
    return belief !== STOPPED && this.beliefs.isWaiting[belief];
  }

  /** `mail` is letters, oldest first. Where a delivery can go several ways, the loop goes on with the last. */
  private drain(stretch: Stretch, beliefs: number[], mail: number[], from: number, starts: number): number {
    const { sets } = this;
    let failing = NO_STARTS;
    let following = starts;
    for (let at = from; at < mail.length; at++) {
      if (at > MAX_DELIVERIES) return starts;
      const to = mail[at] & RECIPIENT_MASK;
      if (beliefs[to] === STOPPED) continue;
      let last: Turnout | null = null;
      let turnout: Turnout | null = this.beliefs.after(beliefs[to], mail[at] >> RECIPIENT_BITS);
      for (; turnout; turnout = turnout.next) {
        if (stretch.handsOver && turnout.changesView) continue;
        if (sets.intersection(following, turnout.starts) === NO_STARTS) continue;
        if (last) {
          const branch = beliefs.slice();
          branch[to] = last.belief;
          const branching = sets.intersection(following, last.starts);
          const queued = this.post(mail.slice(), last.sent, at + 1, branching);
          failing = sets.union(failing, this.drain(stretch, branch, queued, at + 1, branching));
          if (failing === starts) return failing;
        }
        last = turnout;
      }
      if (!last) return failing;
      beliefs[to] = last.belief;
      following = sets.intersection(following, last.starts);
      this.post(mail, last.sent, at + 1, following);
    }
    return sets.union(failing, this.withEmptyLinks(stretch, beliefs, following));
  }

  /** Ends the finalize waits, unless resends have just changed nothing. */
  private withEmptyLinks(stretch: Stretch, beliefs: number[], starts: number): number {
    const { beforeResend, handsOver } = stretch;
    let futile = beforeResend !== null;
    for (let index = 0; index < beliefs.length; index++) {
      if (handsOver && this.waits(beliefs[index])) return NO_STARTS;
      futile &&= beforeResend?.[index] === beliefs[index];
    }
    if (futile) return this.fromLandmark(stretch, beliefs, TIMERS_AFTER_FUTILE_RESENDS, starts);
    for (let index = 0; index < beliefs.length; index++) {
      if (this.waits(beliefs[index]))
        beliefs[index] = this.beliefs.after(beliefs[index], TIMERS.finalize).belief;
    }
    return this.shakeHands(stretch, beliefs, starts);
  }

  /** Takes the handshake as far as it goes. It sends no notification. */
  private shakeHands(stretch: Stretch, beliefs: number[], starts: number, first = 0): number {
    const { sets } = this;
    const { leaders } = this.beliefs;
    for (let index = first; index < beliefs.length; index++) {
      if (beliefs[index] === STOPPED) continue;
      const at = leaders[beliefs[index]];
      if (at !== NONE && beliefs[at] === STOPPED) continue;
      const leader = at === NONE ? NONE : beliefs[at];
      let step = this.beliefs.handshake(beliefs[index], leader);
      if (step && this.beliefs.hasUnknownDisk[beliefs[index]])
        return this.fromLandmark(stretch, beliefs, index, starts);
      if (step?.next) {
        let failing = NO_STARTS;
        for (; step; step = step.next) {
          const branching = sets.intersection(starts, step.starts);
          if (branching === NO_STARTS) continue;
          const rest =
            step.actor === NONE
              ? this.shakeHands(stretch, beliefs.slice(), branching, index + 1)
              : this.shakeHands(stretch, beliefs.with(index, step.actor).with(at, step.leader), branching);
          failing = sets.union(failing, rest);
        }
        return failing;
      }
      if (!step) continue;
      beliefs[index] = step.actor;
      if (at !== NONE) beliefs[at] = step.leader;
      // Those before it had no step, and can only get one from a change in a leader.
      index = at !== NONE && step.leader === leader ? index - 1 : -1;
    }
    return this.fromLandmark(stretch, beliefs, TIMERS_NEXT, starts);
  }

  /**
   * The rest of the run depends on the servers and the turns alone. It is explored once for each start state.
   * `next` is what comes next: the timers, or the observer with this index, whose disk is unknown.
   */
  private fromLandmark(stretch: Stretch, beliefs: number[], next: number, starts: number): number {
    const { scratch, sets, explored, failing } = this;
    for (let index = 0; index < beliefs.length; index++) scratch[index] = beliefs[index] + 1;
    scratch[beliefs.length] = stretch.served;
    scratch[beliefs.length + 1] = 2 * (next - TIMERS_AFTER_FUTILE_RESENDS) + Number(stretch.handsOver);
    const landmark = this.landmarks.intern(scratch);
    if (landmark === failing.length) {
      failing.push(NO_STARTS);
      explored.push(NO_STARTS);
    }
    const fresh = sets.without(starts, explored[landmark]);
    if (fresh !== NO_STARTS) {
      explored[landmark] = sets.union(explored[landmark], fresh);
      failing[landmark] = sets.union(failing[landmark], fresh);
      const found =
        next < 0
          ? this.fireTimers(stretch, beliefs, next === TIMERS_AFTER_FUTILE_RESENDS, fresh)
          : this.tryEachDisk(stretch, beliefs, next, fresh);
      failing[landmark] = sets.union(sets.without(failing[landmark], fresh), found);
    }
    return sets.intersection(starts, failing[landmark]);
  }

  private tryEachDisk(stretch: Stretch, beliefs: number[], observer: number, starts: number): number {
    let failing = NO_STARTS;
    for (const belief of this.beliefs.withEachDisk(beliefs[observer]))
      failing = this.sets.union(failing, this.shakeHands(stretch, beliefs.with(observer, belief), starts));
    return failing;
  }

  private fireTimers(stretch: Stretch, beliefs: number[], resendsAreFutile: boolean, starts: number): number {
    const { setup } = this;
    const { served, turns, handsOver } = stretch;
    const views: View[] = [];
    const looking: number[] = [];
    for (let index = 0; index < beliefs.length; index++) {
      if (beliefs[index] === STOPPED) continue;
      const { view } = this.beliefs.serverOf(beliefs[index]);
      views.push(view);
      if (view.state === 'LOOKING') looking.push(index);
    }
    if (looking.length > 0 && !resendsAreFutile) {
      const resending = { served, turns, beforeResend: beliefs.slice(), handsOver };
      return this.fire(resending, beliefs, [], TIMERS.timeout, looking, starts);
    }
    if (isSettled(views, setup)) return NO_STARTS;
    const { ids } = setup;
    const turn = nextTurn(
      views,
      ids.filter((_, index) => (served >> index) & 1),
      setup,
    );
    if (!turn || turns >= MAX_TURNS_A_SERVER * views.length) return starts;
    const givingUp = {
      served: turn.served.reduce((set, id) => set | (1 << ids.indexOf(id)), 0),
      turns: turns + 1,
      beforeResend: null,
      handsOver: false,
    };
    return this.fire(givingUp, beliefs, [], TIMERS['give-up'], [ids.indexOf(turn.server)], starts);
  }

  private fire(
    stretch: Stretch,
    beliefs: number[],
    mail: number[],
    timer: number,
    due: number[],
    starts: number,
    at = 0,
  ): number {
    if (at === due.length) return this.drain(stretch, beliefs, mail, 0, starts);
    const { sets } = this;
    let failing = NO_STARTS;
    let turnout: Turnout | null = this.beliefs.after(beliefs[due[at]], timer);
    for (; turnout && failing !== starts; turnout = turnout.next) {
      const branch = turnout.next ? beliefs.slice() : beliefs;
      branch[due[at]] = turnout.belief;
      const branching = sets.intersection(starts, turnout.starts);
      const queued = this.post(turnout.next ? mail.slice() : mail, turnout.sent, 0, branching);
      failing = sets.union(failing, this.fire(stretch, branch, queued, timer, due, branching, at + 1));
    }
    return failing;
  }

  /** As in the spec, on `any` a message is not queued behind its own copy. */
  private post(mail: number[], sent: readonly number[], head: number, starts: number): number[] {
    for (let at = 0; at < sent.length; at++) {
      this.beliefs.requireNoCopyInFlight(mail, head, sent[at], starts);
      let copy = this.mergesCopies ? head : mail.length;
      while (copy < mail.length && mail[copy] !== sent[at]) copy++;
      if (copy === mail.length) mail.push(sent[at]);
    }
    return mail;
  }
}
