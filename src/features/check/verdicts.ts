import { grantMakesQuorum } from '../../../spec/oracle/verifier.js';
import { RECOVERS, REFUSES_TO_BOOT, WRITE_COMMITS } from '../../../spec/properties/handshake.js';
import { SERVES_ALONE } from '../../../spec/properties/oracle.js';
import type { Property } from '../../../spec/properties/property.js';
import { resultOf } from '../../checker/verdicts.js';
import type { PropertyResult } from '../../documents/report-schema.js';
import { hasOneStart } from '../../ensemble/job/job.js';
import type { Plan } from '../../ensemble/job/plan.js';
import type { Findings } from '../../ensemble/search/findings.js';
import { protocolOf } from '../../ensemble/search/protocol.js';
import { recoveryTraceOf, traceOf } from '../../ensemble/search/witness-trace.js';
import { violatedResult } from './cause-results.js';

const KINDS: readonly PropertyResult['kind'][] = ['always', 'eventually', 'sometimes'];

export function verdictsOf(plan: Plan, findings: Findings): PropertyResult[] {
  return [
    ...plan.properties.map((property) => ({
      ...verdictOf(property, plan, findings),
      // A search tests it in each state, but what it claims is about the end of a run.
      ...(property === WRITE_COMMITS && { kind: 'eventually' as const }),
    })),
    ...(plan.checksRecovery ? [recoveryVerdict(plan, findings)] : []),
  ].sort((a, b) => KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind));
}

function verdictOf(property: Property, plan: Plan, findings: Findings): PropertyResult {
  const { name, kind, claim } = property;
  const violated = violatedResult(name, plan, findings, ({ witness }) => traceOf(property, witness, plan));
  if (violated) return { name, kind, claim, ...violated };
  const isFinished = findings.stoppedBy === null;
  const unconfirmed = isFinished ? findings.unconfirmed?.properties.get(name) : undefined;
  const isCovered = isFinished && !unconfirmed;
  const { trace, ...result } = resultOf(protocolOf(plan), property, findings.witnesses.get(name), isCovered);
  if (trace) return { ...result, fails: false, ...(trace.diagnosis && { note: trace.diagnosis }), trace };
  if (!isCovered) return { ...result, fails: false, ...(unconfirmed && { note: unconfirmed }) };
  const isUntested = plan.added.includes(property) && property.when && !findings.concerned.has(name);
  const note = isUntested
    ? 'Its test never ran: its when is true of no step.'
    : whatWouldReach(property, plan);
  if (kind === 'always') {
    const vacuous = whyVacuous(name, plan, findings);
    return { ...result, fails: false, ...(vacuous && { vacuous }), ...(note && { note }) };
  }
  return {
    ...result,
    fails: name === 'all-agree' && plan.quorumIsUp,
    ...(note && { note }),
  };
}

function recoveryVerdict(plan: Plan, findings: Findings): PropertyResult {
  const { stoppedBy, recoveryIsOpen, unconfirmed } = findings;
  const violated = violatedResult(RECOVERS.name, plan, findings, ({ witness }) =>
    recoveryTraceOf(witness, plan),
  );
  if (violated) {
    const known = violated.causes[0].hazards.includes('epoch-refused-for-ever')
      ? " Today's ZooKeeper is known to have this cycle (ZOOKEEPER-4040, open)."
      : '';
    return { ...RECOVERS, ...violated, note: `${violated.trace.diagnosis}${known}` };
  }
  const whyOpen =
    plan.job.schedules === 'all'
      ? 'No fair cycle was found, but the schedules were too many or too long, or the vote order is not strict.'
      : 'A calm run was too long to give an answer.';
  const note = recoveryIsOpen ? whyOpen : unconfirmed?.properties.get(RECOVERS.name);
  if (note) return { ...RECOVERS, verdict: 'incomplete', fails: false, note };
  return { ...RECOVERS, verdict: stoppedBy ? 'incomplete' : 'holds', fails: false };
}

