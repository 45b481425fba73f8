import { BRANCHES, type Branch } from '../../../spec/cluster/branches.js';
import type { MembershipChange } from '../../../spec/membership/change.js';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import { MEMBERSHIP_PROPERTIES } from '../../../spec/properties/membership.js';
import { releasesOf } from '../../../spec/releases/mix.js';
import { sortIds } from '../../../spec/server/ensemble.js';
import { zxidToHex } from '../../../spec/server/zxid.js';
import type { PropertyResult, Report } from '../../documents/report-schema.js';
import { schedulesOf } from '../../ensemble/job/calm-schedules.js';
import { diskWarnings } from '../../ensemble/job/disk-warnings.js';
import { hasOneStart, REDUCTIONS } from '../../ensemble/job/job.js';
import type { Plan } from '../../ensemble/job/plan.js';
import { leadersIn } from '../../ensemble/model/outcomes.js';
import { WIDEST_GAP } from '../../ensemble/recovery/all-calm-runs.js';
import type { Findings } from '../../ensemble/search/findings.js';
import { recordConfig } from '../../ensemble/traces/record.js';
import { listOf } from '../../text/wording.js';
import { oracleNotes } from './oracle-notes.js';
import { uncheckedNote, untestedNotes } from './untested.js';
import { mixNotes, notCheckedIn, upgradeNotes } from './upgrade-notes.js';
import { verdictsOf } from './verdicts.js';

const SCHEDULE_NOTES: Readonly<Record<string, string>> = {
  id: 'recovers follows one fair schedule from each state, not all of them.',
  'id,rank': 'recovers follows two fair schedules, by id and by rank of zxid, not all of them.',
  'id,all':
    'recovers follows every fair order of deliveries and turns, with timers in the order of their lengths: nobody gives up while resends still change something.',
  rank: 'Only the schedule by rank of zxid ran for recovers. The one by id runs too with --zxids, or for up to four voters.',
};

export const GAPS_NOTE = `With --schedules all, a pass of recovers assumes that all gaps of ${WIDEST_GAP} or more between rounds, or between epochs, act alike, counting from 0. --without calm-gaps does not assume it, but may not finish.`;

const STOPPED_IN_RECOVERY =
  'Only recovers was still being searched, so a run with --skip recovers would finish.';

const ONLY_GUESSED = 'other rules, or --without tallies, since only guessed tallies reached it';

export function reportOf(plan: Plan, findings: Findings, began: number): Report {
  const { job, first } = plan;
  const { states, transitions, depth, startStates, searches, stoppedBy, outcomes } = findings;
  const properties = verdictsOf(plan, findings);
  const unconfirmed = unconfirmedOf(plan, findings);
  const isVague =
    findings.unconfirmed?.isBounded || (unconfirmed && (job.outcomes || unconfirmed.leaders.length > 0));
  const seconds = Math.round(performance.now() - began) / 1000;
  return {
    format: 'flecheck-report',
    version: 1,
    complete: stoppedBy === null && !isVague && !properties.some(isOpen),
    stoppedBy,
    config: configOf(plan),
    reductions: {
      requested: job.reductions ?? 'auto',
      used: REDUCTIONS.filter((reduction) => findings.used.has(reduction)),
      fallbacks: [...findings.fallbacks].slice(0, 3),
    },
    stats: { states, transitions, outcomes: outcomes.size, depth, startStates, searches, seconds },
    possibleLeaders: sortIds(new Set([...outcomes].flatMap(leadersIn))),
    ...(first.conditions.until !== 'elected' && { establishedLeaders: sortIds(findings.established) }),
    ...(!plan.quorumIsUp && { noQuorum: absenceText(plan) }),
    ...(unconfirmed && { unconfirmed }),
    properties,
    ...(findings.orders && { orders: findings.orders }),
    ...(first.conditions.upgrade && { notChecked: notCheckedIn(plan) }),
    unreached: unreachedOf(plan, findings),
    notes: [
      ...(first.conditions.upgrade ? upgradeNotes(plan) : mixNotes(plan)),
      ...notesOf(plan),
      ...(findings.used.has('calm-gaps') && !properties.some(failsToRecover) ? [GAPS_NOTE] : []),
      ...untestedNotes(plan, findings),
      ...(stoppedBy && findings.onlyRecoveryIsLeft ? [STOPPED_IN_RECOVERY] : []),
    ],
    warnings: diskWarnings(first),
    ...(job.outcomes && { outcomes: [...outcomes].sort() }),
  };
}

