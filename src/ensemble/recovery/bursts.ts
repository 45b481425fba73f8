// All that can happen between one resend or give-up and the next: deliveries, the ends of finalize waits, and
// the handshake, each in any order.
import type { Action } from '../../../spec/cluster/action.js';
import { handshakeMoves } from '../../../spec/cluster/moves.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import type { Notification } from '../../../spec/server/vote.js';
import { NONE } from '../../engine/edge.js';
import { itself, ListStore } from '../../engine/store/list-store.js';
import { PairMemo } from '../../engine/store/memo.js';
import { Reader } from './readings.js';
import { RECIPIENT_BITS, RECIPIENT_MASK, type ServerSets, STOPPED, TIMERS } from './server-sets.js';

/** In place of a moment: the run has settled, or come to a state that the main search checks. */
export const ELSEWHERE = -1;
/** In place of a moment: the mail may never stop. */
export const ENDLESS = -2;

const MOST_STEPS = 1000;
const MOST_MAIL_A_LINK = 8;
const ONLY_ENDLESS: readonly number[] = [ENDLESS];

/** Thrown when one question needs more moments than a search can wait for. */
export class TooManyRuns extends Error {}

/** A server set for each server, and the envelopes in flight in rising order, copies included. */
export interface Moment {
  readonly servers: readonly number[];
  readonly mail: readonly number[];
  /** If true, the run stops at the first step that changes a view. The main search checks the state after it. */
  readonly endsEarly: boolean;
}

/** `steps` lead to `next`. Each is an action, or an envelope that is delivered. */
type Visit = (next: number, steps: readonly (Action | number)[]) => void;

/** Moments are numbered. One is idle if only a resend or a give-up can come next. */
export class Bursts {
  /** How many more moments may be explored. */
  allowance = Number.POSITIVE_INFINITY;
  private readonly moments = new ListStore(itself);
  private readonly reader: Reader;
  private readonly endLists = new ListStore(itself);
  /** By moment. One that is being explored is endless, so that coming back to it is a cycle. */
  private readonly ends: (readonly number[] | undefined)[] = [];
  private readonly handshakes = new PairMemo((own, leader) => this.handshakeSteps(own, leader));

  /** `reduces` leaves out the orders of deliveries that lead to no other ends. */
  constructor(
    private readonly setup: Setup,
    private readonly abstraction: ServerSets,
    private readonly reduces: boolean,
  ) {
    this.reader = new Reader(abstraction, reduces);
  }

  numberOf({ servers, mail, endsEarly }: Moment): number {
    const due = mail
      .filter((envelope) => servers[envelope & RECIPIENT_MASK] !== STOPPED)
      .sort((a, b) => a - b);
    const number = this.moments.intern([Number(endsEarly), ...servers, ...due]);
    if (number === this.ends.length) this.ends.push(undefined);
    return number;
  }

  momentOf(number: number): Moment {
    const words = this.moments.values[number];
    const mailAt = 1 + this.setup.ids.length;
    return { endsEarly: words[0] === 1, servers: words.slice(1, mailAt), mail: words.slice(mailAt) };
  }

  /** The idle moments that can come next, or `ELSEWHERE` or `ENDLESS`. */
  endsOf(number: number, depth = 0): readonly number[] {
    if (number < 0) return [number];
    const known = this.ends[number];
    if (known) return known;
    if (--this.allowance < 0) throw new TooManyRuns();
    this.ends[number] = ONLY_ENDLESS;
    const moment = this.momentOf(number);
    if (depth > MOST_STEPS || moment.mail.length > MOST_MAIL_A_LINK * moment.servers.length ** 2)
      return ONLY_ENDLESS;
    const lists = new Set<readonly number[]>();
    this.forEachStep(moment, (next) => {
      if (!lists.has(ONLY_ENDLESS)) lists.add(this.endsOf(next, depth + 1));
    });
    if (lists.has(ONLY_ENDLESS)) return ONLY_ENDLESS;
    const all = lists.size === 0 ? [number] : [...new Set([...lists].flat())].sort((a, b) => a - b);
    this.ends[number] = this.endLists.values[this.endLists.intern(all)];
    return this.endsOf(number);
  }

  /** The actions of one way from a moment to one of its ends. */
  actionsBetween(from: number, end: number): Action[] {
    let taken: Parameters<Visit> | undefined;
    this.forEachStep(this.momentOf(from), (next, steps) => {
      if (!taken && this.endsOf(next).includes(end)) taken = [next, steps];
    });
    return taken
      ? [...taken[1].map((step) => this.actionOf(step)), ...this.actionsBetween(taken[0], end)]
      : [];
  }