/** Why a property that holds could not have failed, whatever the rules had done. */
function whyVacuous(
  name: string,
  { first, budgets, job, ruleSet, added }: Plan,
  { outcomes, branches, concerned }: Findings,
): string | false {
  const { ensemble, committed, change, oraclePolicy } = first.conditions;
  const hasGroups = (change ? [change.from, change.to] : [ensemble]).some(({ groups }) => groups);
  const noLeader =
    ![...outcomes].some((outcome) => outcome.includes('LEADING')) && 'no server is ever LEADING';
  const noneEstablished = !branches.has('established') && 'no leader is established in the run';
  const allHaveHistory =
    budgets.wipes === 0 &&
    (committed <= 0n || (hasOneStart(job) && first.disks.every(({ zxid }) => zxid >= committed)));
  const nothingToLose = allHaveHistory && 'every server has all that was committed before the run';
  const haveOneLog = hasOneStart(job) && new Set(first.disks.map(({ zxid }) => zxid)).size === 1;
  const logsStayAlike = budgets.writes === 0 && haveOneLog && !job.from && !change;
  const startsCold = first.prefix.every(({ action }) => action === 'start');
  // The names of the finest depth are not reserved, so a rules file may have given them another meaning.
  const isOwn = added.some((property) => property.name === name);
  switch (name) {
    case 'quorums-intersect':
      if (oraclePolicy && grantMakesQuorum(ensemble))
        return oraclePolicy !== 'any' && 'the policy never grants two voters at once';
      return !hasGroups && (change ? 'majorities of one ensemble always do' : 'majorities always do');
    case 'leader-is-voter':
      return (
        noLeader ||
        (!change && !hasGroups && ensemble.observers.length === 0 && 'every server is a voter of weight 1')
      );
    case 'elected-by-quorum':
      return !concerned.has(name) && (noLeader || 'no server turns LEADING in the run');
    case 'elected-has-history':
      return noLeader || nothingToLose;
    case 'one-leader-per-epoch':
      return noneEstablished;
    case 'established-has-history':
      return noneEstablished || (logsStayAlike && nothingToLose);
    case 'no-lost-write':
      return !isOwn && !branches.has('committed') && logsStayAlike && nothingToLose;
    case 'write-commits':
      return !isOwn && !branches.has('proposed') && 'no write is ever proposed';
    case 'replicas-agree':
      if (isOwn) return false;
      return (startsCold && noneEstablished) || (logsStayAlike && nothingToLose);
    case 'no-needless-election': {
      const syncs = branches.has('sync-diff') || branches.has('sync-trunc') || branches.has('sync-snap');
      return !isOwn && startsCold && !syncs && 'no learner is ever synced';
    }
    case 'epochs-never-decrease':
      // A boot may write an epoch too, and every run has boots.
      if (ruleSet.opaque.has('boot')) return false;
      return !branches.has('epoch-fixed') && !branches.has('epoch-accepted') && 'no epoch is ever written';
    default:
      return false;
  }
}

function whatWouldReach(property: Property, { budgets, quorumIsUp, first }: Plan): string | false {
  const { name } = property;
  if (!quorumIsUp) return false;
  const { oraclePolicy, down } = first.conditions;
  if (property === SERVES_ALONE) {
    if (!oraclePolicy) return 'With no grant, one crash means no service. Try --oracle exclusive.';
    return budgets.crashes + budgets.wipes + down.length === 0 && 'Try --crashes 1, or --leader-lost.';
  }
  if (name === 'all-agree' && first.conditions.change?.by === 'reconfig')
    return 'A leader refuses a reconfig until a quorum of the new voters follow it; observers do not count.';
  if (name === 'all-agree' && first.conditions.upgrade)
    return 'After some restart, not every server serves again. If that only takes a timeout, try --give-ups 1.';
  if (name === 'follows-dead-server' || property === REFUSES_TO_BOOT)
    return budgets.crashes === 0 && 'Try --crashes 1.';
  const lacksFailover = budgets.writes === 0 || budgets.crashes + budgets.giveUps === 0;
  return name === 'write-survives-failover' && lacksFailover && 'Try --writes 1 --crashes 1.';
}
