import type { Socket } from 'node:net';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { decodeLearnerInfo } from '../../../../spec/wire/learner-info.js';
import { type Packet, packetLength, type RealPacket, readPacket } from './packets.js';
import { onFrames } from './sockets.js';

export type Sender = 'learner' | 'leader';

/** One connection from a learner to its leader. Each packet waits here, in order, until it is passed on. */
export class Link {
  /** Known from its first packet. */
  learner: ServerId = Number.NaN;
  readonly waiting: Record<Sender, RealPacket[]> = { learner: [], leader: [] };
  readonly passed: Record<Sender, Packet[]> = { learner: [], leader: [] };
  /** One end has been cut off or has gone down, and what it still sends is of no interest. */
  readonly isIgnored: Record<Sender, boolean> = { learner: false, leader: false };
  private toLeader: Socket | undefined;
  private isRelaying = false;
  private isDelayingLeader = false;

  constructor(
    readonly leader: ServerId,
    private readonly toLearner: Socket,
    private readonly onPacket: (link: Link, sender: Sender, packet: Packet) => void,
  ) {
    this.listen('learner', toLearner);
  }

  /** The port that the leader sees this connection come from. */
  port: number | undefined;

  get isClosedByLeader(): boolean {
    return this.toLeader?.destroyed ?? false;
  }

  /** The leader learns of the connection only now. */
  connect(toLeader: Socket): void {
    this.toLeader = toLeader;
    this.port = toLeader.localPort;
    this.listen('leader', toLeader);
  }

  /** Passes on the first `count` packets that wait. */
  pass(sender: Sender, count: number): void {
    for (const packet of this.waiting[sender].splice(0, count)) {
      this.socketFrom(sender)?.write(packet.bytes);
      this.passed[sender].push(packet);
    }
  }

  /** Both ends can still read what has been passed on. What waits is lost. */
  cut(): void {
    this.cutAtLearner();
    this.toLeader?.end();
  }

  /** The learner's end closes. The leader does not notice, and can still be passed what the learner has sent. */
  cutAtLearner(): void {
    this.isIgnored.learner = this.isIgnored.leader = true;
    this.toLearner.end();
  }

  /** From now on every packet is passed on, and so is the closing of either end. */
  relay(): void {
    this.isRelaying = true;
    this.isDelayingLeader = false;
    for (const sender of ['learner', 'leader'] as const) this.pass(sender, Number.POSITIVE_INFINITY);
    if (!this.toLeader || this.toLeader.destroyed || this.toLearner.destroyed) this.cut();
  }

  /** What the leader sends waits until the next `relay`. */
  delayLeader(): void {
    this.isDelayingLeader = true;
  }

  private socketFrom(sender: Sender): Socket | undefined {
    return sender === 'learner' ? this.toLeader : this.toLearner;
  }

  private listen(sender: Sender, socket: Socket): void {
    onFrames(socket, packetLength, (frame) => {
      const packet = readPacket(frame);
      if (packet.learnerInfo) this.learner = decodeLearnerInfo(packet.learnerInfo, 'id').id;
      this.waiting[sender].push(packet);
      if (this.isDelayingLeader && sender === 'leader') return;
      if (this.isRelaying) this.pass(sender, 1);
      else if (!this.isIgnored[sender]) this.onPacket(this, sender, packet);
    });
    socket.on('close', () => this.isRelaying && this.cut());
  }
}