/** A violation that fails nothing is an answer only if it can have no other cause. */
function isOpen({ verdict, fails, causesComplete }: PropertyResult): boolean {
  return verdict === 'incomplete' || (!fails && causesComplete === false);
}

function failsToRecover({ name, fails }: PropertyResult): boolean {
  return name === RECOVERS.name && fails;
}

function absenceText({ absent, first }: Plan): string {
  const { ensemble, change, down } = first.conditions;
  const voters = (change?.to ?? ensemble).voters.filter((id) => absent.includes(id));
  const clause = (ids: readonly number[], one: string, many: string): string[] =>
    ids.length > 0 ? [ids.length === 1 ? `server ${ids[0]} ${one}` : `${listOf(ids)} ${many}`] : [];
  const [stopped, refusing] = [true, false].map((is) => voters.filter((id) => down.includes(id) === is));
  const clauses = [
    ...clause(stopped, 'is down', 'are down'),
    ...clause(refusing, 'refuses to boot', 'refuse to boot'),
  ];
  return clauses.join(' and ') || 'the voters have too little weight';
}

/** After a stop nothing is known of what was not confirmed, and the report says that it is partial. */
function unconfirmedOf(
  { job }: Plan,
  { unconfirmed, outcomes, established, stoppedBy }: Findings,
): Report['unconfirmed'] {
  if (!unconfirmed || stoppedBy) return undefined;
  const unseen = [...unconfirmed.outcomes].filter((outcome) => !outcomes.has(outcome)).sort();
  const elected = new Set([...outcomes].flatMap(leadersIn));
  const leaders = sortIds(
    new Set([
      ...unseen.flatMap(leadersIn).filter((id) => !elected.has(id)),
      ...[...unconfirmed.established].filter((id) => !established.has(id)),
    ]),
  );
  if (unseen.length + leaders.length === 0) return undefined;
  return { count: unseen.length, leaders, ...(job.outcomes && { outcomes: unseen }) };
}

function configOf({ job, first, ruleSet, budgets, connectionFaults }: Plan): Report['config'] {
  const { conditions, disks } = first;
  return {
    ...recordConfig(conditions, ruleSet, budgets, connectionFaults),
    zxids: hasOneStart(job) ? disks.map(({ zxid }) => zxidToHex(zxid)) : 'all',
    ...((hasOneStart(job) || job.epochs) && { epochs: disks.map(({ currentEpoch }) => currentEpoch) }),
    ...((hasOneStart(job) || job.acceptedEpochs) && {
      acceptedEpochs: disks.map(({ acceptedEpoch }) => acceptedEpoch),
    }),
    committed: hasOneStart(job) || job.committed !== undefined ? zxidToHex(conditions.committed) : null,
    ...(job.leaderLost !== undefined && { leaderLost: job.leaderLost }),
    ...(job.leader !== undefined && { leader: job.leader }),
    ...(job.from && { from: job.from.name }),
    ...(job.schedules === 'all' && { schedules: 'all' }),
    ...(job.ignoreKnown && { ignoreKnown: true }),
    limits: { seconds: job.maxSeconds, states: job.maxStates, memoryMb: job.maxMemory },
  };
}

function unreachedOf(plan: Plan, { branches, guessedBranches }: Findings): Report['unreached'] {
  return (Object.keys(BRANCHES) as Branch[])
    .filter((branch) => !branches.has(branch))
    .filter((branch) => plan.first.conditions.until !== 'elected' || BRANCHES[branch].part === 'election')
    .map((branch) => ({
      branch,
      does: BRANCHES[branch].does,
      needs: guessedBranches.has(branch) ? ONLY_GUESSED : stillNeeded(BRANCHES[branch].needs, plan),
    }));
}

