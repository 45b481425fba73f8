// At the depth `replicated`, pairs each packet that is read with the step that sent it. A trace records only
// what is on each link after each step, so a packet is followed backwards until it is no longer there.
import type { TraceLink, TraceStep } from '../../documents/trace-schema.js';
import { ackText, packetText } from './replica-text.js';

export interface PacketFlight {
  readonly from: number;
  readonly to: number;
  readonly text: string;
  /** An index into `steps`. */
  readonly sentAt: number;
}

/** The packet or ACK that the step with this index reads, if it reads any. */
export function packetReadAt(steps: readonly TraceStep[], at: number): PacketFlight | undefined {
  const { action, server, peer } = steps[at];
  if (peer === undefined) return undefined;
  if (action === 'read-packet') return packetFlight(steps, at, peer, server);
  return action === 'read-ack' || action === 'read-old-ack' ? ackFlight(steps, at, server, peer) : undefined;
}

/** One line for each link that the step with this index puts packets on. */
export function packetsSentAt(steps: readonly TraceStep[], at: number): string[] {
  return steps[at].servers.flatMap(({ id: leader, replica }) =>
    (replica?.links ?? []).flatMap(({ learner, packets }) => {
      const earlier = openLink(steps[at - 1], leader, learner)?.packets.length ?? 0;
      const sent = packets.slice(earlier).map(packetText);
      return sent.length > 0 ? `${leader} sends ${learner}: ${sent.join(', ')}` : [];
    }),
  );
}

function packetFlight(
  steps: readonly TraceStep[],
  at: number,
  leader: number,
  learner: number,
): PacketFlight | undefined {
  const waitingAfter = (index: number) => openLink(steps[index], leader, learner)?.packets ?? [];
  const [packet] = waitingAfter(at - 1);
  if (!packet) return undefined;
  let [sentAt, place] = [at - 1, 0];
  for (; sentAt > 0; sentAt--) {
    if (steps[sentAt].action === 'read-packet' && steps[sentAt].server === learner) place++;
    if (place >= waitingAfter(sentAt - 1).length) break;
  }
  return { from: leader, to: learner, text: packetText(packet), sentAt };
}

/** An ACK that can change nothing vanishes from its link, so ACKs are followed by zxid and not by place. */
function ackFlight(
  steps: readonly TraceStep[],
  at: number,
  leader: number,
  learner: number,
): PacketFlight | undefined {
  const isOld = steps[at].action === 'read-old-ack';
  const zxid = linksOf(steps[at - 1], leader, learner).find(({ closed = false }) => closed === isOld)
    ?.acks[0];
  if (!zxid) return undefined;
  const isUnderWayAfter = (index: number): boolean =>
    linksOf(steps[index], leader, learner).some(
      ({ acks, closed }) => (isOld || !closed) && acks.includes(zxid),
    );
  let sentAt = at - 1;
  while (isUnderWayAfter(sentAt - 1)) sentAt--;
  return { from: learner, to: leader, text: ackText(zxid), sentAt };
}

function linksOf(step: TraceStep | undefined, leader: number, learner: number): TraceLink[] {
  const links = step?.servers.find(({ id }) => id === leader)?.replica?.links ?? [];
  return links.filter((link) => link.learner === learner);
}

function openLink(step: TraceStep | undefined, leader: number, learner: number): TraceLink | undefined {
  return linksOf(step, leader, learner).find(({ closed }) => !closed);
}
