import type { Transition } from '../../../spec/cluster/cluster.js';
import type { Budgets, Conditions } from '../../../spec/cluster/setup.js';
import type { Start } from '../../../spec/cluster/start.js';
import type { FaultAllowance } from '../../../spec/connections/faults.js';
import { isMix, type RunRules } from '../../../spec/releases/mix.js';
import { serverIds } from '../../../spec/server/ensemble.js';
import { minimalQuorums, quorumOf } from '../../../spec/server/quorum.js';
import { zxidToHex } from '../../../spec/server/zxid.js';
import {
  copyChange,
  copyEnsemble,
  encodeDisk,
  encodeHost,
  encodeMessage,
  encodeServer,
} from '../../documents/encode.js';
import type { RunConfig, Trace, TraceStep } from '../../documents/trace-schema.js';
import { explainTransition } from './explain.js';

export type TraceHeading = Omit<Trace, 'format' | 'version' | 'config' | 'steps'>;

export interface Recording {
  readonly start: Pick<Start, 'conditions' | 'disks'>;
  readonly ruleSet: RunRules;
  readonly budgets?: Budgets;
  readonly connectionFaults?: FaultAllowance;
  /** From every server down. */
  readonly transitions: readonly Transition[];
}

export function recordTrace(
  heading: TraceHeading,
  { start, ruleSet, budgets, connectionFaults, transitions }: Recording,
): Trace {
  const { conditions, disks } = start;
  return {
    format: 'flecheck-trace',
    version: 1,
    ...heading,
    config: {
      ...recordConfig(conditions, ruleSet, budgets, connectionFaults),
      committed: zxidToHex(conditions.committed),
      disks: serverIds(conditions.ensemble).map((id, index) => ({ id, ...encodeDisk(disks[index]) })),
    },
    steps: transitions.map((transition) => recordStep(transition, ruleSet)),
  };
}

export function recordConfig(
  { ensemble, network, until, down, change, upgrade, wildcardAddresses, oraclePolicy }: Conditions,
  ruleSet: RunRules,
  budgets?: Budgets,
  connectionFaults?: FaultAllowance,
): RunConfig {
  return {
    ...copyEnsemble(ensemble),
    ...(oraclePolicy && { oraclePolicy }),
    ...(change ? { change: copyChange(change) } : { minimalQuorums: minimalQuorums(quorumOf(ensemble)) }),
    ...recordRules(ruleSet),
    ...(upgrade?.order && { order: [...upgrade.order] }),
    ...(ruleSet.opaque.size > 0 && { changedRules: [...ruleSet.opaque].sort() }),
    network,
    ...(wildcardAddresses && { wildcardAddresses }),
    until,
    down: [...down],
    ...(budgets && { budgets }),
    ...(connectionFaults && {
      connectionFaults: { ...connectionFaults, kinds: [...connectionFaults.kinds] },
    }),
  };
}

function recordRules(ruleSet: RunRules): Pick<RunConfig, 'rules' | 'release' | 'serverRules' | 'nextRules'> {
  if (!isMix(ruleSet)) return { rules: ruleSet.name, release: ruleSet.release };
  const { servers, next } = ruleSet;
  const names = servers.map(({ name }) => name);
  const first =
    new Set(servers).size === 1 ? recordRules(servers[0]) : { rules: names.join(), serverRules: names };
  return { ...first, ...(next && { nextRules: next.name }) };
}

function recordStep(transition: Transition, ruleSet: RunRules): TraceStep {
  const { action, server, peer, mode, message } = transition.action;
  const { connections } = transition.after;
  const { misreading } = transition.step;
  return {
    action,
    server,
    ...(peer !== undefined && { peer }),
    ...(mode && { mode }),
    ...(message && { message: encodeMessage(message) }),
    ...(misreading && { misreading: { ...misreading, fields: [...misreading.fields] } }),
    reason: explainTransition(transition, isMix(ruleSet) ? ruleSet.next?.name : undefined),
    event: transition.step.event,
    sent: transition.step.sent.map(({ to, message }) => ({ to, ...encodeMessage(message) })),
    servers: transition.after.servers.map(encodeServer),
    ...(connections && { connections: connections.map(encodeHost) }),
  };
}
