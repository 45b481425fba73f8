// Hands a job's start states to searches: one for each group that runs alike, and those that share `recovers`.
import type { Start } from '../../../spec/cluster/start.js';
import { type ServerId, serverIds } from '../../../spec/server/ensemble.js';
import { Pacer } from '../../engine/pacer.js';
import { sharesRecovery } from '../../ensemble/job/calm-schedules.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { weakOrderCount } from '../../ensemble/job/weak-orders.js';
import { renameOutcomes } from '../../ensemble/model/outcomes.js';
import { canGroup, type Place, placeOf, sharingKey } from '../../ensemble/reductions/grouping.js';
import { type Findings, mergeInto, noFindings } from '../../ensemble/search/findings.js';
import { renamedWins } from '../../ensemble/search/leader-traces.js';
import type { Work } from '../../ensemble/work.js';
import type { Searchers } from './searchers.js';

/** Six voters have 4,683 start states. More voters have too many to hold, so they are taken in batches. */
const BATCH_SIZE = 5000;

interface Group {
  /** Of the start state that was searched. */
  readonly order: readonly ServerId[];
  readonly findings: Promise<Findings>;
  /** The renamings that have been merged. Many start states share one. */
  readonly merged: Set<string>;
}

export class Dispatch {
  private readonly pacer = new Pacer(() => {
    this.stoppedBy ??= this.searchers.stopReason();
    return this.stoppedBy !== null;
  });
  private readonly groups = new Map<string, Group>();
  private readonly isGrouped: boolean;
  private keepsBestApart: boolean;
  private merging: Promise<unknown> = Promise.resolve();
  private hasBegun = false;
  private stoppedBy: Findings['stoppedBy'] = null;
  private hasFailed = false;
  /** So far. They let the time left be estimated. */
  private readonly planned = { starts: 0, own: 0, shared: 0 };

  constructor(
    private readonly plan: Plan,
    private readonly searchers: Searchers,
    private readonly total: Findings,
  ) {
    this.isGrouped = canGroup(plan);
    this.keepsBestApart = plan.properties.some(({ name }) => name === 'best-loses');
  }

  async run(): Promise<void> {
    const { plan, total } = this;
    for (const { batch, isLast } of batchesOf(plan.starts)) {
      const sharing = sharesRecovery(plan)
        ? await this.sortBy(batch, (start) => sharingKey(start, plan))
        : [];
      this.planned.starts += batch.length;
      this.expect('shared', sharing.length);
      // The first shared search is the longest of all, so it begins at once if other threads can do the rest.
      const early = this.searchers.hasThreads ? sharing.splice(0, 1) : [];
      const first =
        early.length > 0 && (await this.hasRoom()) ? this.start({ sharing: early[0] }) : undefined;
      await this.searchEach(batch);
      if (isLast && sharesRecovery(plan))
        this.inTurn(() => (total.onlyRecoveryIsLeft = total.stoppedBy === null && !this.hasFailed));
      if (first) this.merge(first);
      for (const starts of sharing) if (await this.hasRoom()) this.merge(this.start({ sharing: starts }));
      if (this.hasEnded) break;
    }
    await this.merging;
    total.stoppedBy ??= this.stoppedBy;
  }

  private async searchEach(batch: readonly Start[]): Promise<void> {
    const { plan, groups } = this;
    const starts = [...batch];
    // One example settles `best-loses`. Only a changed vote order has enough to gain to wait for that.
    if (this.isGrouped && groups.size === 0 && plan.ruleSet.changed.has('totalOrderPredicate')) {
      if (!(await this.hasRoom())) return;
      const [start] = starts.splice(0, 1);
      const findings = this.start({ start });
      this.merge(findings);
      this.keepsBestApart &&= !(await findings).witnesses.has('best-loses');
      this.addGroup(placeOf(start, plan, this.keepsBestApart), findings);
      this.expect('own', 1);
    }
    const places = this.isGrouped
      ? await this.paced(starts, (start) => placeOf(start, plan, this.keepsBestApart))
      : [];
    const signatures = new Set(places.map(({ signature }) => signature).filter((one) => !groups.has(one)));
    this.expect('own', this.isGrouped ? signatures.size : starts.length);

    for (const [at, start] of starts.entries()) {
      const place: Place | undefined = places[at];
      const group = place && groups.get(place.signature);
      if (group && !this.hasEnded) this.merge(this.renamed(group, place.order, start));
      else if (await this.hasRoom()) {
        const findings = this.start({ start });
        this.merge(findings);
        if (place) this.addGroup(place, findings);
      } else return;
    }
  }

