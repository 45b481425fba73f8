import type { Action, Event } from '../../../../spec/cluster/action.js';
import { perform, sameEnvelope, serverOf, type Transition } from '../../../../spec/cluster/cluster.js';
import { isLearner } from '../../../../spec/server/roles.js';
import type { Envelope } from '../../../../spec/server/vote.js';
import { performWithStrays } from '../../conform/random-runs.js';
import { firstMove, givesUpNext } from './owed-steps.js';
import type { Player } from './player.js';

/** A place where real servers could not take the planned run as it stands, and the spec went their way. */
export interface Detour {
  /** The planned step, counted from 1. */
  readonly step: number;
  readonly kind: 'mode' | 'added' | 'skipped';
  readonly text: string;
}

/** Plays a planned run. After a detour, it keeps as close to the plan as the spec allows. */
export class PlanPlayer {
  readonly detours: Detour[] = [];
  /** How many planned steps have been begun. */
  step = 0;
  /** The vote that was sent in the place of each planned one that was not. */
  private readonly replaced: (readonly [planned: Envelope, sent: Envelope])[] = [];

  constructor(readonly player: Player) {}

  /** `later` is what is planned after these. */
  async play(planned: readonly Transition[], later: readonly Action[] = []): Promise<void> {
    const actions = [...planned.map(({ action }) => action), ...later];
    for (const [at, transition] of planned.entries()) {
      this.step++;
      await this.take(transition, (id) => givesUpNext(id, actions.slice(at + 1)));
    }
  }

  private async take(planned: Transition, givesUpLater: (id: number) => boolean): Promise<void> {
    const { player } = this;
    const { transitions, setup } = player.walk;
    const from = transitions.length;
    const isStray = planned.action.message !== undefined && !perform(planned.before, planned.action, setup);
    const action = this.withSentVote(planned.action);
    const performer = isStray ? performWithStrays : perform;
    const taken = (await this.readUpTo(planned)) && (await player.take(action, { performer, givesUpLater }));
    for (const { action: added } of transitions.slice(from, taken ? -1 : undefined))
      this.note('added', `server ${added.server} takes ${added.action} first, as a real server must`);
    if (!taken) return this.note('skipped', `server ${action.server} can no longer take ${action.action}`);
    if (taken.action.mode !== action.mode) {
      const [real, spec] = [taken.action.mode, action.mode].map((mode) => mode?.toUpperCase());
      this.note('mode', `leader ${action.peer} syncs server ${action.server} by ${real}, not by ${spec}`);
    }
    for (const vote of planned.step.sent) {
      const sent = taken.step.sent.find(({ to }) => to === vote.to);
      if (sent && !sameEnvelope(sent, vote)) this.replaced.push([vote, sent]);
    }
    await this.catchUp(planned);
  }

  /**
   * A sync by another mode has other packets. Those that the plan lacks are read before its NEWLEADER or UPTODATE.
   * False if the planned step reads one that this sync lacks.
   */
  private async readUpTo({ action, step }: Transition): Promise<boolean> {
    if (action.action !== 'read-packet' || !this.detours.some(({ kind }) => kind === 'mode')) return true;
    const { walk } = this.player;
    const nextEvent = (): Event | undefined => perform(walk.cluster, action, walk.setup)?.step.event;
    if (!endsPartOfSync(step.event)) return !endsPartOfSync(nextEvent());
    while (nextEvent() && !endsPartOfSync(nextEvent())) await this.player.take(action);
    return true;
  }

  private withSentVote(action: Action): Action {
    const { server: to, message } = action;
    const pair = message && this.replaced.findLast(([planned]) => sameEnvelope(planned, { to, message }));
    return pair ? { ...action, message: pair[1].message } : action;
  }

  /** A DIFF may be logged in a step of its own, which a plan with another mode does not have. */
  private async catchUp({ action, step: { server } }: Transition): Promise<void> {
    const isStored =
      isLearner(server.view) && !server.view.memory && !server.view.session.plan['store-history'];
    const actual = action.peer !== undefined && isStored && serverOf(this.player.walk.cluster, action.server);
    const missing = actual && firstMove(this.player.walk, actual, ['store-history']);
    if (!missing) return;
    await this.player.take(missing);
    this.note('added', `server ${action.server} logs its DIFF`);
  }

  private note(kind: Detour['kind'], text: string): void {
    this.detours.push({ step: this.step, kind, text });
  }
}

function endsPartOfSync(event: Event | undefined): boolean {
  return event?.kind === 'up-to-date' || (event?.kind === 'packet-read' && event.type === 'NEWLEADER');
}
