import type { Socket } from 'node:net';
import { onFrames, type Sockets } from './sockets.js';

const frameLength = (bytes: Buffer): number => 4 + bytes.readInt32BE();
/** A ping, a watch's event and the like have an xid below 0. */
const xidOf = (frame: Buffer): number => frame.readInt32BE(4);

/** A request that was taken off the wire. Its connection to the server stays open. */
export interface CaughtRequest {
  send(): void;
  isAnswered(): boolean;
}

/** The one address that a client knows. Each connection that the client makes waits here until it is given a server. */
export class ClientProxy {
  port = 0;
  caught: CaughtRequest | undefined;
  private toClient: Socket | undefined;
  private toServer: Socket | undefined;
  private waiting: Buffer[] = [];
  private isCatching = false;
  private answered = new Set<number>();

  constructor(private readonly sockets: Sockets) {}

  async listen(): Promise<void> {
    this.port = await this.sockets.listen((socket) => {
      this.toClient = socket;
      this.waiting = [];
      onFrames(socket, frameLength, (frame) => socket === this.toClient && this.fromClient(frame));
    });
  }

  /** The client has called, and asked for its session. */
  get isCalled(): boolean {
    return this.waiting.length > 0;
  }

  /** Puts the client's call through. */
  async connect(port: number): Promise<void> {
    const { toClient } = this;
    const answered = new Set<number>();
    const toServer = await this.sockets.dial(port);
    if (!toServer) throw new Error(`no server listens on port ${port}`);
    onFrames(toServer, frameLength, (frame) => {
      answered.add(xidOf(frame));
      toClient?.write(frame);
    });
    Object.assign(this, { toServer, answered });
    for (const frame of this.waiting.splice(0)) toServer.write(frame);
  }

  /** The client's next request goes to `caught`, and not to its server. */
  catchNext(): void {
    this.caught = undefined;
    this.isCatching = true;
  }

  /** Only the client's end closes, so that a request which was caught can still arrive. */
  cut(): void {
    this.toClient?.destroy();
    this.toClient = this.toServer = undefined;
    this.waiting = [];
  }

  private fromClient(frame: Buffer): void {
    const { toServer, answered } = this;
    if (!toServer) this.waiting.push(frame);
    else if (!this.isCatching || xidOf(frame) < 0) toServer.write(frame);
    else {
      this.isCatching = false;
      this.caught = { send: () => toServer.write(frame), isAnswered: () => answered.has(xidOf(frame)) };
    }
  }
}
