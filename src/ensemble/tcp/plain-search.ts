// Searches the real steps of `tcp`, breadth first and with no reduction. The cover is tested against this.
import type { Action, Move } from '../../../spec/cluster/action.js';
import { branchesOf } from '../../../spec/cluster/branches.js';
import { type Cluster, movesOf, takeMove } from '../../../spec/cluster/cluster.js';
import { begin, type Start } from '../../../spec/cluster/start.js';
import { linksOf } from '../../../spec/connections/state.js';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import type { ServerId } from '../../../spec/server/ensemble.js';
import type { Control, Counts } from '../../checker/limits/control.js';
import { GraphSearch } from '../../engine/graph-search.js';
import { Pacer } from '../../engine/pacer.js';
import { type Plan, watchedBy } from '../job/plan.js';
import { shortKeys } from '../model/short-keys.js';
import { addAll, type Findings, noFindings } from '../search/findings.js';
import { nothingUnconfirmed } from '../search/unconfirmed.js';
import { hasFinalViolation, keepFailureToRecover, leaveRecoveryUnsettled } from '../search/violations.js';
import { CalmVerdicts, stopsOf } from './calm-verdicts.js';
import { RealRuns } from './real-runs.js';

const BOUND =
  'Without the cover, a server times out only when its wires are empty, since resends would fill them without end.';

interface Visit {
  readonly cluster: Cluster;
  /** Connection faults so far. */
  readonly struck: number;
  readonly depth: number;
  readonly from?: { readonly visit: Visit; readonly action: Action };
}

export async function searchPlainly(plan: Plan, start: Start, control: Control): Promise<Findings> {
  const { setup, cluster, transitions: prefix } = begin(start, plan.ruleSet);
  const unconfirmed = nothingUnconfirmed();
  const findings: Findings = { ...noFindings(), unconfirmed };
  const real = new RealRuns(findings, start, setup, watchedBy(plan), plan.ruleSet);
  const calm = new CalmVerdicts(setup);
  const numberOf = shortKeys();
  const search = new GraphSearch<Visit>(({ cluster: { servers, connections, history, spent }, struck }) =>
    numberOf([servers, connections, history, spent, struck]),
  );
  search.add({ cluster, struck: 0, depth: 0 });
  const { reached } = search;
  let [transitions, depth] = [0, 0];
  const counts = (): Counts => ({ states: reached.size, transitions, depth, startStates: 1, searches: 1 });
  const pacer = new Pacer(() => {
    findings.stoppedBy ??= control.stopReason(counts());
    return findings.stoppedBy !== null;
  });
  const names = [...plan.properties, ...(plan.checksRecovery ? [RECOVERS] : [])];

  const checkRecovery = (visit: Visit): void => {
    for (const stopped of stopsOf(visit.cluster, setup)) {
      const end = calm.endOf(visit.cluster, stopped);
      pacer.noteSlowWork();
      if (end === 'out-of-steps') findings.recoveryIsOpen = true;
      else if (end !== 'settled') {
        keepFailureToRecover(findings, { start, actions: actionsTo(visit), stopped }, plan.ruleSet);
        return;
      }
    }
  };

  real.noteBeginning(cluster);
  for (const { step } of prefix) addAll(findings.branches, branchesOf(step.event));
  for (let visit = search.next(); visit; visit = search.next()) {
    if (reached.size > control.maxStates) findings.stoppedBy ??= 'max-states';
    if (plan.job.stopAtViolation && hasFinalViolation(plan, findings)) findings.stoppedBy ??= 'violation';
    if (findings.stoppedBy !== null || (pacer.isDue && !(await pacer.rest()))) break;
    depth = visit.depth;
    if (plan.checksRecovery && !findings.witnesses.has(RECOVERS.name)) checkRecovery(visit);
    const { cluster: before } = visit;
    for (const move of before.servers.flatMap((server) => movesOf(before, server, setup))) {
      if (!isAffordable(move, visit, plan)) continue;
      if (move.action.action === 'timeout' && hasTraffic(before, move.action.server)) {
        unconfirmed.isBounded = true;
        for (const { name } of names) unconfirmed.properties.set(name, BOUND);
        continue;
      }
      const transition = takeMove(before, move, setup);
      const struck = visit.struck + (move.connectionFault ? 1 : 0);
      const next = {
        cluster: transition.after,
        struck,
        depth: depth + 1,
        from: { visit, action: move.action },
      };
      transitions++;
      addAll(findings.branches, branchesOf(transition.step.event));
      real.noteStep(transition, () => actionsTo(next));
      search.add(next);
    }
  }
  if (findings.witnesses.has(RECOVERS.name)) leaveRecoveryUnsettled(findings, plan.ruleSet);
  return { ...findings, ...counts() };
}

function isAffordable({ fault, connectionFault }: Move, { cluster, struck }: Visit, plan: Plan): boolean {
  if (!connectionFault) return !fault || cluster.spent[fault] < plan.budgets[fault];
  const { budget = 0, kinds = [] } = plan.connectionFaults ?? {};
  return struck < budget && kinds.includes(connectionFault);
}

function hasTraffic({ connections = [] }: Cluster, id: ServerId): boolean {
  return (
    linksOf(connections).some(({ from, to, wire }) => wire.length > 0 && (from === id || to === id)) ||
    connections.some(({ recvqueue }) => recvqueue.some(({ from }) => from === id))
  );
}

function actionsTo(visit: Visit): Action[] {
  const actions: Action[] = [];
  for (let { from } = visit; from; from = from.visit.from) actions.push(from.action);
  return actions.reverse();
}
