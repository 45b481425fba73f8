// The two sides in one ensemble. That every step of two uniform ensembles agrees says nothing of this: one side may
// write what only the other misreads, and a mix reaches states that neither side reaches alone.
import { UPGRADE_COMPLETES } from '../../../spec/properties/upgrade.js';
import { whyNoHandshake } from '../../../spec/releases/wire-of.js';
import { serverIds } from '../../../spec/server/ensemble.js';
import type { MixedCheck, MixedFault } from '../../documents/diff-schema.js';
import type { Report } from '../../documents/report-schema.js';
import { remembered } from '../../engine/store/memo.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { InputError } from '../../text/input-error.js';
import { type Bounds, flagsText } from './bounds.js';
import { type MixedRow, mixedRowsFor, type Side } from './mixed-rows.js';
import type { Patch } from './patch.js';
import type { SharedLimits } from './shared-limits.js';

type Fault = Omit<MixedFault, 'alone'>;

/** `first` is a plan of the user's own bounds. */
export async function checkMixed(
  patch: Patch,
  job: Bounds,
  { first }: Plan,
  limits: SharedLimits,
): Promise<MixedCheck[]> {
  // Servers that have the very same rules, those of the wire included, are a uniform ensemble however they are mixed.
  if (patch.hasSameRules) return [];
  const { ensemble, until } = first.conditions;
  const rows = mixedRowsFor(job, serverIds(ensemble));
  const checker = new MixedChecker(patch, job, limits);
  const checks: MixedCheck[] = [];
  for (const row of rows) {
    const unmodelled = until !== 'elected' && whyNoHandshake(patch.ruleSetOf(row));
    const outcome = unmodelled
      ? { result: 'not-modelled' as const, why: unmodelled, faults: [] }
      : await limits.withinShare(rows.length - checks.length, () => checker.check(row));
    const bounds = { ...rulesOf(row, patch), ...row.bounds };
    checks.push({ name: row.name, flags: flagsText(bounds), bounds, ...outcome });
  }
  return checks;
}

function rulesOf({ servers, next }: MixedRow, { ruleSets }: Patch): Record<string, string | string[]> {
  const names = servers.map((side) => ruleSets[side].name);
  return next === undefined ? { serverRules: names } : { rules: names[0], nextRules: ruleSets[next].name };
}

class MixedChecker {
  /** Each side by itself: at rest, and restarted into its own rules. */
  private readonly uniform = new Map<string, Promise<Report | undefined>>();

  constructor(
    private readonly patch: Patch,
    private readonly job: Bounds,
    private readonly limits: SharedLimits,
  ) {}

  async check(row: MixedRow): Promise<Omit<MixedCheck, 'name' | 'flags' | 'bounds'>> {
    const plan = await this.planOf(row);
    if (plan instanceof InputError) return { result: 'left-out', why: plan.message, faults: [] };
    if (this.limits.stopReason) return { result: 'not-tried', faults: [] };
    const report = await this.limits.check(plan, 1);
    const faults: MixedFault[] = [];
    for (const { trace, ...fault } of faultsIn(report)) {
      const alone = await this.whoHasAlone(fault, row);
      faults.push({ ...fault, alone, ...(trace && alone !== 'left' && alone !== 'right' && { trace }) });
    }
    const { complete, safeOrder, notChecked } = report;
    return {
      result: complete ? 'finished' : 'unfinished',
      faults,
      // The upgrade went on past known bugs, so with a fault its safe order may still have one of those.
      ...(complete && safeOrder && faults.length === 0 && { safeOrder }),
      ...(notChecked && { notChecked }),
    };
  }

  private planOf(row: MixedRow): Promise<Plan | InputError> {
    const job = { ...this.job, ...row.bounds, outcomes: false };
    // An upgrade begins in step, whatever the zxids. It must go on past a release's own bugs, or they would hide the rest.
    const ofUpgrade = row.next !== undefined && { zxids: undefined, ignoreKnown: true };
    return this.patch.planOfMix({ ...job, ...ofUpgrade }, row);
  }

  /** The sides are checked only if a mix has a fault, and within the same bounds as that mix. */
  private async whoHasAlone(fault: Fault, row: MixedRow): Promise<MixedFault['alone']> {
    let isRuledOut = true;
    for (const side of [0, 1] as const) {
      const report = await remembered(this.uniform, `${side} ${row.next}`, () => this.checkAlone(side, row));
      if (report && faultsIn(report).some((own) => covers(own, fault))) return side === 0 ? 'left' : 'right';
      isRuledOut &&= report !== undefined && rulesOut(report, fault);
    }
    return isRuledOut ? 'neither' : 'unknown';
  }

  private async checkAlone(side: Side, row: MixedRow): Promise<Report | undefined> {
    const next = row.next === undefined ? undefined : side;
    const plan = await this.planOf({ ...row, servers: row.servers.map(() => side), next });
    return plan instanceof InputError || this.limits.stopReason ? undefined : this.limits.check(plan, 1);
  }
}

/** Each cause of each violation, known or not, and whatever should be possible and is not. */
function faultsIn({ properties, complete, safeOrder }: Report): Fault[] {
  const faults = properties.flatMap(
    ({ name: property, fails, causes }): Fault[] =>
      causes?.map(({ trace, ...cause }) => ({ property, cause, trace })) ?? (fails ? [{ property }] : []),
  );
  const stalls = complete && safeOrder === null && faults.every(({ cause }) => cause?.known);
  return stalls ? [...faults, { property: UPGRADE_COMPLETES.name }] : faults;
}

/** A report lists no cause that has all the hazards of another, so the lesser one stands for it. */
function covers(own: Fault, { property, cause }: Fault): boolean {
  const hazards = cause?.hazards ?? [];
  return own.property === property && (own.cause?.hazards ?? []).every((hazard) => hazards.includes(hazard));
}

function rulesOut({ properties, complete }: Report, { property, cause }: Fault): boolean {
  const result = properties.find(({ name }) => name === property);
  return cause ? result?.verdict === 'holds' || result?.causesComplete === true : complete;
}