  /** Waits for a free thread. False if the job has ended, in which case the findings will say why. */
  private async hasRoom(): Promise<boolean> {
    if (this.pacer.isDue) await this.pacer.rest();
    if (!this.hasEnded) await this.searchers.haveRoom();
    // Even a job that is stopped at once has one search, so that its report has something to say.
    if (!this.hasBegun) return true;
    const stoppedBy = this.stoppedBy ?? this.searchers.stopReason();
    this.stoppedBy = stoppedBy;
    if (stoppedBy) this.inTurn(() => (this.total.stoppedBy ??= stoppedBy));
    return !this.hasEnded;
  }

  private get hasEnded(): boolean {
    return this.stoppedBy !== null || this.hasFailed;
  }

  private start(work: Work): Promise<Findings> {
    this.hasBegun = true;
    const findings = this.searchers.run(work);
    findings.then(
      ({ stoppedBy }) => (this.stoppedBy ??= stoppedBy),
      () => (this.hasFailed = true),
    );
    return findings;
  }

  private merge(findings: Promise<Findings>): void {
    this.inTurn(async () => mergeInto(this.total, await findings));
  }

  private inTurn(step: () => unknown): void {
    this.merging = this.merging.then(step);
    // A failure is reported when `merging` is awaited, and must not count as unhandled until then.
    this.merging.catch(() => {});
  }

  private addGroup({ signature, order }: Place, findings: Promise<Findings>): void {
    this.groups.set(signature, { order, findings, merged: new Set([order.join()]) });
  }

  /** A group's witnesses stand for all its members. Outcomes and leaders are under each member's own names. */
  private async renamed(group: Group, order: readonly ServerId[], start: Start): Promise<Findings> {
    const member: Findings = { ...noFindings(), startStates: 1, used: new Set(['grouping']) };
    if (group.merged.has(order.join())) return member;
    group.merged.add(order.join());
    const { outcomes, established, witnesses } = await group.findings;
    const rename = (id: ServerId): ServerId => order[group.order.indexOf(id)];
    return {
      ...member,
      outcomes: new Set(renameOutcomes(outcomes, serverIds(this.plan.first.conditions.ensemble), rename)),
      witnesses: renamedWins(witnesses, start, rename, this.plan),
      established: new Set([...established].map(rename)),
    };
  }

  /** Later batches are taken to need as many searches as the earlier ones. */
  private expect(kind: 'own' | 'shared', searches: number): void {
    const { planned, plan } = this;
    planned[kind] += searches;
    const all = Array.isArray(plan.starts)
      ? plan.starts.length
      : weakOrderCount(plan.first.conditions.ensemble.voters.length);
    this.searchers.timeLeft.expected[kind] = planned[kind] * Math.max(1, all / planned.starts);
  }

  private async sortBy(starts: readonly Start[], keyOf: (start: Start) => string): Promise<Start[][]> {
    const keys = await this.paced(starts, keyOf);
    const byKey = new Map<string, Start[]>(keys.map((key) => [key, []]));
    for (const [at, key] of keys.entries()) byKey.get(key)?.push(starts[at]);
    return [...byKey.values()];
  }

  /** Lets timers and signals in meanwhile. If one stops the job, that is noted and the list is cut short. */
  private async paced<Result>(starts: readonly Start[], map: (start: Start) => Result): Promise<Result[]> {
    const results: Result[] = [];
    for (const start of starts) {
      if (this.pacer.isDue && !(await this.pacer.rest()) && results.length > 0) break;
      results.push(map(start));
    }
    return results;
  }
}

function* batchesOf(starts: Iterable<Start>): Generator<{ batch: Start[]; isLast: boolean }> {
  let batch: Start[] = [];
  for (const start of starts) {
    if (batch.length === BATCH_SIZE) {
      yield { batch, isLast: false };
      batch = [];
    }
    batch.push(start);
  }
  yield { batch, isLast: true };
}
