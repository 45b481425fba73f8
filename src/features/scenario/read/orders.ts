import type { ActionName } from '../../../../spec/cluster/action.js';
import type { Conditions } from '../../../../spec/cluster/setup.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { decodeMessage } from '../../../documents/encode.js';
import { NO_CHANGE, NOT_TCP, readMessageFacts, readWholeMessage } from './facts.js';
import type { Line } from './line.js';
import { readExpectation } from './read-expectation.js';
import type { Acting, MessagePattern, Order, Wiring } from './scenario.js';

type Reader = (line: Line, ids: readonly ServerId[], conditions: Conditions) => Order;

const acting =
  (action: Acting['action']): Reader =>
  (line, ids) => ({ kind: 'act', action, servers: line.accept('all') ? 'all' : line.servers(ids) });

const only =
  (action: Acting['action']): Reader =>
  (line, ids) => ({ kind: 'act', action, servers: line.peek() ? [line.server(ids)] : 'only' });

const inChange =
  (by: 'reconfig' | 'rolling', read: Reader): Reader =>
  (line, ids, conditions) => {
    const change = conditions.change ?? line.fail(NO_CHANGE);
    if (change.by !== by)
      line.fail(by === 'rolling' ? 'this needs the line "rolling"' : 'a rolling restart has no reconfig');
    return read(line, ids, conditions);
  };

/** `ends` is one server, a `pair` in either order, or a `link` from one to the other. */
const wiring =
  (action: Wiring['action'], ends: 'server' | 'pair' | 'link'): Reader =>
  (line, ids, { network }) => {
    if (network !== 'tcp') line.fail(NOT_TCP);
    const from = line.server(ids);
    if (ends === 'server') return { kind: 'wire', action, from, to: from };
    if (!line.accept('->') && ends === 'link') line.fail('a link is named as FROM -> TO');
    const to = line.server(ids);
    if (to === from && action !== 'receive') line.fail('a server has no connection with itself');
    return { kind: 'wire', action, from, to };
  };

/** The commands that make up a story. The type makes sure that every action of the spec has one. */
export const ORDERS = {
  start: acting('start'),
  crash: acting('crash'),
  wipe: acting('wipe'),
  'give-up': acting('give-up'),
  timeout: acting('timeout'),
  finalize: acting('finalize'),
  'report-epoch': acting('report-epoch'),
  'answer-epoch': acting('answer-epoch'),
  'ack-epoch': acting('ack-epoch'),
  'store-history': acting('store-history'),
  'store-epoch': acting('store-epoch'),
  'ack-new-leader': acting('ack-new-leader'),
  'up-to-date': acting('up-to-date'),
  log: acting('log'),
  'ack-write': acting('ack-write'),
  reconfig: inChange('reconfig', only('reconfig')),
  'see-config': inChange('reconfig', acting('see-config')),
  activate: inChange('reconfig', acting('activate')),
  'hand-over': inChange('reconfig', only('hand-over')),
  restart: inChange('rolling', (line, ids) => ({
    kind: 'act',
    action: 'restart',
    servers: [line.server(ids)],
  })),
  sync: (line, ids) => ({
    kind: 'act',
    action: 'sync',
    servers: line.accept('all') ? 'all' : [line.server(ids)],
    ...(line.peek() && { mode: line.choice('kind of sync', ['diff', 'trunc', 'snap'] as const) }),
  }),
  write: only('write'),
  resume(line, ids) {
    const servers = line.servers(ids);
    const leader = line.takeOptions(['leader']).leader ?? line.fail('leader=ID is missing');
    return { kind: 'act', action: 'resume', servers, peer: line.server(ids, leader) };
  },
  deliver: (line, ids) =>
    line.accept('all') ? { kind: 'deliver-all' } : { kind: 'deliver', ...readPattern(line, ids) },
  drop: (line, ids) =>
    line.accept('all') ? { kind: 'drop-all' } : { kind: 'drop', ...readPattern(line, ids) },
  repeat: (line, ids) => ({ kind: 'repeat', ...readPattern(line, ids) }),
  inject(line, ids, { change }) {
    const from = line.integer('the id of a sender');
    const to = readReceiver(line, ids);
    return { kind: 'inject', envelope: { to, message: decodeMessage(readWholeMessage(line, from, change)) } };
  },
  connect: wiring('connect', 'link'),
  transmit: wiring('transmit', 'link'),
  receive: wiring('receive', 'link'),
  poll: wiring('poll', 'server'),
  break: wiring('break', 'pair'),
  hang: wiring('hang', 'pair'),
  block: wiring('block', 'link'),
  'lose-port': wiring('lose-port', 'server'),
  partition: readPartition,
  heal: () => ({ kind: 'partition', sides: [] }),
  settle: () => ({ kind: 'settle' }),
  expect: readExpectation,
} satisfies Record<ActionName, Reader> & Record<string, Reader>;

function readPattern(line: Line, ids: readonly ServerId[]): MessagePattern {
  return { from: line.server(ids), to: readReceiver(line, ids), facts: readMessageFacts(line) };
}

function readReceiver(line: Line, ids: readonly ServerId[]): ServerId {
  return line.accept('->') ? line.server(ids) : line.fail('a message is named as SENDER -> RECEIVER');
}

function readPartition(line: Line, ids: readonly ServerId[]): Order {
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
