import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server, type Socket } from 'node:net';
import { InputError } from '../../../text/input-error.js';
import { HOST } from '../../java/member-settings.js';

/** Below the range from which systems give ports to outgoing connections, one of which might otherwise take ours. */
const FIRST_PORT = 10_240;
const BLOCK = 32;
const BLOCKS = 640;
const TRIES = 50;

/** The length of the first frame, or undefined if it has not all arrived. It may throw a `RangeError` instead. */
export type FrameLength = (bytes: Buffer) => number | undefined;

/** Every socket and listener of a run, so that all can be closed. */
export class Sockets {
  private readonly sockets = new Set<Socket>();
  private readonly listeners: Server[] = [];
  private isClosed = false;

  /** Gives the port, which is any free one unless it is named. */
  async listen(onCall: (socket: Socket) => void, port = 0): Promise<number> {
    const listener = createServer((socket) => onCall(this.own(socket))).listen(port, HOST);
    await once(listener, 'listening');
    this.listeners.push(listener);
    return (listener.address() as AddressInfo).port;
  }

  /** Undefined if nobody listens. */
  async dial(port: number): Promise<Socket | undefined> {
    const socket = this.own(connect(port, HOST));
    return new Promise((done) => socket.on('connect', () => done(socket)).on('close', () => done(undefined)));
  }

  /**
   * Free ports for servers, which bind them later and only for a while. The first port of their block is held
   * meanwhile, so that another run on this machine passes the block over.
   */
  async reserve(count: number): Promise<number[]> {
    for (let tries = 0; tries < TRIES; tries++) {
      const first = FIRST_PORT + BLOCK * randomInt(BLOCKS);
      const ports = Array.from({ length: count }, (_, at) => first + 1 + at);
      const isHeld = await this.listen((socket) => socket.destroy(), first).catch(() => false);
      if (isHeld && (await Promise.all(ports.map(isFree))).every(Boolean)) return ports;
    }
    throw new InputError(`--live: found no ${count} free ports on ${HOST}`);
  }

  close(): void {
    this.isClosed = true;
    for (const listener of this.listeners) listener.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private own(socket: Socket): Socket {
    this.sockets.add(socket);
    // An error closes the socket, and whoever uses it goes by that.
    socket.setNoDelay(true).on('error', () => {});
    socket.on('close', () => this.sockets.delete(socket));
    return this.isClosed ? socket.destroy() : socket;
  }
}

function isFree(port: number): Promise<boolean> {
  const trial = createServer().listen(port, HOST);
  return new Promise((done) =>
    trial.on('error', () => done(false)).on('listening', () => trial.close(() => done(true))),
  );
}

export function onFrames(socket: Socket, lengthOf: FrameLength, onFrame: (frame: Buffer) => void): void {
  let bytes = Buffer.alloc(0);
  const nextLength = (): number | undefined => {
    try {
      const length = lengthOf(bytes);
      return length !== undefined && length <= bytes.length ? length : undefined;
    } catch (error) {
      if (error instanceof RangeError) return undefined;
      throw error;
    }
  };
  socket.on('data', (chunk) => {
    bytes = Buffer.concat([bytes, chunk]);
    for (let length = nextLength(); length; length = nextLength()) {
      const frame = bytes.subarray(0, length);
      bytes = bytes.subarray(length);
      onFrame(frame);
    }
  });
}
