import { ACTIONS } from '../../../spec/cluster/action.js';
import type { Trace, TraceMessage, TraceServer, TraceStep } from '../../documents/trace-schema.js';
import { hostLines } from '../../ensemble/wording/connection-text.js';
import { configText } from '../../ensemble/wording/message-text.js';
import { memoryText, snapshotText, writesText } from '../../ensemble/wording/replica-text.js';
import { rulesByStep, rulesName, shortName } from '../../ensemble/wording/server-rules.js';
import { idText, zxidText } from '../../ensemble/wording/values.js';
import { columns } from '../../text/columns.js';
import { printable } from '../../text/printable.js';
import { counted } from '../../text/wording.js';
import type { CommandResult, ScenarioRun } from './run-scenario.js';

const ENDS: Record<NonNullable<CommandResult['end']>, string> = {
  settled: 'settled: every running server is behind one leader',
  stuck: 'stuck: nothing more changes, and not all are behind one leader',
  cycle: 'cycle: the last steps repeat for ever',
  'out-of-steps': 'no answer: the calm schedule ran out of steps',
};

/** A command with more steps than this shows only those that decide something. */
const FEW_STEPS = 5;

/** Each command, what it did, and the servers after it. */
export function runText({ verdict, commands, trace }: ScenarioRun): string {
  const lines = [`Rules ${rulesName(trace.config)}, network ${trace.config.network}`];
  const rules = rulesByStep(trace);
  for (const [at, result] of commands.entries()) {
    const previous = commands[at - 1];
    const steps = trace.steps.slice(previous?.stepsTaken ?? 0, result.stepsTaken);
    if (!result.passed || previous?.passed === undefined) lines.push('');
    for (const line of commandLines(result, steps, trace, rules?.[result.stepsTaken])) lines.push(line);
  }
  const failed = commands.filter(({ passed }) => passed === false).map(({ line }) => line);
  const met = counted(commands.filter(({ passed }) => passed).length, 'expectation');
  const where = failed.length > 0 ? ` at ${failed.length > 1 ? 'lines' : 'line'} ${failed.join(', ')}` : '';
  lines.push('', `${verdict}${where}: ${met} met, ${counted(trace.steps.length, 'step')}`);
  return lines.map(printable).join('\n');
}

/** `rules` are each server's after the command, in a mix or an upgrade. */
function commandLines(
  result: CommandResult,
  steps: readonly TraceStep[],
  trace: Trace,
  rules?: readonly string[],
): string[] {
  const { line, command, end, passed, failure } = result;
  const title = `${String(line).padStart(3)}  ${command}`;
  if (passed !== undefined) return [`${title}: ${passed ? 'ok' : `FAILED, ${failure}`}`];
  const shown = steps.length > FEW_STEPS ? steps.filter(isTurningPoint) : steps;
  const total = (end || shown.length < steps.length) && counted(steps.length, 'step');
  const { servers, connections = [] } = steps.at(-1) ?? {};
  const body = [
    ...shown.map(({ reason }) => reason),
    total && (end ? `${total}, ${ENDS[end]}` : total),
    ...(servers ? table(servers, trace, rules) : []),
    ...connections.flatMap((host) => hostLines(host).map((text) => `${host.id}'s ${text}`)),
  ];
  return [title, ...body.filter(Boolean).map((text) => `       ${text}`)];
}

function isTurningPoint({ action, event }: TraceStep): boolean {
  if (event?.kind === 'dialled') return event.result === 'call-back-looped';
  if (ACTIONS[action].hasMessage || action === 'timeout')
    return event?.kind === 'decided' || event?.kind === 'config-adopted';
  switch (event?.kind) {
    case 'epoch-answered':
      return event.result === 'refused';
    case 'epoch-acked':
      return event.result === 'ahead';
    case 'synced':
      return event.stored;
    case 'packet-read':
      // A TRUNC is the one packet that takes something off a disk.
      return event.type === 'TRUNC';
    case 'new-leader-ack-sent':
    case 'applied':
    case 'epoch-reported':
    case 'epoch-stored':
    case 'new-leader-acked':
    case 'up-to-date':
    case 'logged':
    case 'write-acked':
    case 'config-seen':
      return false;
    default:
      return true;
  }
}

function table(servers: readonly TraceServer[], { config }: Trace, rules?: readonly string[]): string[] {
  const header = ['id', 'state', 'round', 'vote', 'epoch', 'accepted', 'zxid', 'phase', 'ballot box'];
  let all = [header, ...servers.map(row)];
  if (config.until === 'replicated') {
    const data = [['log', 'snapshot', 'memory'], ...servers.map(dataCells)];
    all = all.map((cells, at) => cells.toSpliced(header.indexOf('zxid'), 1, ...data[at]));
  }
  if (rules) {
    const names = ['runs', ...rules.map((name) => shortName(name, config))];
    all = all.map((cells, at) => cells.toSpliced(1, 0, names[at]));
  }
  if (config.change) {
    const configs = ['configuration', ...servers.map(configCell)];
    return columns(all.map((cells, at) => cells.toSpliced(-1, 0, configs[at])));
  }
  return columns(config.until === 'elected' ? all.map((cells) => cells.toSpliced(-2, 1)) : all);
}

function dataCells(server: TraceServer): string[] {
  const { replica = { log: [], snapshot: null } } = server;
  return [writesText(replica.log), snapshotText(replica), memoryText(server) ?? '-'];
}

function row(server: TraceServer): string[] {
  const { id, state, round, leader, zxid = null, peerEpoch, disk, phase, waiting } = server;
  const { recvset = [], outOfElection = [] } = server;
  const box = [
    recvset.length > 0 && ballots(recvset),
    waiting && '(waiting)',
    outOfElection.length > 0 && `out-of-election=${ballots(outOfElection)}`,
  ];
  return [
    id,
    state,
    state === 'DOWN' ? '-' : round,
    leader === null ? '-' : `${leader} (${peerEpoch}, ${zxidText(zxid)})`,
    disk?.currentEpoch,
    disk?.acceptedEpoch,
    zxidText(disk?.zxid ?? null),
    phase ?? '-',
    box.filter(Boolean).join(' ') || '-',
  ].map(String);
}

function configCell({ config, pending }: TraceServer): string {
  return [config && configText(config), pending && `pending ${configText(pending)}`]
    .filter(Boolean)
    .join(', ');
}

function ballots(votes: readonly TraceMessage[]): string {
  return votes.map(({ from, leader }) => `${from}:${idText(leader)}`).join(',');
}
