// Every calm schedule at once, as a graph whose nodes are the idle moments and whose arcs are timers.

import { keyOfShape, shapeOf } from '../../../spec/calm/repeats.js';
import type { Action } from '../../../spec/cluster/action.js';
import { dueToGiveUp, isSettled } from '../../../spec/cluster/calm.js';
import type { Setup } from '../../../spec/cluster/setup.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import { subsetsOf } from '../../../spec/server/quorum.js';
import type { View } from '../../../spec/server/server.js';
import { fairCycle, type TaskGraph } from '../../engine/fair-cycles.js';
import { GraphSearch } from '../../engine/graph-search.js';
import { itself } from '../../engine/store/list-store.js';
import { remembered } from '../../engine/store/memo.js';
import type { Reduction } from '../job/job.js';
import { Bursts, ELSEWHERE, ENDLESS, type Moment } from './bursts.js';
import { type ServerSets, STOPPED, TIMERS } from './server-sets.js';
import { NO_STARTS } from './shared/start-sets.js';

/** Rounds and epochs may grow for ever. `calm-gaps` takes those that are this far apart to act as any further apart do. */
export const WIDEST_GAP = 3;
const MOST_TURNS = 1500;
const MOST_MOMENTS_A_QUESTION = 1_000_000;

/** Some servers' timers fire together at `from`. That gives the moment `fired`, from which `reached` can follow. */
export interface Turn {
  readonly from: number;
  readonly timer: 'timeout' | 'give-up';
  readonly actors: readonly number[];
  readonly fired: number;
  readonly reached: number;
  /** The first moment to be met that has the shape of `reached`, and stands for it. */
  readonly to: number;
}

/** A run from the idle moment `first`. Each turn begins at the `to` of the one before. */
export interface FailingRun {
  readonly first: number;
  readonly turns: readonly Turn[];
  readonly end: 'stuck' | 'cycle' | 'endless-mail' | 'too-long';
  /** For a cycle, the index of the turn where it begins. */
  readonly loop?: number;
}

export class AllCalmRuns {
  readonly bursts: Bursts;
  private readonly turns = new Map<number, readonly Turn[]>();
  private readonly byShape = new Map<string, number>();
  private readonly standIns = new Map<number, number>();
  /** The idle moments from which every fair run settles. */
  private readonly safe = new Set([ELSEWHERE]);

  constructor(
    readonly setup: Setup,
    readonly abstraction: ServerSets,
    private readonly reductions: ReadonlySet<Reduction>,
    readonly endsWell: (views: readonly View[], setup: Setup) => boolean = isSettled,
  ) {
    this.bursts = new Bursts(setup, abstraction, reductions.has('calm-skip'));
  }

  /** The same runs, with another idea of where they may end. */
  endingAt(endsWell: AllCalmRuns['endsWell']): AllCalmRuns {
    return new AllCalmRuns(this.setup, this.abstraction, this.reductions, endsWell);
  }

  /** As for `CalmRuns`, in a search from one start state. */
  mayFail(servers: readonly number[], mail: readonly number[], endsEarly: boolean, starts: number): number {
    return this.failingRun(this.bursts.numberOf({ servers, mail, endsEarly })) ? starts : NO_STARTS;
  }

  failingRun(moment: number): FailingRun | undefined {
    this.bursts.allowance = MOST_MOMENTS_A_QUESTION;
    for (const first of this.bursts.endsOf(moment)) {
      const run = this.safe.has(first) ? undefined : this.searchFrom(first);
      if (run) return { first, ...run };
    }
    return undefined;
  }

  /** A give-up comes after a round of resends that has changed nothing. The actions end early if the mail never does. */
  actionsOf({ from, timer, actors, fired, reached }: Turn): Action[] {
    const futile = timer === 'give-up' ? this.futileResend(from, this.turnsAt(from)) : undefined;
    return [
      ...(futile ? this.actionsOf(futile) : []),
      ...actors.map((actor) => ({ action: timer, server: this.setup.ids[actor] })),
      ...(reached === ENDLESS ? [] : this.bursts.actionsBetween(fired, reached)),
    ];
  }

  /** The same turn from another moment of the same shape, if it has one. */
  turnLike({ timer, actors, to }: Turn, from: number): Turn | undefined {
    return this.turnsAt(from).find(
      (turn) => turn.to === to && turn.timer === timer && sameValue(turn.actors, actors),
    );
  }

