// The calm schedule of spec/cluster/settle.ts, on numbers and over every hidden tally at once.
import { isSettled, nextTurn } from '../../../spec/cluster/calm.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import type { View } from '../../../spec/election/server.js';
import { NONE } from '../../engine/edge.js';
import { TupleStore } from '../../engine/store/tuple-store.js';
import { type Beliefs, RECIPIENT_BITS, TIMERS, type Turnout } from './beliefs.js';

/** In place of the belief of a server that is down. */
export const STOPPED = -1;
/** A run that is longer than either of these is handed to `settle`, which can tell a cycle. */
const MAX_TURNS_A_SERVER = 12;
const MAX_DELIVERIES = 5000;

const RECIPIENT_MASK = (1 << RECIPIENT_BITS) - 1;

/** What stays the same from one moment at which the links are empty to the next. */
interface Stretch {
  /** Who has had a turn to give up, with a bit for each. */
  readonly served: number;
  readonly turnsLeft: number;
  /** The beliefs before the resends whose answers are being delivered. */
  readonly beforeResend: readonly number[] | null;
  /** It may end as soon as a view is sure to change, since the search meets that state too. */
  readonly handsOver: boolean;
}

/** Its private methods say whether every run from there on settles, and change the lists that they get. */
export class CalmRuns {
  private readonly landmarks: TupleStore;
  /** By landmark. One that is being explored counts as failing, so that coming back to it is a cycle. */
  private readonly settles: boolean[] = [];
  private readonly scratch: Int32Array;
  private readonly mergesCopies: boolean;

  constructor(
    private readonly setup: Setup,
    readonly beliefs: Beliefs,
  ) {
    this.scratch = new Int32Array(setup.ids.length + 2);
    this.landmarks = new TupleStore(this.scratch.length);
    this.mergesCopies = setup.network === 'any';
  }

  /** True only if every run from here settles, or hands over. False is a suspicion, for `settle` to confirm. */
  recover(beliefs: readonly number[], mail: readonly number[], handsOver: boolean): boolean {
    let turnsLeft = 0;
    for (const belief of beliefs) if (belief !== STOPPED) turnsLeft += MAX_TURNS_A_SERVER;
    const stretch = { served: 0, turnsLeft, beforeResend: null, handsOver };
    return this.drain(stretch, beliefs.slice(), mail.slice(), 0);
  }

  waits(belief: number): boolean {
    return belief !== STOPPED && this.beliefs.isWaiting[belief];
  }

  /** `mail` is letters, oldest first. */
  private drain(stretch: Stretch, beliefs: number[], mail: number[], from: number): boolean {
    for (let at = from; at < mail.length; at++) {
      if (at > MAX_DELIVERIES) return false;
      const to = mail[at] & RECIPIENT_MASK;
      if (beliefs[to] === STOPPED) continue;
      let last: Turnout | null = null;
      let turnout: Turnout | null = this.beliefs.after(beliefs[to], mail[at] >> RECIPIENT_BITS);
      for (; turnout; turnout = turnout.next) {
        if (stretch.handsOver && turnout.changesView) continue;
        if (last) {
          const branch = beliefs.slice();
          branch[to] = last.belief;
          const queued = this.post(mail.slice(), last.sent, at + 1);
          if (!this.drain(stretch, branch, queued, at + 1)) return false;
        }
        last = turnout;
      }
      if (!last) return true;
      beliefs[to] = last.belief;
      this.post(mail, last.sent, at + 1);
    }
    return this.fromLandmark(stretch, beliefs);
  }

