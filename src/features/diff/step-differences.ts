import type { Step } from '../../../spec/cluster/action.js';
import { linkOf, linksOf } from '../../../spec/connections/state.js';
import { sameValue } from '../../../spec/server/canonical-key.js';
import type { Packet } from '../../../spec/server/replica.js';
import type { Server } from '../../../spec/server/server.js';
import { type Envelope, NOBODY, type Vote } from '../../../spec/server/vote.js';
import type { StepDifference } from '../../documents/diff-schema.js';
import { encodeVote } from '../../documents/encode.js';
import { encodePacket } from '../../documents/encode-replica.js';
import { messageText } from '../../ensemble/wording/message-text.js';
import { packetText } from '../../ensemble/wording/replica-text.js';
import { idText, zxidText } from '../../ensemble/wording/values.js';
import { grouped, listOf } from '../../text/wording.js';

/** Field by field, since a trace leaves out some of a server, such as the round of its decided vote. */
export function stepDifferences(left: Step, right: Step): StepDifference[] {
  const ofServer = (ours?: Server, theirs?: Server): StepDifference[] =>
    ours && theirs ? differing(ours.view.id, '', fieldsOf(ours), fieldsOf(theirs)) : [];
  const sends = { field: 'sends', left: mailText(left.sent), right: mailText(right.sent) };
  return [
    ...ofServer(left.server, right.server),
    ...ofServer(left.peer, right.peer),
    ...linksOf(left.connections ?? []).flatMap((link) => {
      const theirs = right.connections && linkOf(right.connections, link.from, link.to);
      return differing(link.from, `links[${link.to}]`, link, theirs ?? link);
    }),
    ...(sameValue(left.sent, right.sent) ? [] : [{ server: left.server.view.id, ...sends }]),
  ];
}

/** A server's supporters follow from the rest, and are no part of ZooKeeper. */
function fieldsOf({ view, ballots: { supporters: _, ...ballots } }: Server): object {
  return { ...view, ...ballots };
}

function differing(server: number, field: string, left: unknown, right: unknown): StepDifference[] {
  if (sameValue(left, right)) return [];
  const [ours, theirs] = [left, right].map(partsOf);
  if (!ours || !theirs) return [{ server, field, left: valueText(left), right: valueText(right) }];
  return [...new Set([...ours.keys(), ...theirs.keys()])].flatMap((key) => {
    const inner = left instanceof Map ? `${field}[${key}]` : [field, key].filter(Boolean).join('.');
    return differing(server, inner, ours.get(key), theirs.get(key));
  });
}

function partsOf(value: unknown): ReadonlyMap<unknown, unknown> | null {
  if (value instanceof Map) return value;
  return typeof value === 'object' && value && !Array.isArray(value) ? new Map(Object.entries(value)) : null;
}

function valueText(value: unknown): string {
  if (value === undefined || value === null) return 'none';
  if (typeof value === 'bigint') return zxidText(value === BigInt(NOBODY) ? null : value);
  if (typeof value === 'number') return idText(value);
  if (typeof value !== 'object') return String(value);
  if (Array.isArray(value)) return `[${value.map(valueText).join(', ')}]`;
  if ('leader' in value && 'state' in value) return messageText(encodeVote(NOBODY, value as Vote));
  if ('by' in value && 'zxid' in value) return valueText(value.zxid);
  if ('type' in value) return packetText(encodePacket(value as Packet));
  if ('phase' in value && !('packets' in value)) return String(value.phase);
  return Object.entries(value)
    .map(([name, part]) => `${name} ${valueText(part)}`)
    .join(' ');
}

function mailText(sent: readonly Envelope[]): string {
  const lines = [...grouped(sent, ({ message }) => valueText(message))].map(
    ([text, copies]) => `to ${listOf(copies.map(({ to }) => to))}: ${text}`,
  );
  return lines.join('; ') || 'nothing';
}