  /** Depth first. A cycle on the path itself is tried at once, and any other when all has been explored. */
  private searchFrom(first: number): Omit<FailingRun, 'first'> | undefined {
    const path: Turn[] = [];
    const sources = new Map<number, number[]>();
    const revisited = new Map<number, readonly Turn[]>();
    const lasso = (moment: number, stem: readonly Turn[], within: ReadonlySet<number>) => {
      const cycle = this.fairCycleThrough(moment, within);
      return cycle && { turns: [...stem, ...cycle], end: 'cycle' as const, loop: stem.length };
    };
    const visit = (moment: number): Omit<FailingRun, 'first'> | undefined => {
      if (moment === ENDLESS) return { turns: path, end: 'endless-mail' };
      if (path.length > MOST_TURNS) return { turns: path, end: 'too-long' };
      sources.set(moment, []);
      if (this.endsWell(this.viewsAt(moment), this.setup)) return undefined;
      const turns = this.turnsAt(moment);
      if (turns.length === 0) return { turns: path, end: 'stuck' };
      for (const turn of turns) {
        if (this.safe.has(turn.to)) continue;
        path.push(turn);
        const back = path.findIndex(({ from }) => from === turn.to);
        const isNew = back >= 0 && !revisited.has(turn.to);
        if (isNew) revisited.set(turn.to, path.slice(0, back));
        let run: ReturnType<typeof visit>;
        if (back >= 0 && (isNew || turn.to !== moment))
          run = lasso(turn.to, path.slice(0, back), new Set(path.slice(back).map(({ from }) => from)));
        else if (!sources.has(turn.to)) run = visit(turn.to);
        if (run) return run;
        sources.get(turn.to)?.push(moment);
        path.pop();
      }
      return undefined;
    };
    const run = visit(first);
    if (run) return run;
    for (const [moment, stem] of revisited) {
      const cycle = lasso(moment, stem, leadingTo(moment, sources));
      if (cycle) return cycle;
    }
    for (const moment of sources.keys()) this.safe.add(moment);
    return undefined;
  }

  /** Each server's timer is a task: it resends while it is LOOKING, and gives up while that is due. */
  private fairCycleThrough(moment: number, within: ReadonlySet<number>): Turn[] | undefined {
    const graph: Pick<TaskGraph<number>, 'forEachArc'> = {
      forEachArc: (from, visit) => {
        for (const { to, actors } of this.turnsAt(from)) for (const actor of actors) visit(to, actor);
      },
    };
    return fairCycle(graph, within, moment)?.flatMap(
      ({ from, to, task }) =>
        this.turnsAt(from).find((turn) => turn.to === to && turn.actors.includes(task)) ?? [],
    );
  }

  private turnsAt(from: number): readonly Turn[] {
    return remembered(this.turns, from, () => {
      const { ids } = this.setup;
      const moment = this.bursts.momentOf(from);
      const resends = subsetsOf(this.lookingAt(from))
        .filter((actors) => actors.length > 0)
        .sort((a, b) => b.length - a.length)
        .flatMap((actors) => this.fire(from, moment, 'timeout', actors));
      const mayGiveUp = resends.length === 0 || this.futileResend(from, resends) !== undefined;
      const giveUps = dueToGiveUp(this.viewsAt(from), this.setup).flatMap((id): Turn[] => {
        const actors = [ids.indexOf(id)];
        // A give-up that has to wait is still due, and a run that puts it off for ever is not fair.
        if (!mayGiveUp)
          return [{ from, timer: 'give-up', actors, fired: ELSEWHERE, reached: ELSEWHERE, to: ELSEWHERE }];
        return this.fire(from, { ...moment, endsEarly: false }, 'give-up', actors);
      });
      return [...resends, ...giveUps];
    });
  }

  private futileResend(from: number, turns: readonly Turn[]): Turn | undefined {
    const all = this.lookingAt(from).length;
    return turns.find(
      ({ timer, actors, reached }) => timer === 'timeout' && actors.length === all && reached === from,
    );
  }

  private fire(from: number, moment: Moment, timer: Turn['timer'], actors: readonly number[]): Turn[] {
    const { bursts } = this;
    let moments: (Moment | null)[] = [moment];
    for (const actor of actors)
      moments = moments.flatMap((one) => one && bursts.after(one, actor, TIMERS[timer]));
    return moments
      .map((one) => (one ? bursts.numberOf(one) : ELSEWHERE))
      .flatMap((fired) =>
        bursts
          .endsOf(fired)
          .map((reached) => ({ from, timer, actors, fired, reached, to: this.standInFor(reached) })),
      );
  }

  /** Nothing grows before the first give-up, so a moment that ends early stands for itself. */
  private standInFor(number: number): number {
    if (number < 0) return number;
    return remembered(this.standIns, number, () => {
      const { servers, endsEarly } = this.bursts.momentOf(number);
      if (endsEarly) return number;
      if (this.endsWell(this.viewsAt(number), this.setup)) return ELSEWHERE;
      if (!this.reductions.has('calm-gaps')) return number;
      const contents = servers.map((own) => (own === STOPPED ? [] : this.abstraction.contentsOf(own)));
      return remembered(this.byShape, keyOfShape(shapeOf([], false, contents), WIDEST_GAP), () => number);
    });
  }

  private lookingAt(moment: number): number[] {
    const { ids } = this.setup;
    return this.viewsAt(moment).flatMap(({ id, state }) => (state === 'LOOKING' ? ids.indexOf(id) : []));
  }

  private viewsAt(moment: number): View[] {
    const { servers } = this.bursts.momentOf(moment);
    return servers.flatMap((own) => (own === STOPPED ? [] : this.abstraction.serverOf(own).view));
  }
}

function leadingTo(moment: number, sources: ReadonlyMap<number, readonly number[]>): Set<number> {
  const search = new GraphSearch<number, never, number>(itself);
  search.add(moment);
  for (let at = search.next(); at !== undefined; at = search.next())
    for (const source of sources.get(at) ?? []) search.add(source);
  return new Set(search.reached.keys());
}
