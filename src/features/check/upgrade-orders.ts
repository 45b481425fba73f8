// Which orders of an upgrade are safe. Orders that have restarted the same servers share the stages that follow.

import type { Budgets } from '../../../spec/cluster/setup.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import { dueForUpgrade } from '../../../spec/cluster/upgrade.js';
import { worldOf } from '../../../spec/properties/property.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import { isEstablished } from '../../../spec/server/roles.js';
import type { OrderResult } from '../../documents/report-schema.js';
import type { Stop } from '../../documents/verdict-schema.js';
import { remembered } from '../../engine/store/memo.js';
import type { Plan } from '../../ensemble/job/plan.js';
import type { RestKeys } from '../../ensemble/reductions/alike-rests.js';
import { type Findings, mergeInto, noFindings } from '../../ensemble/search/findings.js';
import { keyOfRest } from '../../ensemble/search/rests.js';
import { checksOneOfAlikeStages, fromTheBeginning, sharesCalmRuns } from '../../ensemble/search/stage.js';
import { hasFinalViolation } from '../../ensemble/search/violations.js';
import { leaderAt, type Order, permutations } from './orders.js';
import type { Searchers } from './searchers.js';

/** A state from which a stage begins, with the real steps that first reached it. */
interface Place {
  readonly origin: Start;
  readonly start: Start;
  readonly budgets: Budgets;
  readonly keys?: ReadonlyMap<ServerId | undefined, RestKeys>;
  /** By the server that is restarted. The first stage restarts nobody. */
  readonly stages: Map<ServerId | undefined, StageResult>;
}

interface StageResult {
  readonly ends: Place[];
  violated?: string;
  /** False for a violation that `ignoreKnown` lets pass. */
  isFinal?: boolean;
  isFinished?: boolean;
  recoveryIsOpen?: boolean;
  /** If `recovers` was checked only at its ends: the stage that had it checked in every state in its place. */
  standIn?: StageResult;
}

/** How far one order has come, from one start state. */
interface Trial {
  readonly order: Order;
  /** Its place among the plan's start states. */
  readonly from: number;
  readonly leader: ServerId;
  /** Where the ensemble may be now. */
  places: readonly Place[];
  violation?: OrderResult['violation'];
  /** A stage was stopped, or was not searched. */
  isCutShort?: boolean;
  /** Some calm run on its way gave no answer. */
  recoveryIsOpen?: boolean;
}

export async function surveyUpgrade(plan: Plan, searchers: Searchers, total: Findings): Promise<void> {
  const orders = ordersOf(plan);
  if (!plan.job.firstSafe) return new Survey(plan, searchers, total).run(orders);
  const results: OrderResult[] = [];
  for (const order of orders) {
    const own = noFindings();
    await new Survey(plan, searchers, own).run([order]);
    // An unsafe order does not end this survey, so a limit that does is the stop to report.
    if (total.stoppedBy === 'violation' && own.stoppedBy) total.stoppedBy = null;
    mergeInto(total, own);
    results.push(...(own.orders ?? []));
    if (own.orders?.[0].verdict !== 'safe') continue;
    Object.assign(total, own, { states: total.states, transitions: total.transitions });
    return;
  }
  total.orders = results;
}

/** Those that restart the leader last come first, since they hold the fewest elections. */
function ordersOf({ first, ruleSet, job: { leader } }: Plan): Order[] {
  const { cluster, setup } = begin(first, ruleSet);
  const left = dueForUpgrade(worldOf(cluster, setup).servers, { ...setup, upgrade: {} });
  const named = setup.upgrade?.order?.filter((id) => left.includes(id));
  const place = (order: Order): number => (leader === undefined ? 0 : order.indexOf(leader));
  return named ? [named] : permutations(left).sort((a, b) => place(b) - place(a));
}

/** A scenario may end behind another leader than it began with, or behind none. */
function leaderAfter(start: Start, { ruleSet }: Plan): ServerId {
  const { cluster, setup } = begin(start, ruleSet);
  return worldOf(cluster, setup).servers.find(isEstablished)?.id ?? leaderAt(start);
}

class Survey {
  private stop: Stop | null = null;

  constructor(
    private readonly plan: Plan,
    private readonly searchers: Searchers,
    private readonly total: Findings,
  ) {}

  async run(orders: readonly Order[]): Promise<void> {
    const { plan, total } = this;
    const first = [...plan.starts].map(
      (start): Place => ({ origin: start, start, budgets: plan.budgets, stages: new Map() }),
    );
    const leaders = first.map(({ start }) => leaderAfter(start, plan));
    const byOrder = orders.map((order) =>
      first.map((place, from): Trial => ({ order, from, leader: leaders[from], places: [place] })),
    );
    const trials = byOrder.flat();
    for (let restarts = 0; restarts <= orders[0].length; restarts++) {
      const open = trials.filter(({ isCutShort }) => !isCutShort);
      // Orders that begin alike are in the same places, so one of them is followed for all.
      const leading = new Map<string, Trial>();
      const leadOf = (trial: Trial): Trial =>
        remembered(leading, `${trial.from} ${trial.order.slice(0, restarts)}`, () => trial);
      const leads = [...new Set(open.map(leadOf))];
      await this.searchStages(leads, restarts);
      for (const lead of leads) advance(lead, restarts);
      for (const trial of open) Object.assign(trial, { ...leadOf(trial), order: trial.order });
    }
    mergeInto(total, { ...noFindings(), startStates: first.length });
    total.orders = byOrder.map(resultOf);
    if (trials.some(({ isCutShort }) => isCutShort)) total.stoppedBy = this.stop ?? 'violation';
  }

