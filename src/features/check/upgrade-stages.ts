// Searches the stages of an upgrade, those after the same number of restarts together.

import { type Budgets, makeSetup, type Setup } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import type { Stop } from '../../documents/verdict-schema.js';
import { Pacer } from '../../engine/pacer.js';
import { remembered } from '../../engine/store/memo.js';
import type { Plan } from '../../ensemble/job/plan.js';
import type { RestKeys } from '../../ensemble/reductions/alike-rests.js';
import type { Place } from '../../ensemble/reductions/grouping.js';
import { placeOfStage, type Resting, renaming } from '../../ensemble/reductions/stage-grouping.js';
import { type Findings, mergeInto } from '../../ensemble/search/findings.js';
import { keyOfRest } from '../../ensemble/search/rests.js';
import {
  checksOneOfAlikeStages,
  fromTheBeginning,
  renamedStage,
  sharesCalmRuns,
} from '../../ensemble/search/stage.js';
import { hasFinalViolation } from '../../ensemble/search/violations.js';
import type { Searchers } from './searchers.js';

/** A state from which a stage begins, with the real steps that first reached it. */
export interface Opening {
  /** The start state of the whole upgrade, which `start` goes on from. */
  readonly origin: Start;
  readonly start: Start;
  readonly budgets: Budgets;
  readonly keys?: ReadonlyMap<ServerId | undefined, RestKeys>;
  /** Only if stages are grouped. */
  readonly resting?: Resting;
  /** By the server that is restarted. The first stage restarts nobody. */
  readonly stages: Map<ServerId | undefined, StageResult>;
}

/** It is empty until the stage has been searched. */
export interface StageResult {
  readonly ends: Opening[];
  violated?: string;
  /** Its violation fails the run, which `ignoreKnown` keeps a catalogued one from doing. */
  fails?: boolean;
  /** Nothing is searched past its violation. */
  isFinal?: boolean;
  isFinished?: boolean;
  recoveryIsOpen?: boolean;
  /** If `recovers` is checked only at its ends: the stage that has it checked in every state in its place. */
  readonly standIn?: StageResult;
}

export interface Restart {
  readonly opening: Opening;
  readonly server: ServerId | undefined;
}

interface Due {
  readonly opening: Opening;
  /** It ends with the restart. */
  readonly start: Start;
  readonly place: Place | undefined;
  readonly result: StageResult;
}

export class Stages {
  stop: Stop | null = null;
  private readonly setup: Setup;
  private readonly pacer = new Pacer(() => {
    this.stop ??= this.searchers.stopReason();
    return this.stop !== null;
  });
  private hasBegun = false;
  /** The openings that the current stages lead to. */
  private reached = new Map<string, Opening>();

  constructor(
    private readonly plan: Plan,
    private readonly searchers: Searchers,
    private readonly total: Findings,
  ) {
    this.setup = makeSetup(plan.first.conditions, plan.ruleSet);
  }

  /** Gives each opening the result of its stage. What is found is merged in a fixed order. */
  async search(restarts: readonly Restart[]): Promise<void> {
    this.reached = new Map();
    const due = this.distinct(restarts);
    const firsts = new Map<unknown, Due>();
    const firstOf = (one: Due): Due => remembered(firsts, one.place?.signature ?? one, () => one);
    // A stage that has `recovers` checked in every state stands for others, but no other stands for it.
    const isOwn = (one: Due): boolean =>
      firstOf(one) === one || (this.plan.checksRecovery && !one.result.standIn);
    const others = due.filter((one) => !isOwn(one));
    const wanted = new Set(others.map(firstOf));
    const found = new Map<Due, Findings>();
    await this.searchEach(due.filter(isOwn), (one, findings) => {
      // Anything else is left to each stage's own search, which has the steps that show it.
      if (wanted.has(one) && isClean(one.result)) found.set(one, findings);
    });

    const left: Due[] = [];
    for (const one of others) {
      const [first, findings] = [firstOf(one), found.get(firstOf(one))];
      if (this.stop || !findings || !first.place || !one.place) left.push(one);
      else
        this.keep(
          one,
          renamedStage(findings, renaming(first.place, one.place), one.start, this.setup, this.plan),
        );
      if (this.pacer.isDue) await this.pacer.rest();
    }
    await this.searchEach(left);
  }

