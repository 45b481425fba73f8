// The calm schedule of spec/cluster/settle.ts, on the engine's numbers and over every hidden tally at once.
import { isSettled, nextTurn } from '../../../spec/cluster/calm.js';
import type { ServerId } from '../../../spec/election/ensemble.js';
import { type Edge, NONE } from '../../engine/edge.js';
import { TupleStore } from '../../engine/store/tuple-store.js';
import type { EnsembleSearch } from '../model/ensemble-search.js';
import { labelOf } from '../model/spec-model.js';
import { Beliefs, type Timer, type Turnout } from './beliefs.js';

/** In place of the belief of a server that is down. */
export const STOPPED = -1;
/** A run that is longer than either of these is handed to `settle`, which can tell a cycle. */
const MAX_TURNS_A_SERVER = 12;
const MAX_DELIVERIES = 5000;

interface Run {
  readonly beliefs: number[];
  /** Recipient, message, recipient, message…, oldest first. */
  readonly mail: number[];
  served: readonly ServerId[];
  turns: number;
  /** The beliefs before the resends whose answers are being delivered. */
  beforeResend: readonly number[] | null;
  /** It may end as soon as a view is sure to change, since the search meets that state too. */
  handsOver: boolean;
}

export class CalmRuns {
  readonly beliefs: Beliefs;
  private readonly landmarks: TupleStore;
  /** By landmark. One that is being explored counts as failing, so that coming back to it is a cycle. */
  private readonly settles: boolean[] = [];
  private readonly scratch: Int32Array;
  private readonly ownHandshake: (Edge | null)[] = [];

  constructor(private readonly ensemble: EnsembleSearch) {
    const { setup } = ensemble;
    this.beliefs = new Beliefs(ensemble);
    this.scratch = new Int32Array(setup.ids.length + 2);
    this.landmarks = new TupleStore(this.scratch.length);
  }

  /** True only if every run from here settles, or hands over. False is a suspicion, for `settle` to confirm. */
  recover(beliefs: readonly number[], mail: readonly number[], handsOver: boolean): boolean {
    return this.drain({
      beliefs: [...beliefs],
      mail: [...mail],
      served: [],
      turns: 0,
      beforeResend: null,
      handsOver,
    });
  }

  /** The next step of the handshake that a node takes, alone or with its leader's node. */
  handshakeEdge(node: number, leader: number, machine = this.beliefs.calm): Edge | null {
    if (leader !== NONE) return machine.jointEdges(node, leader)[0] ?? null;
    if (this.ownHandshake[node] === undefined) {
      const isTimer = (edge: Edge): boolean =>
        ['finalize', 'timeout', 'give-up', 'start'].includes(labelOf(edge).action.action);
      const leads = this.ensemble.serverOf(node).view.state === 'LEADING';
      this.ownHandshake[node] =
        (leads && this.beliefs.calm.edgesOf(node, NONE, 0).find((edge) => !isTimer(edge))) || null;
    }
    return this.ownHandshake[node];
  }

  waits(belief: number): boolean {
    return belief !== STOPPED && this.beliefs.isWaiting[belief];
  }

  private drain(run: Run, from = 0): boolean {
    const { beliefs, mail } = run;
    for (let at = from; at < mail.length; at += 2) {
      if (at > 2 * MAX_DELIVERIES) return false;
      const to = mail[at];
      const before = beliefs[to];
      if (before === STOPPED) continue;
      let last: Turnout | undefined;
      for (const turnout of this.beliefs.after(before, mail[at + 1])) {
        if (run.handsOver && turnout.changesView) continue;
        if (last) {
          const branch = { ...run, beliefs: beliefs.with(to, last.belief), mail: [...mail] };
          this.post(branch, last.sent, at + 2);
          if (!this.drain(branch, at + 2)) return false;
        }
        last = turnout;
      }
      if (!last) return true;
      beliefs[to] = last.belief;
      this.post(run, last.sent, at + 2);
    }
    mail.length = 0;
    return this.fromLandmark(run);
  }

