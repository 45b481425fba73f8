import type { Socket } from 'node:net';
import { sameEnvelope } from '../../../../spec/cluster/cluster.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { EMPTY_CANDIDATE, type Envelope, makeVote, notificationOf } from '../../../../spec/server/vote.js';
import { bytesOf } from '../../../../spec/wire/bytes.js';
import { decodeNotification, encodeNotification, voteIn } from '../../../../spec/wire/notification.js';
import { decodeOpening, encodeOpening } from '../../../../spec/wire/opening.js';
import type { NotificationFormat, OpeningFormat } from '../../../../spec/wire/rules.js';
import { HOST } from '../../java/member-settings.js';
import { type FrameLength, onFrames, type Sockets } from './sockets.js';

/** A voter and an observer can answer each other without end, which would take a whole core. */
const RELAY_MS = 10;

/** A negative number in place of the caller's id is followed by that id, and by an address with its length. */
const openingLength: FrameLength = (bytes) => (bytes.readBigInt64BE() < 0n ? 20 + bytes.readInt32BE(16) : 8);
const voteLength: FrameLength = (bytes) => 4 + bytes.readInt32BE();

export interface RealVote extends Envelope {
  readonly bytes: Buffer;
  /** The text of its sender's configuration, if its format has one. */
  readonly config?: string;
}

/**
 * The far end of every election connection. It keeps each vote that it is sent, so that one can be delivered
 * late, twice, never, or after its sender has crashed.
 */
export class VoteProxy {
  /** The votes and the opening messages that have come since these were last emptied. */
  fresh: RealVote[] = [];
  freshOpenings: { readonly from: ServerId; readonly bytes: Buffer }[] = [];
  /** Where a server calls each of its peers. */
  readonly ports = new Map<ServerId, number>();
  private kept: RealVote[] = [];
  /** By the server and the peer that it takes to be at the other end. */
  private readonly connections = new Map<string, Socket>();
  private isRelaying = false;

  constructor(private readonly sockets: Sockets) {}

  async listenAs(peer: ServerId): Promise<void> {
    const port = await this.sockets.listen((socket) => {
      let server: ServerId | undefined;
      const lengthOf: FrameLength = (bytes) => (server === undefined ? openingLength : voteLength)(bytes);
      onFrames(socket, lengthOf, (frame) => {
        if (server !== undefined) return this.hear(server, peer, frame.subarray(4));
        server = decodeOpening(frame, 'skips-address')?.id as ServerId;
        if (!this.isRelaying) this.freshOpenings.push({ from: server, bytes: frame });
        // The server with the lower id only ever calls in order to be called back, and hangs up.
        if (server > peer) this.connections.set(`${server} ${peer}`, socket);
      });
    });
    this.ports.set(peer, port);
  }

  /** Calls a server's election port as one of its peers, in that peer's format. False if it does not listen yet. */
  async call(server: ServerId, port: number, peer: ServerId, format: OpeningFormat): Promise<boolean> {
    const socket = await this.sockets.dial(port);
    if (!socket) return false;
    socket.write(encodeOpening(format, { id: peer, addresses: [`${HOST}:${this.ports.get(peer)}`] }));
    onFrames(socket, voteLength, (frame) => this.hear(server, peer, frame.subarray(4)));
    if (peer > server) this.connections.set(`${server} ${peer}`, socket);
    return true;
  }

  isConnected(server: ServerId, peer: ServerId): boolean {
    return this.connections.get(`${server} ${peer}`)?.writable ?? false;
  }

  hear(from: ServerId, to: ServerId, bytes: Buffer): void {
    if (this.isRelaying) {
      setTimeout(() => this.send(from, to, bytes), RELAY_MS);
      return;
    }
    const vote = readVote(from, to, bytes);
    this.fresh.push(vote);
    if (!this.find(vote)) this.kept.push(vote);
  }

  /** The very bytes that the sender wrote, or if it never sent this vote, made-up ones in its format. */
  bytesOf(envelope: Envelope, format: NotificationFormat): Buffer {
    // A reader that looks at the configuration has sent one itself, and is given that back.
    const config = this.kept.findLast(({ message }) => message.from === envelope.to)?.config;
    return this.find(envelope) ?? Buffer.from(encodeNotification(format, envelope.message, config));
  }

  /** Once a server runs another build, the same vote may have other bytes. */
  forget(sender: ServerId): void {
    this.kept = this.kept.filter(({ message }) => message.from !== sender);
  }

  send(from: ServerId, to: ServerId, bytes: Buffer): void {
    this.connections.get(`${to} ${from}`)?.write(Buffer.concat([bytesOf(bytes.length), bytes]));
  }

  /** From now on every vote is passed on. */
  relay(): void {
    this.isRelaying = true;
  }

  private find(envelope: Envelope): Buffer | undefined {
    return this.kept.findLast((kept) => sameEnvelope(kept, envelope))?.bytes;
  }
}

/** No one release reads every format as it was written, so the reader is chosen by the length. */
function readVote(from: ServerId, to: ServerId, bytes: Buffer): RealVote {
  const fields = decodeNotification(bytes, {
    notificationFormat: () => (bytes.length > 40 ? 'versioned' : '40-bytes'),
    survivesShortNotification: () => true,
  });
  // Bytes that are no vote are still kept, so that the comparison shows them.
  if (typeof fields === 'string')
    return { to, message: notificationOf(from, makeVote(EMPTY_CANDIDATE, 0)), bytes };
  return { to, message: notificationOf(from, voteIn(fields)), bytes, config: fields.config };
}
