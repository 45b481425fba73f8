import { z } from 'zod';
import type { Event } from '../../spec/cluster/action.js';
import { CONNECTION_FAULTS } from '../../spec/connections/events.js';
import { REACTIONS } from '../../spec/handshake/rules.js';
import { FAILURES } from '../../spec/replication/step.js';
import { UNREAD_CAUSES } from '../../spec/wire/arrival.js';
import { NOTIFICATION_FORMATS } from '../../spec/wire/rules.js';

export const idSchema = z.int({ abort: true });
export const zxidSchema = z
  .string()
  .regex(/^0x[0-9a-fA-F]{1,16}$/, { error: 'expected a zxid in hex, such as "0x100000001"', abort: true });
export const syncModeSchema = z.enum(['diff', 'trunc', 'snap']);
export const packetTypeSchema = z.enum([
  'DIFF',
  'TRUNC',
  'SNAP',
  'PROPOSAL',
  'COMMIT',
  'INFORM',
  'NEWLEADER',
  'UPTODATE',
]);
export const connectionFaultSchema = z.enum(CONNECTION_FAULTS);
export const notificationFormatSchema = z.enum(NOTIFICATION_FORMATS);
const ids = z.array(idSchema).readonly();
const epoch = z.int();
const flag = z.literal(true).optional();
const reply = z.enum(['to-non-voter', 'while-looking', 'when-decided']).optional();

const delivery = z.object({ reply, interrupted: z.boolean().optional(), newVersion: zxidSchema.optional() });

/** The spec's own events. The annotation makes the compiler check that none is missing or different. */
export const eventSchema: z.ZodType<Event, Event> = z.discriminatedUnion('kind', [
  delivery.extend({ kind: z.literal('started'), round: z.int() }),
  delivery.extend({ kind: z.literal('not-queued'), why: z.enum(['non-voter', 'decided', 'stopped']) }),
  delivery.extend({ kind: z.literal('discarded') }),
  delivery.extend({
    kind: z.literal('ignored'),
    why: z.enum(['invalid-candidate', 'no-data', 'lower-round', 'observer']),
  }),
  delivery.extend({
    kind: z.literal('counted'),
    round: z.enum(['higher', 'equal']),
    adopted: z.boolean(),
    basis: z.enum(['epoch', 'zxid', 'id', 'weight', 'same', 'rule']),
    quorum: ids.nullable(),
  }),
  delivery.extend({ kind: z.literal('noted'), sameRound: z.boolean() }),
  delivery.extend({
    kind: z.literal('decided'),
    how: z.enum(['finalize', 'at-once', 'same-round', 'out-of-election', 'oracle']),
    leader: idSchema.nullable(),
    quorum: ids,
    supporters: ids,
    granted: flag,
  }),
  delivery.extend({ kind: z.literal('timed-out'), resent: z.boolean() }),
  z.object({
    kind: z.literal('epoch-reported'),
    epoch,
    result: z.enum(['waiting', 'fixed', 'late']),
    reaction: z.enum(REACTIONS).optional(),
  }),
  z.object({ kind: z.literal('epoch-answered'), epoch, result: z.enum(['accepted', 'repeated', 'refused']) }),
  z.object({
    kind: z.literal('epoch-acked'),
    result: z.enum(['counted', 'quorum', 'not-counted', 'ahead', 'late']),
  }),
  z.object({ kind: z.literal('synced'), mode: syncModeSchema, zxid: zxidSchema, stored: z.boolean() }),
  z.object({ kind: z.literal('history-stored'), zxid: zxidSchema }),
  z.object({ kind: z.literal('epoch-stored'), epoch }),
  z.object({ kind: z.literal('new-leader-acked'), late: z.boolean() }),
  z.object({ kind: z.literal('established'), epoch, quorum: ids }),
  z.object({ kind: z.literal('up-to-date'), epoch }),
  z.object({ kind: z.literal('proposed'), zxid: zxidSchema }),
  z.object({ kind: z.literal('rolled-over'), losesOwnVotes: flag }),
  z.object({ kind: z.literal('logged'), zxid: zxidSchema }),
  z.object({ kind: z.literal('write-acked'), zxid: zxidSchema }),
  z.object({ kind: z.literal('committed'), zxid: zxidSchema, quorum: ids }),
  z.object({ kind: z.literal('sync-begun'), mode: syncModeSchema, zxid: zxidSchema }),
  z.object({ kind: z.literal('sync-refused') }),
  z.object({ kind: z.literal('packet-read'), type: packetTypeSchema, zxid: zxidSchema.optional() }),
  z.object({ kind: z.literal('new-leader-ack-sent') }),
  z.object({ kind: z.literal('ack-misread'), zxid: zxidSchema }),
  z.object({ kind: z.literal('applied'), zxid: zxidSchema }),
  z.object({ kind: z.literal('failed'), why: z.enum(FAILURES), exits: z.boolean() }),
  z.object({ kind: z.literal('boot-refused') }),
  z.object({ kind: z.literal('crashed') }),
  z.object({ kind: z.literal('wiped') }),
  z.object({ kind: z.literal('gave-up'), round: z.int(), free: z.boolean(), losesOwnVotes: flag }),
  z.object({ kind: z.literal('resumed'), leader: idSchema, epoch }),
  z.object({ kind: z.literal('config-adopted'), version: zxidSchema }),
  z.object({ kind: z.literal('config-proposed'), version: zxidSchema }),
  z.object({ kind: z.literal('config-seen'), version: zxidSchema }),
  z.object({ kind: z.literal('config-activated'), version: zxidSchema, turnsTo: idSchema.nullable() }),
  z.object({ kind: z.literal('handed-over'), leader: idSchema }),
  z.object({ kind: z.literal('turned-away'), why: z.enum(['config-ahead', 'unknown-leader']) }),
  z.object({ kind: z.literal('restarted'), running: z.boolean() }),
  z.object({
    kind: z.literal('dialled'),
    result: z.enum(['peer-down', 'blocked', 'unreadable', 'kept', 'call-back', 'call-back-looped']),
    closed: z.boolean(),
    repeated: ids,
  }),
  z.object({ kind: z.literal('transmitted'), lost: z.boolean() }),
  z.object({ kind: z.literal('queued'), reply }),
  z.object({ kind: z.literal('put-back') }),
  z.object({ kind: z.literal('reconnecting'), peers: ids }),
  z.object({ kind: z.literal('connection-fault'), fault: connectionFaultSchema }),
  z.object({ kind: z.literal('unread'), why: z.enum(UNREAD_CAUSES), format: notificationFormatSchema }),
  z.object({ kind: z.literal('granted') }),
  z.object({ kind: z.literal('revoked') }),
  z.object({ kind: z.literal('follower-added') }),
  z.object({ kind: z.literal('follower-dropped') }),
  z.object({ kind: z.literal('ticked'), committed: z.array(zxidSchema).readonly() }),
]);
