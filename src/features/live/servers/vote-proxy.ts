import type { Socket } from 'node:net';
import { sameEnvelope } from '../../../../spec/cluster/cluster.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { Envelope } from '../../../../spec/server/vote.js';
import { onFrames, type Sockets } from './sockets.js';
import {
  callerOf,
  greeting,
  greetingLength,
  readVote,
  voteFrameLength,
  withLength,
  writeVote,
} from './vote-frames.js';

/** A voter and an observer can answer each other without end, which would take a whole core. */
const RELAY_MS = 10;

/**
 * The far end of every election connection. It keeps each vote that it is sent, so that one can be delivered
 * late, twice, never, or after its sender has crashed.
 */
export class VoteProxy {
  /** The votes that have come since this was last emptied. */
  fresh: Envelope[] = [];
  /** Where a server calls each of its peers. */
  readonly ports = new Map<ServerId, number>();
  private readonly kept: (Envelope & { readonly bytes: Buffer })[] = [];
  /** By the server and the peer that it takes to be at the other end. */
  private readonly connections = new Map<string, Socket>();
  private isRelaying = false;

  constructor(private readonly sockets: Sockets) {}

  async listenAs(peer: ServerId): Promise<void> {
    const port = await this.sockets.listen((socket) => {
      let server: ServerId | undefined;
      const lengthOf = (bytes: Buffer): number =>
        server === undefined ? greetingLength(bytes) : voteFrameLength(bytes);
      onFrames(socket, lengthOf, (frame) => {
        if (server !== undefined) return this.hear(server, peer, frame.subarray(4));
        server = callerOf(frame);
        // The server with the lower id only ever calls in order to be called back, and hangs up.
        if (server > peer) this.connections.set(`${server} ${peer}`, socket);
      });
    });
    this.ports.set(peer, port);
  }

  /** Calls a server's election port as one of its peers. False if it does not listen yet. */
  async call(server: ServerId, port: number, peer: ServerId): Promise<boolean> {
    const socket = await this.sockets.dial(port);
    if (!socket) return false;
    socket.write(greeting(peer, this.ports.get(peer) ?? 0));
    onFrames(socket, voteFrameLength, (frame) => this.hear(server, peer, frame.subarray(4)));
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
    const envelope = { to, message: readVote(from, bytes) };
    this.fresh.push(envelope);
    if (!this.find(envelope)) this.kept.push({ ...envelope, bytes });
  }

  /** The very bytes that the sender wrote, or made-up ones if it never sent this vote. */
  bytesOf(envelope: Envelope): Buffer {
    return this.find(envelope) ?? writeVote(envelope.message, this.kept[0].bytes);
  }

  send(from: ServerId, to: ServerId, bytes: Buffer): void {
    this.connections.get(`${to} ${from}`)?.write(withLength(bytes));
  }

  /** From now on every vote is passed on. */
  relay(): void {
    this.isRelaying = true;
  }

  private find(envelope: Envelope): Buffer | undefined {
    return this.kept.findLast((kept) => sameEnvelope(kept, envelope))?.bytes;
  }
}