  private distinct(restarts: readonly Restart[]): Due[] {
    const { plan } = this;
    const due = new Map<unknown, Due>();
    const checkedInFull = new Map<string, StageResult>();
    for (const { opening, server } of restarts) {
      const keys = opening.keys?.get(server);
      const { result } = remembered(due, keys?.key ?? opening, () => {
        const standIn =
          keys && checksOneOfAlikeStages(plan) ? checkedInFull.get(keys.keyButZxids) : undefined;
        const result = { ends: [], standIn };
        if (keys && !standIn) checkedInFull.set(keys.keyButZxids, result);
        const restart = server === undefined ? [] : [{ action: 'restart', server } as const];
        return {
          opening,
          start: { ...opening.start, prefix: [...opening.start.prefix, ...restart] },
          place:
            opening.resting && server !== undefined
              ? placeOfStage(opening.resting, server, this.setup)
              : undefined,
          result,
        };
      });
      opening.stages.set(server, result);
    }
    return [...due.values()];
  }

  private async searchEach(
    due: readonly Due[],
    onFound?: (one: Due, findings: Findings) => void,
  ): Promise<void> {
    const { plan, searchers, total } = this;
    searchers.timeLeft.expected.own += due.length;
    let merging = Promise.resolve();
    for (const one of due) {
      await searchers.haveRoom();
      if (plan.job.stopAtViolation) await merging;
      // Even a job that is stopped at once has one search, so that its report has something to say.
      if (this.hasBegun) this.stop ??= searchers.stopReason();
      if (this.stop) break;
      this.hasBegun = true;
      if (sharesCalmRuns(plan)) total.used.add('shared-recovery');
      const { start, opening, result } = one;
      const recoversAtEnds = result.standIn !== undefined;
      const search = searchers.run({ start, stage: { budgets: opening.budgets, recoversAtEnds } });
      // A failure is reported when `merging` is awaited. Until then it only keeps more searches from starting.
      search.catch(() => (this.stop ??= 'interrupt'));
      merging = merging.then(async () => {
        const findings = await search;
        this.keep(one, findings);
        onFound?.(one, findings);
      });
      merging.catch(() => {});
    }
    await merging;
  }

  private keep({ opening: { origin }, start, result }: Due, findings: Findings): void {
    const { plan, total } = this;
    const witnesses = new Map([...findings.witnesses].filter(([name]) => !total.witnesses.has(name)));
    mergeInto(total, {
      ...fromTheBeginning({ ...findings, witnesses }, origin),
      stoppedBy: null,
      startStates: 0,
    });
    const causes = [...findings.violations.values()].map(({ cause }) => cause);
    result.violated = (causes.find(({ known }) => !known) ?? causes.at(0))?.property;
    result.fails = causes.some(({ known }) => !known || !plan.job.ignoreKnown);
    result.isFinal = hasFinalViolation(plan, findings);
    result.isFinished = findings.stoppedBy === null;
    result.recoveryIsOpen = findings.recoveryIsOpen;
    this.stop ??= findings.stoppedBy;
    for (const rest of findings.rests ?? []) {
      const keys = result.violated ? keptApart(rest.keys) : rest.keys;
      const open = (): Opening => {
        const { actions, budgetsLeft: budgets } = rest;
        // A stage that is grouped takes over the ends of another, which would not be kept apart.
        const resting = result.violated ? undefined : rest.resting;
        const further = { ...start, prefix: [...start.prefix, ...actions] };
        return { origin, start: further, budgets, keys, resting, stages: new Map() };
      };
      result.ends.push(remembered(this.reached, keyOfRest({ keys }), open));
    }
  }
}

export function isClean({ isFinished, violated, recoveryIsOpen }: StageResult): boolean {
  return isFinished === true && !violated && !recoveryIsOpen;
}

/** An opening's steps may show a violation, and an order that gets there with none must not be blamed for it. */
function keptApart(keys: ReadonlyMap<ServerId, RestKeys>): Map<ServerId, RestKeys> {
  return new Map([...keys].map(([server, rest]) => [server, { ...rest, key: `violated ${rest.key}` }]));
}
