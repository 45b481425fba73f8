import { neverSettles } from '../../../spec/calm/fair-runs.js';
import { settle, startOfCalm } from '../../../spec/calm/settle.js';
import {
  ACTIONS,
  type Action,
  type ConnectionAction,
  isConnectionAction,
} from '../../../spec/cluster/action.js';
import { type Cluster, perform, serverOf, type Transition, takeMove } from '../../../spec/cluster/cluster.js';
import { deliveryMove } from '../../../spec/cluster/moves.js';
import { FAULTS, NO_FAULTS, type Setup } from '../../../spec/cluster/setup.js';
import { begin } from '../../../spec/cluster/start.js';
import { CONNECTION_FAULTS, FAULT_ACTIONS } from '../../../spec/connections/events.js';
import { hostOf } from '../../../spec/connections/state.js';
import { heedsOracle } from '../../../spec/oracle/verifier.js';
import { RESERVED_NAMES, storyProperties } from '../../../spec/properties/built-in.js';
import { RECOVERS } from '../../../spec/properties/handshake.js';
import type { Property } from '../../../spec/properties/property.js';
import type { RunRules } from '../../../spec/releases/mix.js';
import { isRunning } from '../../../spec/server/server.js';
import { zxidFromHex, zxidToHex } from '../../../spec/server/zxid.js';
import { decodeAction, decodeStart, encodeServer } from '../../documents/encode.js';
import type { Trace, TraceServer, TraceStep } from '../../documents/trace-schema.js';
import { witnessedBy } from '../model/witnessed-by.js';
import { whyOracleForbids } from './explain-oracle.js';

export interface Replay {
  readonly setup: Setup;
  /** The steps that were taken, the failing one included if it could be. */
  readonly transitions: readonly Transition[];
  /** Null if it replays. `step` is an index into `steps`, or null if only the property is at fault. */
  readonly failure: { readonly step: number | null; readonly reason: string } | null;
  /** The trace's property is one that is known here, so its end was tested too. */
  readonly propertyChecked: boolean;
}

/** Takes the trace's steps on the unreduced spec, and tests that it still shows what it was written for. */
export function replayOnSpec(trace: Trace, ruleSet: RunRules, added: readonly Property[] = []): Replay {
  const walk = begin(decodeStart(trace), ruleSet);
  const { setup, transitions } = walk;
  const failed = (step: number | null, reason: string): Replay => ({
    setup,
    transitions,
    failure: { step, reason },
    propertyChecked: step === null,
  });

  for (const [index, recorded] of trace.steps.entries()) {
    if (index === trace.searchFrom) walk.cluster = { ...walk.cluster, spent: NO_FAULTS };
    if (!walk.take(decodeAction(recorded), recorded.stray ? deliverStray : perform))
      return failed(index, whyImpossible(recorded, walk.cluster, setup));
    const fault =
      overspent(trace, index, walk.cluster) ??
      overspentOnConnections(trace, index) ??
      firstMismatch(recorded.servers, walk.cluster);
    if (fault) return failed(index, fault);
  }

  const shown = stillShows(trace, transitions, setup, added);
  const verb = trace.kind && trace.kind !== 'sometimes' ? 'violate' : 'show';
  if (shown === false)
    return failed(null, `every step is possible, but they no longer ${verb} ${trace.property}`);
  return { setup, transitions, failure: null, propertyChecked: shown === true };
}

/** Undefined if the trace's property is not known here. */
export function stillShows(
  trace: Trace,
  transitions: readonly Transition[],
  setup: Setup,
  added: readonly Property[],
): boolean | undefined {
  if (trace.property === RECOVERS.name) {
    const calm = transitions[(trace.calmFrom ?? transitions.length) - 1]?.after;
    if (calm && trace.calmChosen) {
      const steps = transitions.slice(trace.calmFrom);
      const loop = trace.loop === undefined ? undefined : steps.length - (trace.steps.length - trace.loop);
      return (loop ?? 0) >= 0 && neverSettles(calm, steps, loop, setup);
    }
    const ordered = { ...setup, calmOrder: trace.calmOrder ?? setup.ids };
    return calm !== undefined && ['stuck', 'cycle'].includes(settle(startOfCalm(calm, setup), ordered).end);
  }
  const property = propertyOf(trace, added);
  return property && transitions.some((transition) => witnessedBy(property, transition, setup));
}

/** A rules file's property may have the name of a built-in one. The trace's claim tells which it is about. */
function propertyOf(trace: Trace, added: readonly Property[]): Property | undefined {
  const { property, claim } = trace;
  const builtIn = storyProperties(decodeStart(trace).conditions).find(({ name }) => name === property);
  const isBuiltIn = builtIn && (RESERVED_NAMES.includes(builtIn.name) || claim === builtIn.claim);
  if (isBuiltIn) return builtIn;
  return added.find(({ name }) => name === property) ?? (claim === undefined ? builtIn : undefined);
}

/** Hands a running server a message that need not be in the network. Null for any other action. */
export function deliverStray(
  cluster: Cluster,
  { server: id, message }: Action,
  setup: Setup,
): Transition | null {
  const server = serverOf(cluster, id);
  if (!server || !message || !isRunning(server.view)) return null;
  const upgraded = serverOf(cluster, message.from)?.view.disk.upgraded;
  return takeMove(
    cluster,
    deliveryMove(server, upgraded ? { ...message, upgraded } : message, setup.contextOf(server.view)),
    setup,
  );
}

