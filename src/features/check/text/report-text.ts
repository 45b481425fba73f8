import type { LeaderTrace, PropertyResult, Report } from '../../../documents/report-schema.js';
import type { Trace } from '../../../documents/trace-schema.js';
import type { Stop } from '../../../documents/verdict-schema.js';
import { describeNetworkDemands } from '../../../ensemble/wording/network-demands.js';
import { rulesFileFlags } from '../../../ensemble/wording/server-rules.js';
import { renderTraceText } from '../../../ensemble/wording/story-of.js';
import { membersFacts, rulesText } from '../../../ensemble/wording/summary.js';
import { zxidText } from '../../../ensemble/wording/values.js';
import { columns, factLines } from '../../../text/columns.js';
import { sectionsText } from '../../../text/printable.js';
import { shellWord } from '../../../text/shell-word.js';
import { counted, listOf, WIDTH, wrap } from '../../../text/wording.js';
import { causeLines, ignoredBugs } from './causes-text.js';
import { noQuorumText, whyNoQuorum } from './no-quorum.js';
import { oldFileText, orderLines, stepLines } from './orders-text.js';
import { unreachedLines } from './unreached-text.js';
import { upgradeLines, upgradeScope } from './upgrade-text.js';

export interface ReportStyle {
  /** The folder that holds the traces, if they were written. */
  readonly out?: string;
  /** List the branches that were never reached, and do not just count them. */
  readonly verbose?: boolean;
  readonly color?: boolean;
}

export function resultOf({ properties, complete, safeOrder }: Report): 'passed' | 'failed' | 'incomplete' {
  if (properties.some(({ fails }) => fails) || (complete && safeOrder === null)) return 'failed';
  return complete ? 'passed' : 'incomplete';
}

export function stopText(stop: Stop): string {
  if (stop === 'interrupt') return 'was interrupted';
  return stop === 'violation' ? 'stopped at the first violation' : `stopped at the limit of --${stop}`;
}

export function renderReport(report: Report, { out, verbose = false, color }: ReportStyle = {}): string {
  const traced = report.properties.filter(({ fails, trace }) => fails && trace);
  const findings = [
    factLines(boundsOf(report.config)),
    leaderLines(report),
    propertyLines(report.properties),
    orderLines(report.orders ?? []),
    unreachedLines(report.unreached, !report.stoppedBy, verbose),
    notesOf(report).flatMap((note) => wrap(note, WIDTH)),
  ];
  const files = traced.map(({ name }) => `${out?.replace(/\/+$/, '')}/${name}.trace.json`);
  const ending = [
    ...wrap(searchText(report), WIDTH),
    // The answer is one line however long, since people and scripts read the last.
    conclusionOf(report),
    ...stepLines(report),
    ...nextSteps(report.config, files, out),
    ...upgradeLines(report),
  ];
  return answerText(findings, traced[0]?.trace, ending, color);
}

/** The layout of a report and of a simulation: what was found, one trace in full, and the answer. */
export function answerText(
  findings: string[][],
  trace: Trace | undefined,
  ending: string[],
  color = false,
): string {
  const steps = trace ? `${renderTraceText(trace, { color })}\n` : '';
  return `${sectionsText(findings)}\n\n${steps}${sectionsText([ending])}\n`;
}

/** Everything that limits a search, by name. */
export function boundsOf(config: Report['config']): Record<string, string> {
  const { budgets, network, wildcardAddresses, connectionFaults: struck } = config;
  const kinds = struck?.budget ? ` (${struck.kinds.join(', ')})` : '';
  const faults = budgets && [
    counted(budgets.crashes, 'crash', 'crashes'),
    counted(budgets.giveUps, 'give-up'),
    counted(budgets.writes, 'write'),
    counted(budgets.wipes, 'lost disk'),
    ...(struck ? [counted(struck.budget, 'connection fault') + kinds] : []),
  ];
  return {
    ...membersFacts('Ensemble', config),
    Rules: rulesText(config),
    Start: startText(config),
    Network: {
      any: 'any: it loses, repeats, delays and reorders without bound',
      fifo: 'fifo: it only delays',
      tcp: `tcp: the connections and queues of QuorumCnxManager${wildcardAddresses ? ', with wildcard addresses' : ''}`,
    }[network],
    ...(faults && { Faults: `at most ${listOf(faults)}` }),
  };
}

