import { join } from 'node:path';
import { columns, factLines } from '../../text/columns.js';
import { counted, listOf, WIDTH, wrap } from '../../text/wording.js';
import { causeLines, ignoredBugs } from '../check/text/causes-text.js';
import { noQuorumText } from '../check/text/no-quorum.js';
import { answerText, boundsOf, nextSteps, type ReportStyle, stopText } from '../check/text/report-text.js';
import { unreachedLines } from '../check/text/unreached-text.js';
import { UPGRADE_NOTE } from '../check/text/upgrade-text.js';
import type { SimulatedProperty, Simulation } from './simulation.js';

const NO_WRITES =
  'No client wrote during these runs, and a change can be safe for that reason alone: try --writes 1.';

export function renderSimulation(simulation: Simulation, style: ReportStyle = {}): string {
  const { out, verbose = false, color } = style;
  const { config, seed, leadersSeen, properties, unreached } = simulation;
  const failed = properties.filter(({ fails }) => fails);
  const bounds = boundsOf(config);
  const findings = [
    factLines({
      ...bounds,
      Start: bounds.Start.replace('every order', 'random orders'),
      Seed: String(seed),
      'Seen to lead': leadersSeen.join(', ') || 'nobody',
    }),
    properties.length > 0
      ? columns(properties.map(propertyRow)).flatMap((line, at) => [
          `  ${line}`,
          ...causeLines(properties[at]),
        ])
      : [],
    unreachedLines(unreached, false, verbose),
  ];
  const notes = [
    ...(config.nextRules === undefined ? [] : [UPGRADE_NOTE]),
    searchText(simulation),
    ...failed.flatMap(({ note }) => note ?? []),
  ];
  const files = failed.map(({ name }) => join(out ?? '', `${name}.trace.json`));
  const ending = [
    ...notes.flatMap((note) => wrap(note, WIDTH)),
    conclusionOf(simulation, failed),
    ...(failed.length === 0 && (config.change || config.nextRules) && config.budgets?.writes === 0
      ? [NO_WRITES]
      : []),
    ...nextSteps(config, files, out),
  ];
  return answerText(findings, [...failed, ...properties].find(({ trace }) => trace)?.trace, ending, color);
}

function propertyRow({ name, verdict, fails, runs, trace }: SimulatedProperty): string[] {
  const shrunk = trace ? `, with a trace of ${counted(trace.steps.length, 'step')}` : '';
  return [
    fails ? 'VIOLATED' : verdict.replace('-', ' '),
    name,
    runs > 0 ? `in ${counted(runs, 'run')}${shrunk}` : '',
  ];
}

function searchText({ stats, properties }: Simulation): string {
  const { runs, steps, seconds, runsWithLeader, calmRuns, openCalmRuns, restarts, completedUpgrades } = stats;
  const recovery = properties.some(({ kind }) => kind === 'eventually')
    ? `, and ${calmRuns} tested recovers`
    : '';
  const open =
    openCalmRuns > 0 ? ` ${counted(openCalmRuns, 'calm run')} had no end in sight, and so no answer.` : '';
  const size = `${counted(runs, 'run')} and ${steps.toLocaleString('en')} steps in ${seconds.toFixed(1)} s.`;
  const upgrades =
    restarts === undefined
      ? ''
      : ` They made ${counted(restarts, 'restart')}, and ${completedUpgrades} completed the upgrade.`;
  return `${size} Of the runs, ${runsWithLeader} elected a leader${recovery}.${upgrades}${open}`;
}

function conclusionOf(simulation: Simulation, failed: readonly SimulatedProperty[]): string {
  const { stoppedBy, noQuorum, config, leadersSeen, stats } = simulation;
  if (failed.length > 0) return `FAIL: ${listOf(failed.map(({ name }) => `${name} is violated`))}.`;
  if (stoppedBy) return `NO ANSWER: the simulation ${stopText(stoppedBy)}.`;
  const ignored = ignoredBugs(simulation.properties);
  if (ignored.length > 0)
    return `KNOWN BUGS ONLY in these runs: every violation is put down to ${ignored.join(' or ')}. That is no proof.`;
  if (noQuorum) return noQuorumText(noQuorum, config, leadersSeen.length > 0);
  if (stats.completedUpgrades === 0)
    return 'NOT UPGRADED: nothing was found in these runs, but none got to the end of the upgrade.';
  if (leadersSeen.length === 0)
    return 'NO LEADER: nothing was found in these runs, but none elected anybody.';
  return 'NOTHING FOUND in these runs. That is no proof: only flecheck check covers every interleaving.';
}