  /** Each way in which one server can take a message or a timer. `mail` is what else is in flight. */
  after({ servers, mail, endsEarly }: Moment, actor: number, input: number): (Moment | null)[] {
    const moments: (Moment | null)[] = [];
    let successor = this.abstraction.after(servers[actor], input);
    for (;;) {
      const { serverSet, sent, changesView, next } = successor;
      const moment = { servers: servers.with(actor, serverSet), mail: [...mail, ...sent], endsEarly };
      moments.push(endsEarly && changesView ? null : moment);
      if (!next) return moments;
      successor = next;
    }
  }

  private forEachStep(moment: Moment, visit: Visit): void {
    // The end of a wait sends nothing, so the order of several makes no difference.
    const waiting = moment.servers.findIndex((own) => own !== STOPPED && this.abstraction.isWaiting[own]);
    if (moment.mail.length > 0) this.forEachDelivery(moment, visit);
    else if (waiting < 0) this.forEachHandshake(moment, visit);
    else
      for (const next of this.after(moment, waiting, TIMERS.finalize))
        visit(next ? this.numberOf(next) : ELSEWHERE, [
          { action: 'finalize', server: this.setup.ids[waiting] },
        ]);
  }

  /** A delivery that sends nothing can wait for its server's next that does, or until nobody sends any more. */
  private forEachDelivery(moment: Moment, visit: Visit): void {
    const { servers, mail, endsEarly } = moment;
    // A decided server stays as it is until the links are empty, so its answer loses nothing by coming first.
    const isForDecided = (envelope: number): boolean =>
      this.abstraction.serverOf(servers[envelope & RECIPIENT_MASK]).view.state !== 'LOOKING';
    const first = this.reduces ? mail.findIndex(isForDecided) : -1;
    if (first >= 0) {
      const rest = { ...moment, mail: mail.toSpliced(first, 1) };
      for (const next of this.after(rest, mail[first] & RECIPIENT_MASK, mail[first] >> RECIPIENT_BITS))
        visit(next ? this.numberOf(next) : ELSEWHERE, [mail[first]]);
      return;
    }
    let silences = [{ servers, read: [] as readonly number[] }];
    for (const [actor, own] of servers.entries()) {
      const inbox = mail.filter((envelope) => (envelope & RECIPIENT_MASK) === actor);
      if (inbox.length === 0) continue;
      const others = mail.filter((envelope) => (envelope & RECIPIENT_MASK) !== actor);
      const { sending, silent, hasEndedEarly } = this.reader.readingsOf(own, inbox, endsEarly);
      if (hasEndedEarly) visit(ELSEWHERE, []);
      for (const { read, serverSet, unread, sent } of sending)
        visit(
          this.numberOf({
            servers: servers.with(actor, serverSet),
            mail: others.concat(unread, sent),
            endsEarly,
          }),
          read,
        );
      silences = silences.flatMap((before) =>
        silent.map(({ serverSet, read }) => ({
          servers: before.servers.with(actor, serverSet),
          read: before.read.concat(read),
        })),
      );
    }
    for (const silence of silences)
      visit(this.numberOf({ servers: silence.servers, mail: [], endsEarly }), silence.read);
  }

  private forEachHandshake({ servers, mail, endsEarly }: Moment, visit: Visit): void {
    let isOver = true;
    for (const [actor, own] of servers.entries()) {
      const at = own === STOPPED ? NONE : this.abstraction.leaders[own];
      if (own === STOPPED || (at !== NONE && servers[at] === STOPPED)) continue;
      for (const step of this.handshakes.get(own, at === NONE ? NONE : servers[at])) {
        const next = servers.with(actor, step.own);
        if (at !== NONE) next[at] = step.leader;
        visit(endsEarly ? ELSEWHERE : this.numberOf({ servers: next, mail, endsEarly }), [step.action]);
        isOver = false;
      }
    }
    const next = isOver && this.abstraction.oracleStep(servers);
    // A leader may drop a follower that only this run has stopped, so the search need not meet what comes after.
    if (next) visit(this.numberOf({ servers: next.servers, mail, endsEarly: false }), [next.action]);
  }

  private handshakeSteps(own: number, leader: number): { action: Action; own: number; leader: number }[] {
    const { abstraction } = this;
    const other = leader === NONE ? undefined : abstraction.serverOf(leader).view;
    const { view } = abstraction.serverOf(own);
    return handshakeMoves(view, other, this.setup.contextOf(other ?? view)).map(({ action, take }) => {
      const { server, peer } = take();
      return {
        action,
        own: abstraction.exactly(server),
        leader: peer ? abstraction.exactly(peer) : leader,
      };
    });
  }

  private actionOf(step: Action | number): Action {
    if (typeof step !== 'number') return step;
    const message = this.abstraction.tables.messages.values[step >> RECIPIENT_BITS] as Notification;
    return { action: 'deliver', server: this.setup.ids[step & RECIPIENT_MASK], message };
  }
}