/** A sentence on the outcomes that the abstraction of `tcp` reaches but no real run confirms, if there are any. */
export function unconfirmedText({ unconfirmed }: Report): string[] {
  if (!unconfirmed) return [];
  const { count, leaders } = unconfirmed;
  const more = [
    count > 0 && counted(count, 'more outcome'),
    leaders.length > 0 && `${listOf(leaders)} as leader`,
  ];
  return [
    `The cover of tcp also has ${listOf(more.filter((text) => text !== false))}, neither ruled out nor reached by real steps.`,
  ];
}

function startText(config: Report['config']): string {
  const { zxids, epochs, acceptedEpochs, committed, leaderLost, from, change, nextRules, leader } = config;
  if ((change || nextRules !== undefined) && from === undefined)
    return `established and in step behind ${leader ?? 'each voter in turn'}${change ? "; a new server's disk is empty" : ''}`;
  return [
    from !== undefined && `where ${from} ends`,
    leaderLost !== undefined && `leader ${leaderLost} is lost`,
    zxids === 'all' ? "every order of the voters' zxids" : `zxids ${zxids.map(zxidText).join(',')}`,
    epochs && `epochs ${epochs}`,
    acceptedEpochs && String(acceptedEpochs) !== String(epochs) && `accepted epochs ${acceptedEpochs}`,
    committed === null ? 'what a quorum has is committed' : `committed up to ${zxidText(committed)}`,
  ]
    .filter(Boolean)
    .join('; ');
}

export function notesOf(report: Report): string[] {
  const fallbacks = report.reductions.fallbacks.map((why) => `Fell back: ${why}.`);
  return [...report.notes, ...unconfirmedText(report), ...fallbacks];
}

export type Stage = LeaderTrace['stage'];

/** Who can be elected, and who established. `caveat` follows the ids if a longer search might add to them. */
export function leadersOf(report: Report): { label: string; stage: Stage; ids: number[]; caveat: string }[] {
  const caveat = report.stoppedBy ? ' (so far)' : '';
  return (['elected', 'established'] as const).flatMap((stage) => {
    const ids = stage === 'elected' ? report.possibleLeaders : report.establishedLeaders;
    return ids ? [{ label: `Can be ${stage}`, stage, ids, caveat }] : [];
  });
}

function leaderLines(report: Report): string[] {
  return columns(
    leadersOf(report).map(({ label, ids, caveat }) => [`${label}:`, (ids.join(', ') || 'nobody') + caveat]),
  );
}

function propertyLines(properties: readonly PropertyResult[]): string[] {
  if (properties.length === 0) return [];
  const rows = properties.map((result) => [
    result.fails ? result.verdict.toUpperCase() : result.verdict,
    result.name,
    remarkOn(result),
  ]);
  return columns(rows).flatMap((line, at) => {
    const { note = '', trace, verdict } = properties[at];
    const below = trace || verdict === 'incomplete' ? wrap(note, WIDTH - 6) : [];
    return [`  ${line}`, ...below.map((part) => `      ${part}`), ...causeLines(properties[at])];
  });
}

function remarkOn({ verdict, vacuous, trace, note = '' }: PropertyResult): string {
  if (vacuous) return `could not have failed: ${vacuous}`;
  if (trace) return `in ${counted(trace.steps.length, 'step')}, needing ${describeNetworkDemands(trace)}`;
  return verdict === 'incomplete' ? '' : note;
}

export function searchText({ stats, reductions }: Report): string {
  const many = (count: number, one: string): string =>
    `${count.toLocaleString('en')} ${one}${count === 1 ? '' : 's'}`;
  const size = `${many(stats.states, 'state')}, ${many(stats.transitions, 'transition')} and ${many(stats.outcomes, 'outcome')}`;
  const used = reductions.used.join(', ') || 'none';
  return `${size} from ${many(stats.startStates, 'start state')}, in ${stats.seconds.toFixed(1)} s. Reductions: ${used}.`;
}