  /** Searches each stage that these orders come to next, and merges what is found in a fixed order. */
  private async searchStages(trials: readonly Trial[], restarts: number): Promise<void> {
    const { plan, searchers, total } = this;
    const results = new Map<unknown, StageResult>();
    const due: { place: Place; server?: ServerId; result: StageResult }[] = [];
    for (const { order, places } of trials) {
      const server: ServerId | undefined = order[restarts - 1];
      for (const place of places) {
        const add = (): StageResult => {
          due.push({ place, server, result: { ends: [] } });
          return due[due.length - 1].result;
        };
        place.stages.set(server, remembered(results, place.keys?.get(server)?.key ?? place, add));
      }
    }
    searchers.timeLeft.expected.own += due.length;

    const checkedInFull = new Map<string, StageResult>();
    const reached = new Map<string, Place>();
    let merging = Promise.resolve();
    for (const { place, server, result } of due) {
      await searchers.haveRoom();
      // Even a job that is stopped at once has one search, so that its report has something to say.
      if (restarts > 0 || place !== due[0].place) this.stop ??= searchers.stopReason();
      if (plan.job.stopAtViolation) await merging;
      if (this.stop) break;
      const alike = place.keys?.get(server)?.keyButZxids;
      const inFull =
        alike && checksOneOfAlikeStages(plan) ? remembered(checkedInFull, alike, () => result) : result;
      const recoversAtEnds = inFull !== result;
      if (recoversAtEnds) result.standIn = inFull;
      if (sharesCalmRuns(plan)) total.used.add('shared-recovery');
      const restart = server === undefined ? [] : [{ action: 'restart', server } as const];
      const start = { ...place.start, prefix: [...place.start.prefix, ...restart] };
      const search = searchers.run({ start, stage: { budgets: place.budgets, recoversAtEnds } });
      // A failure is reported when `merging` is awaited. Until then it only keeps more searches from starting.
      search.catch(() => (this.stop ??= 'interrupt'));
      merging = merging.then(async () => this.keep(await search, { ...place, start }, result, reached));
      merging.catch(() => {});
    }
    await merging;
  }

  private keep(
    findings: Findings,
    { origin, start }: Place,
    result: StageResult,
    reached: Map<string, Place>,
  ): void {
    const { plan, total } = this;
    mergeInto(total, { ...fromTheBeginning(findings, origin), stoppedBy: null, startStates: 0 });
    const causes = [...findings.violations.values()].map(({ cause }) => cause);
    result.violated = (causes.find(({ known }) => !known) ?? causes.at(0))?.property;
    result.isFinal = hasFinalViolation(plan, findings);
    result.isFinished = findings.stoppedBy === null;
    result.recoveryIsOpen = findings.recoveryIsOpen;
    this.stop ??= findings.stoppedBy;
    for (const { keys: own, actions, budgetsLeft: budgets } of findings.rests ?? []) {
      const keys = result.violated ? keptApart(own) : own;
      const make = (): Place => {
        const further = { ...start, prefix: [...start.prefix, ...actions] };
        return { origin, start: further, budgets, keys, stages: new Map() };
      };
      result.ends.push(remembered(reached, keyOfRest({ keys }), make));
    }
  }
}

/** A place's steps may show a violation, and an order that gets there with none must not be blamed for it. */
function keptApart(keys: ReadonlyMap<ServerId, RestKeys>): Map<ServerId, RestKeys> {
  return new Map([...keys].map(([server, rest]) => [server, { ...rest, key: `violated ${rest.key}` }]));
}

/** From each start state, an order goes no further than its first violation. */
function advance(trial: Trial, restarts: number): void {
  const { order, leader } = trial;
  const results = trial.places.flatMap(({ stages }) => stages.get(order[restarts - 1]) ?? []);
  const property = (results.find(({ isFinal }) => isFinal) ?? results.find(({ violated }) => violated))
    ?.violated;
  if (property) trial.violation ??= { property, leader, after: order.slice(0, restarts) };
  const isLast = restarts === order.length;
  trial.isCutShort = results.some(({ isFinal, isFinished }) => !isFinished || (isFinal && !isLast));
  trial.recoveryIsOpen ||= results.some(
    ({ recoveryIsOpen, standIn }) => recoveryIsOpen || (standIn && !isClean(standIn)),
  );
  trial.places = [...new Set(results.flatMap(({ ends }) => ends))];
}

function isClean({ isFinished, violated, recoveryIsOpen }: StageResult): boolean {
  return isFinished === true && !violated && !recoveryIsOpen;
}

/** `trials` are those of one order. */
function resultOf(trials: readonly Trial[]): OrderResult {
  const order = [...trials[0].order];
  const isOpen = ({ isCutShort, recoveryIsOpen }: Trial): boolean => Boolean(isCutShort || recoveryIsOpen);
  const isSafe = (trial: Trial): boolean => !trial.violation && !isOpen(trial) && trial.places.length > 0;
  if (trials.every(isSafe)) return { order, verdict: 'safe' };
  const safeBehind = [...new Set(trials.map(({ leader }) => leader))].filter((id) =>
    trials.filter(({ leader }) => leader === id).every(isSafe),
  );
  const [violation] = trials
    .flatMap((trial) => trial.violation ?? [])
    .sort((a, b) => a.after.length - b.after.length);
  if (violation) return { order, verdict: 'unsafe', violation, safeBehind };
  return {
    order,
    verdict: trials.some(isOpen) ? 'incomplete' : 'stalls',
    safeBehind,
  };
}