function whyImpossible(
  { action, server: id, peer, message }: TraceStep,
  cluster: Cluster,
  setup: Setup,
): string {
  const server = serverOf(cluster, id);
  if (!server) return `there is no server ${id}`;
  if (setup.down.includes(id)) return `server ${id} is one of those that never start`;
  const { view, ballots } = server;
  const ofTcp = isConnectionAction(action);
  if (setup.network === 'tcp' ? action === 'deliver' : ofTcp)
    return `the ${setup.network} network has no step ${action}`;
  if (ofTcp && isRunning(view)) return `server ${id} ${whyNotOnTcp(action, peer ?? message?.from)}`;
  const isBusy = cluster.connections && hostOf(cluster.connections, id).recvqueue.length > 0;
  if (isBusy && (action === 'timeout' || action === 'finalize'))
    return `server ${id} cannot ${action}: a message is waiting in its recvqueue`;
  if (action === 'deliver' && message && isRunning(view)) {
    const absent = setup.network === 'any' ? 'was never sent' : 'is not next on its link';
    const mayBeLost = message.from === id && heedsOracle(setup.contextOf(view));
    const hint = mayBeLost
      ? ", or was lost: with an oracle, a give-up loses a server's messages to itself"
      : '';
    return `the message from ${message.from} to ${id} ${absent}${hint}`;
  }
  if (action === 'restart')
    return `server ${id} cannot be restarted: it is not its turn, or the ensemble is busy`;
  const refusal = whyOracleForbids({ action, server: id }, cluster, setup);
  if (refusal) return `server ${id} cannot ${action}: ${refusal}`;
  const wait = ballots.wait === 'finalizing' ? ' in the finalize wait' : ' and not in the finalize wait';
  const detail = view.state === 'LOOKING' ? wait : view.session ? ` in phase ${view.session.phase}` : '';
  return `server ${id} cannot ${action}: it is ${view.state}${detail}`;
}

function whyNotOnTcp(action: ConnectionAction, peer: number | undefined): string {
  return {
    connect: `is not dialling ${peer}`,
    transmit: `has no connection with ${peer}, or that message is not next in its send queue`,
    receive: `does not have that message next on its wire from ${peer}`,
    poll: 'does not have that message next in its recvqueue',
    break: `has no open connection with ${peer}`,
    hang: `has no open connection with ${peer}`,
    block: `has no link to ${peer} that is not blocked already`,
    'lose-port': 'has bound its quorum port, or lost it, already',
  }[action];
}

function overspentOnConnections({ config, steps, searchFrom = 0 }: Trace, index: number): string | undefined {
  const allowed = config.connectionFaults;
  const faultOf = ({ action }: TraceStep) => CONNECTION_FAULTS.find((kind) => FAULT_ACTIONS[kind] === action);
  const fault = faultOf(steps[index]);
  if (!allowed || !fault || index < searchFrom) return undefined;
  if (!allowed.kinds.includes(fault)) return `the trace allows no connection fault of the kind ${fault}`;
  const spent = steps.slice(searchFrom, index + 1).filter(faultOf).length;
  return spent > allowed.budget
    ? `it passes the trace's budget of ${allowed.budget} for connection faults`
    : undefined;
}

/** The index of the first step that is outside the budgets. The oracle catches up after the servers are stopped. */
function endOfBudgets({ steps, calmFrom, stopped = [] }: Trace): number {
  if (calmFrom === undefined) return steps.length;
  let end = calmFrom;
  while (end > 0 && ACTIONS[steps[end - 1].action].part === 'oracle') end--;
  return end - stopped.length;
}

function overspent(trace: Trace, index: number, cluster: Cluster): string | undefined {
  const { config, searchFrom = 0 } = trace;
  const { budgets } = config;
  if (!budgets || index < searchFrom || index >= endOfBudgets(trace)) return undefined;
  const fault = FAULTS.find((name) => cluster.spent[name] > budgets[name]);
  return fault && `it passes the trace's budget of ${budgets[fault]} for ${fault}`;
}

/** Tallies are left out: rules that count differently and act alike still give the same trace. */
function firstMismatch(recorded: readonly TraceServer[], cluster: Cluster): string | undefined {
  const servers = cluster.servers.map(encodeServer);
  for (const expected of recorded) {
    const actual = servers.find(({ id }) => id === expected.id);
    if (!actual) return `there is no server ${expected.id}`;
    const got = comparedFields(actual);
    for (const [field, value] of Object.entries(comparedFields(expected))) {
      if (value === undefined || value === got[field]) continue;
      return `server ${expected.id} has ${field} ${got[field] ?? '-'}, where the trace has ${value ?? '-'}`;
    }
  }
  return undefined;
}

function comparedFields(server: TraceServer): Record<string, string | number | null | undefined> {
  const { state, round, leader, zxid, peerEpoch, phase, epoch, disk } = server;
  const { currentEpoch, acceptedEpoch, zxid: diskZxid } = disk ?? {};
  return {
    ...{ state, round, leader, zxid: respelt(zxid), peerEpoch, phase, epoch, currentEpoch, acceptedEpoch },
    'disk zxid': respelt(diskZxid),
    'config version': respelt(server.config?.version),
  };
}

/** A trace that was edited may have capitals or leading zeros. */
function respelt(zxid: string | null | undefined): string | null | undefined {
  return zxid && zxidToHex(zxidFromHex(zxid));
}