export function conclusionOf(report: Report): string {
  const failed = report.properties.filter(({ fails }) => fails);
  const open = report.properties.some(({ verdict }) => verdict === 'incomplete')
    ? 'a verdict is incomplete'
    : report.properties.some(({ fails, causesComplete }) => !fails && causesComplete === false)
      ? 'a known violation may have other causes'
      : 'the outcomes may be incomplete';
  const stop = report.stoppedBy ? `the search ${stopText(report.stoppedBy)}` : open;
  const failure = ({ name, verdict, causes }: PropertyResult): string =>
    `${name} is ${verdict}${report.config.ignoreKnown && causes ? ' by an uncatalogued cause' : ''}`;
  if (failed.length > 0)
    return `FAIL: ${listOf(failed.map(failure))}${report.complete ? '' : `; ${stop}`}.${oldFileText(report.config)}`;
  if (!report.complete) return `NO ANSWER: ${stop}.`;
  if (report.safeOrder === null) return 'FAIL: in no order can the change complete behind every leader.';
  const ignored = ignoredBugs(report.properties);
  const untested = untestedText(report);
  if (ignored.length > 0)
    return `KNOWN BUGS ONLY: every violation within these bounds is put down to ${ignored.join(' or ')}${untested ? `, but ${untested}` : ''}.`;
  const idle = leaderlessText(report) ?? uncommittedText(report);
  return (
    idle ?? (untested ? `UNTESTED: no violation within these bounds, but ${untested}.` : passText(report))
  );
}

/** Whether a search that fails nothing has left the servers, or a rule of the user's, with nothing to do. */
export function isHollow(report: Report): boolean {
  return Boolean(leaderlessText(report) ?? uncommittedText(report) ?? untestedText(report));
}

function untestedText({ unreachedRules = [] }: Report): string | undefined {
  const clauses = unreachedRules.map(
    ({ rule, needs }) => `the changed rule ${rule} was never reached (it needs ${needs})`,
  );
  return clauses.length > 0 ? listOf(clauses) : undefined;
}

function passText(report: Report): string {
  const { config, safeOrder } = report;
  const { change, budgets } = config;
  const isUpgrade = config.nextRules !== undefined;
  const ofChange = safeOrder ? `, in the order ${safeOrder}. Another order may be unsafe` : '';
  const scope = isUpgrade ? upgradeScope(report) : ofChange;
  const caveat = (change || isUpgrade) && budgets?.writes === 0 ? ' No client wrote during the search.' : '';
  return `PASS: no violation within these bounds${scope}.${caveat}${oldFileText(config)}`;
}

/** The conclusion of a finished search that violates nothing, if its ensemble never gets to serve. */
function leaderlessText(report: Report): string | undefined {
  const { config, possibleLeaders, establishedLeaders } = report;
  const why = whyNoQuorum(report);
  if (why) return noQuorumText(why, config, possibleLeaders.length > 0);
  // A scenario or a change may start behind a leader that is established already.
  const lacksEstablished =
    establishedLeaders?.length === 0 &&
    config.from === undefined &&
    !config.change &&
    config.nextRules === undefined;
  if (possibleLeaders.length > 0 && !lacksEstablished) return undefined;
  const stage = possibleLeaders.length === 0 ? 'elected' : 'established';
  return `NO LEADER: nothing that was checked is violated, but nobody is ever ${stage}.`;
}

/** The same, if clients write and nothing is ever committed. A leader at its last counter takes no write. */
function uncommittedText({ config, unreached }: Report): string | undefined {
  const isUnreached = (wanted: string): boolean => unreached.some(({ branch }) => branch === wanted);
  return config.budgets?.writes && isUnreached('committed') && isUnreached('rolled-over')
    ? 'NO COMMIT: nothing that was checked is violated, but no write is ever committed.'
    : undefined;
}

/** `files` are where the traces of the failures lie if `out` was given. */
export function nextSteps(config: Report['config'], files: readonly string[], out?: string): string[] {
  if (out === undefined && files.length > 0)
    return ['Add --out DIR to keep the traces, for flecheck replay and flecheck show.'];
  return files.map((file) =>
    ['Replay it: flecheck replay', shellWord(file), ...rulesFileFlags(config)].join(' '),
  );
}