  /** The links are empty, so the rest of the run depends on the servers and the turns alone. */
  private fromLandmark(run: Run): boolean {
    const { scratch } = this;
    const { ids } = this.ensemble.setup;
    const futile = run.beforeResend?.every((belief, index) => belief === run.beliefs[index]) ?? false;
    run.beforeResend = null;
    if (run.handsOver && run.beliefs.some((belief) => this.waits(belief))) return true;
    if (!futile) this.shakeHands(run);
    for (let index = 0; index < ids.length; index++) scratch[index] = run.beliefs[index] + 1;
    scratch[ids.length] = run.served.reduce((set, id) => set | (1 << ids.indexOf(id)), 0);
    scratch[ids.length + 1] = Number(futile) + 2 * Number(run.handsOver);
    const landmark = this.landmarks.intern(scratch);
    if (landmark < this.settles.length) return this.settles[landmark];
    this.settles.push(false);
    this.settles[landmark] = this.fireTimers(run, futile);
    return this.settles[landmark];
  }

  /** Ends the finalize waits, and takes the handshake as far as it goes. Neither sends anything. */
  private shakeHands({ beliefs }: Run): void {
    const { partners } = this.ensemble.tables;
    for (let index = 0; index < beliefs.length; index++) {
      if (this.waits(beliefs[index]))
        beliefs[index] = this.beliefs.after(beliefs[index], 'finalize')[0].belief;
    }
    for (let index = 0; index < beliefs.length; index++) {
      if (beliefs[index] === STOPPED) continue;
      const node = this.beliefs.nodeOf(beliefs[index]);
      const partner = partners[node];
      if (partner !== undefined && beliefs[partner] === STOPPED) continue;
      const edge = this.handshakeEdge(
        node,
        partner === undefined ? NONE : this.beliefs.nodeOf(beliefs[partner]),
      );
      if (!edge) continue;
      beliefs[index] = this.beliefs.exact(edge.to);
      if (partner !== undefined) beliefs[partner] = this.beliefs.exact(edge.partnerTo);
      index = -1;
    }
  }

  private fireTimers(run: Run, resendsAreFutile: boolean): boolean {
    const { setup } = this.ensemble;
    const views = run.beliefs
      .filter((belief) => belief !== STOPPED)
      .map((belief) => this.beliefs.serverOf(belief).view);
    if (isSettled(views, setup)) return true;
    const looking = views.filter(({ state }) => state === 'LOOKING').map(({ id }) => id);
    if (looking.length > 0 && !resendsAreFutile)
      return this.fire({ ...run, beforeResend: [...run.beliefs] }, 'timeout', looking);
    const turn = nextTurn(views, run.served, setup);
    if (!turn || run.turns >= MAX_TURNS_A_SERVER * views.length) return false;
    return this.fire({ ...run, served: turn.served, turns: run.turns + 1, handsOver: false }, 'give-up', [
      turn.server,
    ]);
  }

  private fire(run: Run, timer: Timer, [id, ...later]: readonly ServerId[]): boolean {
    if (id === undefined) return this.drain(run);
    const index = this.ensemble.setup.ids.indexOf(id);
    return this.beliefs.after(run.beliefs[index], timer).every(({ belief, sent }) => {
      const branch = { ...run, beliefs: run.beliefs.with(index, belief), mail: [...run.mail] };
      this.post(branch, sent, 0);
      return this.fire(branch, timer, later);
    });
  }

  /** As in the spec, on `any` a message is not queued behind its own copy. */
  private post({ mail }: Run, sent: readonly number[], head: number): void {
    const mergesCopies = this.ensemble.setup.network === 'any';
    for (let at = 0; at < sent.length; at += 2) {
      let copy = mergesCopies ? head : mail.length;
      while (copy < mail.length && (mail[copy] !== sent[at] || mail[copy + 1] !== sent[at + 1])) copy += 2;
      if (copy === mail.length) mail.push(sent[at], sent[at + 1]);
    }
  }
}
