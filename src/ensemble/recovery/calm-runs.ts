// The calm schedule of spec/calm/settle.ts, on numbers and over every hidden tally at once.
import { isSettled, nextTurn } from '../../../spec/cluster/calm.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import type { View } from '../../../spec/server/server.js';
import { NONE } from '../../engine/edge.js';
import { TupleStore } from '../../engine/store/tuple-store.js';
import {
  RECIPIENT_BITS,
  RECIPIENT_MASK,
  type ServerSets,
  STOPPED,
  type Successor,
  TIMERS,
} from './server-sets.js';
import { NO_STARTS, type StartSets } from './shared/start-sets.js';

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
  /** The server sets before the resends whose answers are being delivered. */
  readonly beforeResend: readonly number[] | null;
  /** If true, the run stops at the first step that changes a view. The main search reaches that state too, and checks it there. */
  readonly endsEarly: boolean;
}

/**
 * A run is a list with one server set for each server. Each private method carries a run on from some point,
 * changing the lists that it is given, and returns those of `starts` in which the run may never settle. In a
 * search from one start state, that is either all or none.
 *
 * A landmark is a moment at which the links are empty. Many runs pass through the same ones, so the answer
 * for each is remembered.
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
    readonly setup: Setup,
    readonly abstraction: ServerSets,
    private readonly endsWell: (views: readonly View[], setup: Setup) => boolean = isSettled,
  ) {
    this.scratch = new Int32Array(setup.ids.length + 2);
    this.landmarks = new TupleStore(this.scratch.length);
    this.mergesCopies = setup.network === 'any';
    this.sets = abstraction.sets;
  }

  /**
   * Those of `starts` in which a run from here may never settle. The tallies are partly guessed, so this is
   * only an alarm, which the spec's own `settle` has to confirm.
   */
  mayFail(servers: readonly number[], mail: readonly number[], endsEarly: boolean, starts: number): number {
    const stretch = { served: 0, turns: 0, beforeResend: null, endsEarly };
    return this.drain(stretch, servers.slice(), mail.slice(), 0, starts);
  }

  /** The same runs, with another idea of where they may end. */
  endingAt(endsWell: CalmRuns['endsWell']): CalmRuns {
    return new CalmRuns(this.setup, this.abstraction, endsWell);
  }

  private waits(serverSet: number): boolean {
    return serverSet !== STOPPED && this.abstraction.isWaiting[serverSet];
  }

  /** `mail` is envelopes, oldest first. Where a delivery can go several ways, the loop goes on with the last. */
  private drain(stretch: Stretch, servers: number[], mail: number[], from: number, starts: number): number {
    const { sets } = this;
    let failing = NO_STARTS;
    let following = starts;
    for (let at = from; at < mail.length; at++) {
      if (at > MAX_DELIVERIES) return starts;
      const to = mail[at] & RECIPIENT_MASK;
      if (servers[to] === STOPPED) continue;
      let last: Successor | null = null;
      let successor: Successor | null = this.abstraction.after(servers[to], mail[at] >> RECIPIENT_BITS);
      for (; successor; successor = successor.next) {
        if (stretch.endsEarly && successor.changesView) continue;
        if (sets.intersection(following, successor.starts) === NO_STARTS) continue;
        if (last) {
          const branch = servers.slice();
          branch[to] = last.serverSet;
          const branching = sets.intersection(following, last.starts);
          const queued = this.post(mail.slice(), last.sent, at + 1, branching);
          failing = sets.union(failing, this.drain(stretch, branch, queued, at + 1, branching));
          if (failing === starts) return failing;
        }
        last = successor;
      }
      if (!last) return failing;
      servers[to] = last.serverSet;
      following = sets.intersection(following, last.starts);
      this.post(mail, last.sent, at + 1, following);
    }
    return sets.union(failing, this.withEmptyLinks(stretch, servers, following));
  }

  /** Ends the finalize waits, unless resends have just changed nothing. */
  private withEmptyLinks(stretch: Stretch, servers: number[], starts: number): number {
    const { beforeResend, endsEarly } = stretch;
    let futile = beforeResend !== null;
    for (let index = 0; index < servers.length; index++) {
      if (endsEarly && this.waits(servers[index])) return NO_STARTS;
      futile &&= beforeResend?.[index] === servers[index];
    }
    if (futile) return this.fromLandmark(stretch, servers, TIMERS_AFTER_FUTILE_RESENDS, starts);
    for (let index = 0; index < servers.length; index++) {
      if (this.waits(servers[index]))
        servers[index] = this.abstraction.after(servers[index], TIMERS.finalize).serverSet;
    }
    return this.shakeHands(stretch, servers, starts);
  }

  /** Takes the handshake as far as it goes. It sends no notification. */
  private shakeHands(stretch: Stretch, servers: number[], starts: number, first = 0): number {
    const { sets } = this;
    const { leaders } = this.abstraction;
    for (let index = first; index < servers.length; index++) {
      if (servers[index] === STOPPED) continue;
      const at = leaders[servers[index]];
      if (at !== NONE && servers[at] === STOPPED) continue;
      const leader = at === NONE ? NONE : servers[at];
      let step = this.abstraction.handshake(servers[index], leader);
      if (step && this.abstraction.hasUnknownDisk[servers[index]])
        return this.fromLandmark(stretch, servers, index, starts);
      if (step?.next) {
        let failing = NO_STARTS;
        for (; step; step = step.next) {
          const branching = sets.intersection(starts, step.starts);
          if (branching === NO_STARTS) continue;
          const rest =
            step.actor === NONE
              ? this.shakeHands(stretch, servers.slice(), branching, index + 1)
              : this.shakeHands(stretch, servers.with(index, step.actor).with(at, step.leader), branching);
          failing = sets.union(failing, rest);
        }
        return failing;
      }
      if (!step) continue;
      servers[index] = step.actor;
      if (at !== NONE) servers[at] = step.leader;
      // The servers before this one had no step. Only a change in a leader can give them one, so only then
      // does the loop go back to the first.
      index = at !== NONE && step.leader === leader ? index - 1 : -1;
    }
    const next = this.abstraction.oracleStep(servers);
    // A leader may drop a follower that only this run has stopped, so the search need not meet what comes after.
    if (next) return this.shakeHands({ ...stretch, endsEarly: false }, next.servers, starts);
    return this.fromLandmark(stretch, servers, TIMERS_NEXT, starts);
  }

  /**
   * The rest of the run depends on the servers and the turns alone. It is explored once for each start state.
   * `next` is what comes next: the timers, or the observer with this index, whose disk is unknown.
   */
  private fromLandmark(stretch: Stretch, servers: number[], next: number, starts: number): number {
    const { scratch, sets, explored, failing } = this;
    for (let index = 0; index < servers.length; index++) scratch[index] = servers[index] + 1;
    scratch[servers.length] = stretch.served;
    scratch[servers.length + 1] = 2 * (next - TIMERS_AFTER_FUTILE_RESENDS) + Number(stretch.endsEarly);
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
          ? this.fireTimers(stretch, servers, next === TIMERS_AFTER_FUTILE_RESENDS, fresh)
          : this.tryEachDisk(stretch, servers, next, fresh);
      failing[landmark] = sets.union(sets.without(failing[landmark], fresh), found);
    }
    return sets.intersection(starts, failing[landmark]);
  }

  private tryEachDisk(stretch: Stretch, servers: number[], observer: number, starts: number): number {
    let failing = NO_STARTS;
    for (const serverSet of this.abstraction.withEachDisk(servers[observer]))
      failing = this.sets.union(failing, this.shakeHands(stretch, servers.with(observer, serverSet), starts));
    return failing;
  }

  private fireTimers(stretch: Stretch, servers: number[], resendsAreFutile: boolean, starts: number): number {
    const { setup } = this;
    const { served, turns, endsEarly } = stretch;
    const views: View[] = [];
    const looking: number[] = [];
    for (let index = 0; index < servers.length; index++) {
      if (servers[index] === STOPPED) continue;
      const { view } = this.abstraction.serverOf(servers[index]);
      views.push(view);
      if (view.state === 'LOOKING') looking.push(index);
    }
    if (looking.length > 0 && !resendsAreFutile) {
      const resending = { served, turns, beforeResend: servers.slice(), endsEarly };
      return this.fire(resending, servers, [], TIMERS.timeout, looking, starts);
    }
    if (this.endsWell(views, setup)) return NO_STARTS;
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
      endsEarly: false,
    };
    return this.fire(givingUp, servers, [], TIMERS['give-up'], [ids.indexOf(turn.server)], starts);
  }

  private fire(
    stretch: Stretch,
    servers: number[],
    mail: number[],
    timer: number,
    due: number[],
    starts: number,
    at = 0,
  ): number {
    if (at === due.length) return this.drain(stretch, servers, mail, 0, starts);
    const { sets } = this;
    let failing = NO_STARTS;
    let successor: Successor | null = this.abstraction.after(servers[due[at]], timer);
    for (; successor && failing !== starts; successor = successor.next) {
      const branch = successor.next ? servers.slice() : servers;
      branch[due[at]] = successor.serverSet;
      const branching = sets.intersection(starts, successor.starts);
      const queued = this.post(successor.next ? mail.slice() : mail, successor.sent, 0, branching);
      failing = sets.union(failing, this.fire(stretch, branch, queued, timer, due, branching, at + 1));
    }
    return failing;
  }

  /** As in the spec, on `any` a message is not queued behind its own copy. */
  private post(mail: number[], sent: readonly number[], head: number, starts: number): number[] {
    for (let at = 0; at < sent.length; at++) {
      this.abstraction.requireNoCopyInFlight(mail, head, sent[at], starts);
      const merges = this.mergesCopies && !this.abstraction.isBlank[sent[at] >> RECIPIENT_BITS];
      let copy = merges ? head : mail.length;
      while (copy < mail.length && mail[copy] !== sent[at]) copy++;
      if (copy === mail.length) mail.push(sent[at]);
    }
    return mail;
  }
}
