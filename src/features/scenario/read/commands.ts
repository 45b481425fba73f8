import {
  ACTION_NAMES,
  ACTIONS,
  type ActionName,
  type ConnectionAction,
  isConnectionAction,
} from '../../../../spec/cluster/action.js';
import type { Conditions } from '../../../../spec/cluster/setup.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { decodeMessage } from '../../../documents/encode.js';
import {
  NO_CHANGE,
  NO_ORACLE,
  NO_RESTARTS,
  NOT_REPLICATED,
  NOT_TCP,
  readMessageFacts,
  readWholeMessage,
} from './facts.js';
import type { Line } from './line.js';
import { readExpectation } from './read-expectation.js';
import type { Instruction, MessagePattern, ServerCommand } from './scenario.js';

type Reader = (line: Line, ids: readonly ServerId[], conditions: Conditions) => Instruction;

/** The servers that take the action. Where only a leader can, it need not be named. */
const serverStep =
  (action: ServerCommand['action']): Reader =>
  (line, ids, { ensemble, change, upgrade, until }) => {
    const { part, byLeader, hasSender } = ACTIONS[action];
    if (part === 'replication' && until !== 'replicated') line.fail(NOT_REPLICATED);
    if (part === 'oracle' && !ensemble.oracle) line.fail(NO_ORACLE);
    if (hasSender)
      return { kind: 'server', action, peer: line.server(ids), servers: [readReceiver(line, ids)] };
    if (part === 'reconfig' && (change ?? line.fail(NO_CHANGE)).by !== part)
      line.fail('a rolling restart has no reconfig');
    if (part === 'rolling' && !upgrade && (change ?? line.fail(NO_RESTARTS)).by !== part)
      line.fail('this needs the line "rolling"');
    if (byLeader && !line.peek()) return { kind: 'server', action, servers: 'only' };
    if (byLeader || part === 'rolling') return { kind: 'server', action, servers: [line.server(ids)] };
    return { kind: 'server', action, servers: line.accept('all') ? 'all' : line.servers(ids) };
  };

/** One server, a pair in either order, or a link from one server to another. */
const connectionStep =
  (action: ConnectionAction): Reader =>
  (line, ids, { network }) => {
    if (network !== 'tcp') line.fail(NOT_TCP);
    const { ends } = ACTIONS[action];
    const from = line.server(ids);
    if (!ends) return { kind: 'connection', action, from, to: from };
    if (!line.accept('->') && ends === 'link') line.fail('a link is named as FROM -> TO');
    const to = line.server(ids);
    if (to === from && action !== 'receive') line.fail('a server has no connection with itself');
    return { kind: 'connection', action, from, to };
  };

/** `deliver` and `drop` take one message, or all that are in flight. */
const messageStep =
  (kind: 'deliver' | 'drop'): Reader =>
  (line, ids) =>
    line.accept('all') ? { kind: `${kind}-all` } : { kind, ...readPattern(line, ids) };

function readerOf(action: ActionName): Reader {
  if (action === 'deliver') return messageStep(action);
  return isConnectionAction(action) ? connectionStep(action) : serverStep(action);
}

/**
 * Every action of the spec is a command. `sync` and `resume` take more than servers, so each has its own
 * reader.
 */
export const COMMANDS: Readonly<Record<string, Reader>> = {
  ...Object.fromEntries(ACTION_NAMES.map((action) => [action, readerOf(action)])),
  sync: (line, ids) => ({
    kind: 'server',
    action: 'sync',
    servers: line.accept('all') ? 'all' : [line.server(ids)],
    ...(line.peek() && { mode: line.choice('kind of sync', ['diff', 'trunc', 'snap'] as const) }),
  }),
  resume(line, ids) {
    const servers = line.servers(ids);
    const leader = line.takeOptions(['leader']).leader ?? line.fail('leader=ID is missing');
    return { kind: 'server', action: 'resume', servers, peer: line.server(ids, leader) };
  },
  drop: messageStep('drop'),
  repeat: (line, ids) => ({ kind: 'repeat', ...readPattern(line, ids) }),
  inject(line, ids, { change }) {
    const from = line.integer('the id of a sender');
    const to = readReceiver(line, ids);
    return { kind: 'inject', envelope: { to, message: decodeMessage(readWholeMessage(line, from, change)) } };
  },
  partition: readPartition,
  heal: () => ({ kind: 'partition', sides: [] }),
  settle: () => ({ kind: 'settle' }),
  expect: readExpectation,
};

function readPattern(line: Line, ids: readonly ServerId[]): MessagePattern {
  return { from: line.server(ids), to: readReceiver(line, ids), facts: readMessageFacts(line) };
}

function readReceiver(line: Line, ids: readonly ServerId[]): ServerId {
  return line.accept('->') ? line.server(ids) : line.fail('a message is named as SENDER -> RECEIVER');
}

function readPartition(line: Line, ids: readonly ServerId[]): Instruction {
  const sides: ServerId[][] = [[]];
  for (const word of line.rest('a server id')) {
    if (word === '|') sides.push([]);
    else sides[sides.length - 1].push(line.server(ids, word));
  }
  line.distinct(sides.flat());
  if (sides.some((side) => side.length === 0)) line.fail('a side of the partition is empty');
  if (sides[0].length === ids.length) line.fail('every server is on one side; put | between the sides');
  return { kind: 'partition', sides };
}