/** Advice that the user has already followed is no advice. */
function stillNeeded(needs: string, { job, budgets, first, ruleSet, quorumIsUp, absent }: Plan): string {
  if (!quorumIsUp) return 'a quorum that is up, to begin with';
  const { ensemble, network } = first.conditions;
  if (first.conditions.change && /^--(zxids|epochs|from)|oracle/.test(needs))
    return 'a run with no change of membership';
  if (first.conditions.upgrade && /^--(zxids|epochs)/.test(needs)) return 'a run that is no upgrade';
  const isGiven: Record<string, boolean | undefined> = {
    'a quorum of three or more servers': first.disks.length - absent.length >= 3,
    '--give-ups 1': budgets.giveUps >= 1,
    '--give-ups 2': budgets.giveUps >= 2,
    '--crashes 1': budgets.crashes >= 1,
    '--writes 1': budgets.writes >= 1,
    '--zxids all': !hasOneStart(job),
    'servers whose configurations differ': first.conditions.change !== undefined,
    '--network any': network !== 'fifo',
    '--rules 3.3.6': releasesOf(ruleSet).includes('3.3.6'),
    '--oracle POLICY': ensemble.oracle,
    '--config with an observer': ensemble.observers.length > 0,
  };
  return isGiven[needs] ? 'more servers or faults, or other rules' : needs;
}

function changeNotes({ by }: MembershipChange, plan: Plan): (string | false)[] {
  const { job, quorumIsUp } = plan;
  return [
    job.rolling === true && uncheckedNote(MEMBERSHIP_PROPERTIES, plan),
    !quorumIsUp && 'No quorum of the next ensemble is up, so the change cannot complete.',
    by === 'rolling'
      ? 'The operator restarts a server only once the ensemble is quiet. The elections that follow cost no give-ups.'
      : 'New servers start at any time, and the operator asks whoever leads until the change is made.',
    typeof job.order === 'string' &&
      'Kubernetes waits that long only if it takes one pod at a time, and a pod is ready only once it serves.',
    'recovers is not checked during a change: all-agree says that it can complete, not that it must.',
  ];
}

function notesOf(plan: Plan): string[] {
  const { first, budgets, job, quorumIsUp, reductions, checksRecovery, connectionFaults } = plan;
  const { until, network, change, upgrade, oraclePolicy } = first.conditions;
  const hasFinerDepth = network !== 'tcp' && change?.by !== 'rolling' && !upgrade && !oraclePolicy;
  const staysInRound1 =
    budgets.giveUps === 0 &&
    budgets.writes === 0 &&
    job.leaderLost === undefined &&
    !job.from &&
    !change &&
    !upgrade;
  return [
    ...(change ? changeNotes(change, plan) : []),
    !quorumIsUp &&
      !change &&
      `No quorum is up, so no leader can be established${until !== 'elected' && !checksRecovery ? ', and recovers is left out' : ''}.`,
    until === 'elected' && 'The handshake is left out: LEADING does not mean serving.',
    until === 'established' &&
      `At this depth memory and disk move together, and a sync has no packets${hasFinerDepth ? ': --until replicated finds what that hides' : ''}.`,
    until === 'replicated' &&
      !checksRecovery &&
      !change &&
      'At this depth recovers is checked only with --property recovers.',
    staysInRound1 && 'With no give-ups, the search keeps every server in round 1.',
    job.from &&
      !upgrade &&
      budgets.giveUps === 0 &&
      'With no give-ups, a server that has decided never looks again, even if its leader is gone: try --give-ups.',
    checksRecovery && SCHEDULE_NOTES[schedulesOf(plan).join()],
    ...oracleNotes(plan),
    budgets.wipes > 0 && 'Stock ZooKeeper is known not to survive a lost disk.',
    network === 'tcp' &&
      reductions.has('cover') &&
      'The states and branches are those of a cover of tcp. Every trace, outcome and leader has real steps on tcp behind it.',
    connectionFaults !== undefined &&
      connectionFaults.budget > 0 &&
      checksRecovery &&
      connectionFaults.kinds.some((kind) => kind !== 'break') &&
      'Of the connection faults only a break heals by itself, and ZooKeeper is known not to recover from the others: try --fault-kinds break.',
    network === 'fifo' &&
      job.reductions !== 'none' &&
      !reductions.has('fold') &&
      'The reductions of the search hold on --network any only.',
  ].filter((note) => typeof note === 'string');
}
