import { RECOVERS } from '../../../spec/properties/handshake.js';
import { Pacer } from '../../engine/pacer.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { requireWhole } from '../../ensemble/job/validate-job.js';
import { addAll, noFindings, type Witness } from '../../ensemble/search/findings.js';
import { planOf } from '../check/plan-of.js';
import { reportOf } from '../check/report.js';
import { runOnce } from './one-run.js';
import { type Failure, shrinkWitness } from './shrink-witness.js';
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
 * releases are known to have is reported too, but does not end the search, or it would hide all else.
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
  let failure: Failure = 'known';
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
    if (run.recovery) stats[run.recovery === 'open' ? 'openCalmRuns' : 'calmRuns']++;
    addAll(leaders, run.leaders);
    addAll(findings.branches, run.branches);
    for (const [name, witness] of run.witnesses) {
      const isViolation =
        name === RECOVERS.name ? run.recovery === 'failed' : propertyOf(name, plan)?.kind === 'always';
      if (isViolation) stoppedBy = 'violation';
      if (run.recovery === 'failed') failure = 'failed';
      if (isViolation || !counts.has(name)) findings.witnesses.set(name, witness);
      counts.set(name, (counts.get(name) ?? 0) + 1);
    }
  }

  const shrinking = pacerUntil(maxSeconds + GRACE_SECONDS);
  const witnesses = new Map<string, Witness>();
  for (const [name, witness] of findings.witnesses) {
    const property = propertyOf(name, plan);
    // An example costs a shrinking, so it is given only where it was asked for by name.
    if (property?.kind !== 'sometimes' || job.properties?.includes(name))
      witnesses.set(name, await shrinkWitness(witness, property ?? failure, plan, shrinking));
  }
  // To `check` this is a search that was cut short, so whatever has no witness comes back as incomplete.
  const report = reportOf(plan, { ...findings, witnesses, stoppedBy: 'interrupt' }, began);
  return {
    format: 'flecheck-simulation',
    version: 1,
    stoppedBy,
    config: report.config,
    seed,
    stats: { ...stats, seconds: seconds() },
    leadersSeen: [...leaders].sort((a, b) => a - b),
    ...(report.noQuorum && { noQuorum: report.noQuorum }),
    properties: report.properties.map(({ name, kind, claim, fails, note, trace }): SimulatedProperty => {
      const runs = counts.get(name) ?? 0;
      const verdict = runs === 0 ? 'not-found' : kind === 'sometimes' ? 'possible' : 'violated';
      return { name, kind, claim, verdict, fails, runs, ...(note && { note }), ...(trace && { trace }) };
    }),
    unreached: report.unreached,
    warnings: report.warnings,
  };
}

async function planWithDefaults({ seed, runs, ...job }: SimulationJob): Promise<Plan> {
  const plan = await planOf({
    ...job,
    servers: job.servers ?? (job.ensemble || job.from ? undefined : DEFAULTS.servers),
    crashes: job.crashes ?? DEFAULTS.crashes,
    giveUps: job.giveUps ?? DEFAULTS.giveUps,
  });
  // Only now is it known whether there is a handshake, since a scenario may say so.
  const writes = job.writes ?? (plan.first.conditions.until !== 'elected' ? DEFAULTS.writes : 0);
  return { ...plan, budgets: { ...plan.budgets, writes } };
}

function propertyOf(name: string, { properties }: Plan): Plan['properties'][number] | undefined {
  return properties.find((property) => property.name === name);
}
