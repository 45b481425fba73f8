import { type Cause, causeOf } from '../../../spec/bugs/causes.js';
import { begin } from '../../../spec/cluster/start.js';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import { type Property, worldOf } from '../../../spec/properties/property.js';
import { Pacer } from '../../engine/pacer.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { requireWhole } from '../../ensemble/job/validate-job.js';
import { addAll, noFindings, type Violation, type Witness } from '../../ensemble/search/findings.js';
import { causeIn, endsSearch, keepViolation, keyOf } from '../../ensemble/search/violations.js';
import { idleOracleWarnings } from '../check/oracle-notes.js';
import { planOfRuns } from '../check/plan-of.js';
import { reportOf } from '../check/report.js';
import { runOnce } from './one-run.js';
import { shrinkWitness } from './shrink-witness.js';
import {
  DEFAULTS,
  MAX_SEED,
  type SimulatedProperty,
  type Simulation,
  type SimulationJob,
  type SimulationOptions,
} from './simulation.js';

/**
 * When time is up, shrinking may go on for this long, so that a violation that is found late still has a
 * short trace.
 */
const GRACE_SECONDS = 10;

/**
 * Makes random runs until one violates a property, and shrinks that one to a trace. The cycle that today's
 * releases are known to have is reported too, but does not end the search, or it would hide all else. Under
 * `ignoreKnown`, neither does a violation whose shrunk run has a known cause.
 */
export async function simulate(
  job: SimulationJob = {},
  { signal, onProgress }: SimulationOptions = {},
): Promise<Simulation> {
  const began = performance.now();
  const seconds = (): number => Math.round(performance.now() - began) / 1000;
  const { seed = DEFAULTS.seed, maxSeconds = Number.POSITIVE_INFINITY } = job;
  requireWhole('seed', seed, 0, MAX_SEED);
  requireWhole('runs', job.runs, 1, Number.MAX_SAFE_INTEGER);
  const plan = await planWithDefaults(job);
  const wanted = job.runs ?? (job.maxSeconds ? Number.POSITIVE_INFINITY : DEFAULTS.runs);
  const stats = { runs: 0, steps: 0, runsWithLeader: 0, calmRuns: 0, openCalmRuns: 0 };
  const ofUpgrade = { restarts: 0, completedUpgrades: 0 };
  const pacerUntil = (deadline: number): Pacer =>
    new Pacer(() => {
      onProgress?.({ runs: stats.runs, steps: stats.steps, seconds: seconds() });
      return signal?.aborted === true || seconds() >= deadline;
    });

  const pacer = pacerUntil(maxSeconds);
  const findings = noFindings();
  const leaders = new Set<number>();
  const counts = new Map<string, number>();
  let stoppedBy: Simulation['stoppedBy'] = null;
  const shrinking = pacerUntil(maxSeconds + GRACE_SECONDS);
  /** The first of each kind. They are shrunk at the end, when the runs have had their time. */
  const examples = new Map<Property, Witness>();
  const failures = new Map<string, Violation>();
  while (stats.runs < wanted && !stoppedBy) {
    const run = (await pacer.rest()) && (await runOnce(plan, seed, stats.runs, pacer));
    if (!run) {
      const isAsPlanned = job.runs === undefined && stats.runs > 0;
      stoppedBy = signal?.aborted ? 'interrupt' : isAsPlanned ? null : 'max-seconds';
      break;
    }
    stats.runs++;
    stats.steps += run.steps;
    if (run.leaders.size > 0) stats.runsWithLeader++;
    if (run.recovery) stats[run.recovery.end === 'open' ? 'openCalmRuns' : 'calmRuns']++;
    ofUpgrade.restarts += run.upgrade?.restarts ?? 0;
    if (run.upgrade?.isComplete) ofUpgrade.completedUpgrades++;
    addAll(leaders, run.leaders);
    addAll(findings.branches, run.branches);
    for (const [name, witness] of run.witnesses) {
      const property = propertyOf(name, plan);
      if (!property) {
        const cause = causeOf(RECOVERS.name, run.recovery?.symptoms ?? [], plan.ruleSet);
        if (!failures.has(keyOf(cause))) failures.set(keyOf(cause), { cause, witness });
        if (cause.marks.length === 0) stoppedBy = 'violation';
      } else if (property.kind === 'always') {
        // A long run has hazards that the violation does not need, so its cause is that of the shrunk run.
        const shrunk = await shrinkWitness(witness, property, plan, shrinking);
        const cause = causeShownBy(property, shrunk, plan);
        keepViolation(findings, cause, shrunk);
        if (endsSearch(plan, cause)) stoppedBy = 'violation';
        else if (seconds() >= maxSeconds + GRACE_SECONDS) stoppedBy ??= 'max-seconds';
      } else if (!examples.has(property)) examples.set(property, witness);
      counts.set(name, (counts.get(name) ?? 0) + 1);
    }
  }

  for (const { cause, witness } of failures.values())
    keepViolation(findings, cause, await shrinkWitness(witness, cause.marks, plan, shrinking));
  for (const [property, witness] of examples) {
    // An example costs a shrinking, so it is given only where it was asked for by name.
    if (job.properties?.includes(property.name))
      findings.witnesses.set(property.name, await shrinkWitness(witness, property, plan, shrinking));
  }
  // To `check` this is a search that was cut short, so whatever has no witness comes back as incomplete.
  const report = reportOf(plan, { ...findings, stoppedBy: 'interrupt' }, began);
  return {
    format: 'flecheck-simulation',
    version: 1,
    stoppedBy,
    config: report.config,
    seed,
    stats: { ...stats, ...(plan.first.conditions.upgrade && ofUpgrade), seconds: seconds() },
    leadersSeen: [...leaders].sort((a, b) => a - b),
    ...(report.noQuorum && { noQuorum: report.noQuorum }),
    properties: report.properties.map(
      ({ name, kind, claim, fails, note, trace, causes }): SimulatedProperty => {
        const runs = counts.get(name) ?? 0;
        const verdict = runs === 0 ? 'not-found' : kind === 'sometimes' ? 'possible' : 'violated';
        return {
          name,
          kind,
          claim,
          verdict,
          fails,
          runs,
          ...(note && { note }),
          ...(trace && { trace }),
          ...(causes && { causes }),
        };
      },
    ),
    unreached: report.unreached,
    warnings: [...report.warnings, ...idleOracleWarnings(plan)],
  };
}

async function planWithDefaults({ seed, runs, ...job }: SimulationJob): Promise<Plan> {
  const plan = await planOfRuns({
    ...job,
    servers: job.servers ?? (job.ensemble || job.from ? undefined : DEFAULTS.servers),
    crashes: job.crashes ?? DEFAULTS.crashes,
    giveUps: job.giveUps ?? DEFAULTS.giveUps,
  });
  // Only now is it known whether there is a handshake, since a scenario may say so.
  const writes = job.writes ?? (plan.first.conditions.until !== 'elected' ? DEFAULTS.writes : 0);
  return { ...plan, budgets: { ...plan.budgets, writes } };
}

function causeShownBy(property: Property, { start, actions }: Witness, { ruleSet }: Plan): Cause {
  const { cluster, setup } = begin(start, ruleSet).takePossible(actions);
  return causeIn(property, worldOf(cluster, setup), ruleSet);
}

function propertyOf(name: string, { properties }: Plan): Plan['properties'][number] | undefined {
  return properties.find((property) => property.name === name);
}
