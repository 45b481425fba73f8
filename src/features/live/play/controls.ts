import type { Transition } from '../../../../spec/cluster/cluster.js';
import type { Setup } from '../../../../spec/cluster/setup.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { describeZxid, type Zxid } from '../../../../spec/server/zxid.js';
import type { Link, Sender } from '../servers/link.js';
import type { Packet, PacketType } from '../servers/packets.js';
import type { RealEnsemble, SentPacket } from '../servers/real-ensemble.js';
import type { Hold, Place, RealState, ServerProcess } from '../servers/server-process.js';
import type { ServerBuild } from '../servers/supervisor.js';
import { packetDifferences } from './compare.js';
import { Departure, type LeftOut } from './departure.js';

/** How long a server has to do what a step asks of it. It takes milliseconds, unless the machine is swamped. */
export const STEP_SECONDS = 10;

/** What a thread that is held at each place is about to do. */
const ABOUT_TO: Record<Place, string> = {
  poll: 'waits for a vote',
  receiver: 'has handled the vote',
  report: 'begins to lead',
  accept: 'writes acceptedEpoch',
  epoch: 'writes currentEpoch',
  sync: "begins the learner's sync",
  append: 'logs a write',
  flush: 'flushes its log',
  ack: 'acknowledges its own write',
  end: 'leaves its leader',
  'send-ack': 'acknowledges NEWLEADER',
  apply: 'applies a write',
};

/** Makes real servers take a step of the spec. It may say that the step has met something that the model leaves out. */
export type Drive = (
  controls: Controls,
  transition: Transition,
  setup: Setup,
) => Promise<LeftOut | undefined> | Promise<void>;

/** The means of making real servers take a step. Each throws a `Departure` if a server does not play its part. */
export class Controls {
  /** The packets that the step under way may have sent so far. */
  expected: SentPacket[] = [];
  /** The last write that each server's logging thread was let through with, in its present session. */
  readonly logged = new Map<ServerId, Zxid>();

  /** `nextBuild` is what an upgrade restarts each server on. */
  constructor(
    readonly real: RealEnsemble,
    readonly nextBuild?: ServerBuild,
  ) {}

  async until<Value>(
    server: ServerId,
    does: string,
    test: () => Value | Promise<Value>,
  ): Promise<Exclude<Value, false | null | undefined>> {
    const value = await this.real.supervisor.waitFor(STEP_SECONDS, () => {
      this.requireUp(server, does);
      return test();
    });
    if (value !== undefined) return value;
    throw new Departure([
      { server, what: 'next move', spec: `it ${does}`, jar: `none in ${STEP_SECONDS} s` },
    ]);
  }

  processOf(id: ServerId): ServerProcess {
    return this.real.running.get(id) as ServerProcess;
  }

  stateOf(id: ServerId): Promise<RealState> {
    return this.until(id, 'runs', () => this.processOf(id).state());
  }

  heldAt(id: ServerId, place: Place, detail?: string): Promise<Hold> {
    return this.until(id, ABOUT_TO[place], () => this.processOf(id).heldAt(place, detail));
  }

  async release(id: ServerId, place: Place, detail?: string): Promise<void> {
    await this.processOf(id).release(await this.heldAt(id, place, detail));
  }

  /** Lets a write to disk happen, having made sure that nothing has been acknowledged ahead of it. */
  async releaseWrite(id: ServerId, place: Place): Promise<Hold> {
    const hold = await this.heldAt(id, place);
    // The answer comes by a longer way than any packet that the server had sent by then.
    await this.stateOf(id);
    const early = this.earlyAcks(id);
    if (early) {
      const what = `acknowledgement before it ${ABOUT_TO[place]}`;
      throw new Departure([{ server: id, what, spec: 'none', jar: early }]);
    }
    await this.processOf(id).release(hold);
    return hold;
  }

  linkOf(learner: ServerId): Link {
    return this.real.links.get(learner) as Link;
  }

  /** Passes on the packets up to the first of this kind, and that one too. It may have been passed before. */
  async passThrough(learner: ServerId, sender: Sender, type: PacketType, zxid?: Zxid): Promise<void> {
    const link = this.linkOf(learner);
    if (link.passed[sender].some(matching(type, zxid))) return;
    link.pass(sender, 1 + (await this.countBefore(learner, sender, type, zxid)));
  }

  /** Waits for a packet of this kind, and says how many wait ahead of it. */
  async countBefore(learner: ServerId, sender: Sender, type: PacketType, zxid?: Zxid): Promise<number> {
    const { waiting, leader } = this.linkOf(learner);
    const does = `sends ${type}${zxid === undefined ? '' : ` ${describeZxid(zxid)}`}`;
    const isIt = matching(type, zxid);
    await this.until(sender === 'leader' ? leader : learner, does, () => waiting[sender].some(isIt));
    return waiting[sender].findIndex(isIt);
  }

  private earlyAcks(id: ServerId): string | undefined {
    if (this.processOf(id).heldAt('ack')) return 'one to itself';
    const own = (packets: readonly SentPacket[]): SentPacket[] => packets.filter(({ from }) => from === id);
    const [expected, sent] = [own(this.expected), own(this.real.freshPackets)];
    return sent.length > expected.length ? packetDifferences(expected, sent)[0]?.jar : undefined;
  }

  private requireUp(server: ServerId, does: string): void {
    const { isDown, jvm } = this.processOf(server);
    if (isDown) throw new Departure([{ server, what: 'next move', spec: `it ${does}`, jar: 'it exits' }]);
    if (jvm.failure) throw jvm.failure;
  }
}

function matching(type: PacketType, zxid?: Zxid): (packet: Packet) => boolean {
  return (packet) => packet.type === type && (zxid ?? packet.zxid) === packet.zxid;
}