  /** The links are empty, so the rest of the run depends on the servers and the turns alone. */
  private fromLandmark(stretch: Stretch, beliefs: number[]): boolean {
    const { scratch, settles } = this;
    const { beforeResend, handsOver } = stretch;
    let futile = beforeResend !== null;
    for (let index = 0; index < beliefs.length; index++) {
      if (handsOver && this.waits(beliefs[index])) return true;
      futile &&= beforeResend?.[index] === beliefs[index];
    }
    if (!futile) this.shakeHands(beliefs);
    for (let index = 0; index < beliefs.length; index++) scratch[index] = beliefs[index] + 1;
    scratch[beliefs.length] = stretch.served;
    scratch[beliefs.length + 1] = Number(futile) + 2 * Number(handsOver);
    const landmark = this.landmarks.intern(scratch);
    if (landmark < settles.length) return settles[landmark];
    settles.push(false);
    settles[landmark] = this.fireTimers(stretch, beliefs, futile);
    return settles[landmark];
  }

  /** Ends the finalize waits, and takes the handshake as far as it goes. Neither sends anything. */
  private shakeHands(beliefs: number[]): void {
    const { leaders } = this.beliefs;
    for (let index = 0; index < beliefs.length; index++) {
      if (this.waits(beliefs[index]))
        beliefs[index] = this.beliefs.after(beliefs[index], TIMERS.finalize).belief;
    }
    for (let index = 0; index < beliefs.length; index++) {
      if (beliefs[index] === STOPPED) continue;
      const at = leaders[beliefs[index]];
      if (at !== NONE && beliefs[at] === STOPPED) continue;
      const leader = at === NONE ? NONE : beliefs[at];
      const step = this.beliefs.handshake(beliefs[index], leader);
      if (!step) continue;
      beliefs[index] = step.actor;
      if (at !== NONE) beliefs[at] = step.leader;
      // Those before it had no step, and can only get one from a change in a leader.
      index = at !== NONE && step.leader === leader ? index - 1 : -1;
    }
  }

  private fireTimers(stretch: Stretch, beliefs: number[], resendsAreFutile: boolean): boolean {
    const { setup } = this;
    const { served, turnsLeft, handsOver } = stretch;
    const views: View[] = [];
    const looking: number[] = [];
    for (let index = 0; index < beliefs.length; index++) {
      if (beliefs[index] === STOPPED) continue;
      const { view } = this.beliefs.serverOf(beliefs[index]);
      views.push(view);
      if (view.state === 'LOOKING') looking.push(index);
    }
    if (looking.length > 0 && !resendsAreFutile) {
      const resending = { served, turnsLeft, beforeResend: beliefs.slice(), handsOver };
      return this.fire(resending, beliefs, [], TIMERS.timeout, looking);
    }
    if (isSettled(views, setup)) return true;
    const { ids } = setup;
    const turn = nextTurn(
      views,
      ids.filter((_, index) => (served >> index) & 1),
      setup,
    );
    if (!turn || turnsLeft === 0) return false;
    const givingUp = {
      served: turn.served.reduce((set, id) => set | (1 << ids.indexOf(id)), 0),
      turnsLeft: turnsLeft - 1,
      beforeResend: null,
      handsOver: false,
    };
    return this.fire(givingUp, beliefs, [], TIMERS['give-up'], [ids.indexOf(turn.server)]);
  }

  private fire(
    stretch: Stretch,
    beliefs: number[],
    mail: number[],
    timer: number,
    due: number[],
    at = 0,
  ): boolean {
    if (at === due.length) return this.drain(stretch, beliefs, mail, 0);
    let turnout: Turnout | null = this.beliefs.after(beliefs[due[at]], timer);
    for (; turnout; turnout = turnout.next) {
      const branch = turnout.next ? beliefs.slice() : beliefs;
      branch[due[at]] = turnout.belief;
      const queued = this.post(turnout.next ? mail.slice() : mail, turnout.sent, 0);
      if (!this.fire(stretch, branch, queued, timer, due, at + 1)) return false;
    }
    return true;
  }

  /** As in the spec, on `any` a message is not queued behind its own copy. */
  private post(mail: number[], sent: readonly number[], head: number): number[] {
    for (let at = 0; at < sent.length; at++) {
      let copy = this.mergesCopies ? head : mail.length;
      while (copy < mail.length && mail[copy] !== sent[at]) copy++;
      if (copy === mail.length) mail.push(sent[at]);
    }
    return mail;
  }
}
