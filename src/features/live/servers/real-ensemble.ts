import { cp, mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Conditions, Until } from '../../../../spec/cluster/setup.js';
import type { Disk } from '../../../../spec/server/disk.js';
import { type Ensemble, type ServerId, serverIds } from '../../../../spec/server/ensemble.js';
import { epochOf, NO_DATA, type Zxid } from '../../../../spec/server/zxid.js';
import type { OpeningFormat } from '../../../../spec/wire/rules.js';
import { fileError } from '../../../text/files.js';
import { InputError } from '../../../text/input-error.js';
import { DATA_FOLDER, type RealDisk, readDisk } from '../../status/disk/data-folder.js';
import { Link, type Sender } from './link.js';
import type { Packet } from './packets.js';
import { type Place, ServerProcess } from './server-process.js';
import { NO_DATA_PROPERTY, ORACLE_FILE, type OwnPorts, PROPERTIES, zooCfg } from './settings.js';
import { Sockets } from './sockets.js';
import type { ServerBuild, Supervisor } from './supervisor.js';
import { VoteProxy } from './vote-proxy.js';

const LOG_FILE = 'zookeeper.log';
const BOOT_SECONDS = 60;
/** A refused learner calls again at once, hundreds of times a second if nothing slows it. */
const REDIAL_MS = 100;

export interface SentPacket extends Packet {
  readonly from: ServerId;
  readonly to: ServerId;
}

export interface Layout extends Pick<Conditions, 'ensemble' | 'until'> {
  /** In id order. The supervisor's own unless given. */
  readonly builds?: readonly ServerBuild[];
  /** How the proxy opens a connection in the name of a server of each build. With the bare id unless given. */
  readonly openings?: ReadonlyMap<ServerBuild, OpeningFormat>;
  readonly hasGlobalSessions?: boolean;
}

let processes = 0;

/** Whole servers on this machine, each with its own folder, and the proxies between them. */
export class RealEnsemble {
  readonly ids: readonly ServerId[];
  /** What each server's next start runs. */
  readonly builds: Map<ServerId, ServerBuild>;
  readonly running = new Map<ServerId, ServerProcess>();
  /** Each learner's latest connection. */
  readonly links = new Map<ServerId, Link>();
  /** At the depth `replicated`: connections that a learner has left, and whose last ACKs may still arrive. */
  oldLinks: Link[] = [];
  /** The packets that have been sent since this was last emptied. */
  freshPackets: SentPacket[] = [];
  /** The writes whose client was told that they succeeded. */
  readonly acknowledged: Zxid[] = [];
  /** Servers that ZooKeeper itself has ended, since they last started. */
  readonly exited = new Set<ServerId>();
  private readonly sockets = new Sockets();
  readonly votes = new VoteProxy(this.sockets);
  private readonly ports = new Map<ServerId, OwnPorts>();
  private readonly withoutData = new Set<ServerId>();
  private readonly clients = new Set<string>();
  private folder = '';
  private isFree = false;

  private constructor(
    readonly supervisor: Supervisor,
    private readonly ensemble: Ensemble,
    private readonly until: Until,
    builds: readonly ServerBuild[],
    private readonly openings: Layout['openings'],
  ) {
    this.ids = serverIds(ensemble);
    this.builds = new Map(this.ids.map((id, at) => [id, builds[at] ?? supervisor.build]));
    supervisor.onEvent = (words) => this.hear(words);
  }

  /** No server runs or has data yet. However the work ends, they are stopped, and their files put in `keep`. */
  static async during<Result>(
    supervisor: Supervisor,
    { ensemble, until, builds = [], openings, hasGlobalSessions }: Layout,
    keep: string | undefined,
    work: (real: RealEnsemble) => Promise<Result>,
  ): Promise<Result> {
    const real = new RealEnsemble(supervisor, ensemble, until, builds, openings);
    try {
      await real.prepare(hasGlobalSessions);
      return await work(real);
    } finally {
      await Promise.all(real.ids.map((id) => real.kill(id)));
      real.sockets.close();
      if (keep !== undefined) await real.copyTo(keep);
      await rm(real.folder, { recursive: true, force: true });
    }
  }

  portsOf(id: ServerId): OwnPorts {
    return this.ports.get(id) as OwnPorts;
  }

  buildOf(id: ServerId): ServerBuild {
    return this.builds.get(id) as ServerBuild;
  }

  diskOf(id: ServerId): RealDisk {
    const disk = readDisk(this.folderOf(id));
    // By default a server takes an empty folder for an empty history.
    return disk.zxid === NO_DATA && !this.withoutData.has(id) ? { ...disk, zxid: 0n } : disk;
  }

  /** Replaces all its data. `writes` are the zxids of its log. */
  async seed(id: ServerId, disk: Disk, writes: readonly Zxid[]): Promise<void> {
    const data = join(this.folderOf(id), DATA_FOLDER);
    await this.wipe(id);
    if (disk.zxid === NO_DATA) this.withoutData.add(id);
    else await this.buildOf(id).seeder.ask('seed', this.folderOf(id), disk.zxid, ...writes);
    for (const name of ['currentEpoch', 'acceptedEpoch'] as const)
      await writeFile(join(data, name), String(disk[name]));
  }

  async wipe(id: ServerId): Promise<void> {
    await this.kill(id);
    const data = join(this.folderOf(id), DATA_FOLDER);
    await rm(data, { recursive: true, force: true });
    await mkdir(data);
    this.withoutData.delete(id);
  }

  /** Writes the file that its oracle answers with. */
  async setGrant(id: ServerId, granted: boolean): Promise<void> {
    await writeFile(join(this.folderOf(id), ORACLE_FILE), granted ? '1\n' : '0\n');
  }

  /** Returns once the server is connected to the proxy, or has refused to boot. */
  async start(id: ServerId): Promise<void> {
    const { supervisor } = this;
    const server = new ServerProcess(String(++processes), this.buildOf(id), supervisor);
    this.running.set(id, server);
    this.exited.delete(id);
    const folder = this.folderOf(id);
    const properties = this.withoutData.has(id) ? [...PROPERTIES, NO_DATA_PROPERTY] : PROPERTIES;
    await Promise.all([
      supervisor.ask('attach', server.name, this.until),
      server.ask('start', id, join(folder, 'zoo.cfg'), join(folder, LOG_FILE), ...properties),
    ]);
    const waitFor = async (test: () => unknown): Promise<void> => {
      const isDone = await supervisor.waitFor(BOOT_SECONDS, () => {
        if (server.jvm.failure && !server.isDown) throw server.jvm.failure;
        return server.isDown || test();
      });
      if (!isDone)
        throw new InputError(`${server.build.jar}: server ${id} did not start in ${BOOT_SECONDS} s`);
    };
    await waitFor(() => server.heldAt('poll') && server.heldAt('receiver'));
    // It calls the voters with lower ids itself. A second connection would make it repeat its last vote.
    for (const peer of this.ids.filter((other) => other !== id)) {
      const format = this.openings?.get(this.buildOf(peer)) ?? 'id';
      if (peer > id || this.ensemble.observers.includes(peer))
        await waitFor(() => this.votes.call(id, this.portsOf(id).election, peer, format));
      await waitFor(() => this.votes.isConnected(id, peer));
    }
    if (server.isDown) await this.kill(id);
  }

  /** Kills the server, and starts it on this build, with the same folder. */
  async restart(id: ServerId, build: ServerBuild): Promise<void> {
    await this.kill(id);
    this.votes.forget(id);
    this.builds.set(id, build);
    await this.start(id);
  }

  /** As a power failure would end it. */
  async kill(id: ServerId): Promise<void> {
    const server = this.running.get(id);
    this.running.delete(id);
    this.leave(id);
    await server?.jvm.kill();
  }

  /** Sends a client's write to a leader. Those of one epoch share a connection, and so keep their order. */
  async write(leader: ServerId, zxid: Zxid): Promise<void> {
    const server = this.running.get(leader) as ServerProcess;
    const client = `${server.name}-${epochOf(zxid)}`;
    if (!this.clients.has(client)) {
      // Before 3.5 there are no local sessions, and to open any other kind would take a zxid.
      const session = server.build.version.startsWith('3.4.') ? (await server.ask('session')).split(' ') : [];
      await this.supervisor.ask('connect', client, this.portsOf(leader).client, ...session);
      this.clients.add(client);
    }
    await this.supervisor.ask('create', client, zxid);
  }

  /** Ends a server's part in its links. A learner does not notice that its leader has gone until it is cut too. */
  leave(id: ServerId): void {
    const own = this.links.get(id);
    if (own && this.until === 'replicated') {
      own.cutAtLearner();
      this.oldLinks.push(own);
    } else own?.cut();
    this.oldLinks = this.oldLinks.filter(({ leader }) => leader !== id);
    this.links.delete(id);
    for (const link of this.links.values())
      if (link.leader === id && link.port !== undefined) link.isIgnored.leader = true;
  }

  /** False if the leader does not listen. */
  async connect(link: Link): Promise<boolean> {
    const socket = await this.sockets.dial(this.portsOf(link.leader).quorum);
    if (socket) link.connect(socket);
    return socket !== undefined;
  }

  /** From now on nothing is held or kept back, and the servers' own timers run. */
  async letGo(tickTime: number): Promise<void> {
    this.isFree = true;
    this.votes.relay();
    for (const link of this.oldLinks) link.cut();
    for (const server of this.running.values()) {
      await server.ask('tick', tickTime);
      await this.supervisor.ask('free', server.name);
      for (const hold of server.holdsOf('present')) await server.release(hold);
    }
    for (const link of this.links.values()) await this.relay(link);
  }

  private async relay(link: Link): Promise<void> {
    if (link.port === undefined) await this.connect(link);
    link.relay();
  }

  private async prepare(hasGlobalSessions?: boolean): Promise<void> {
    const { ids, sockets, votes } = this;
    this.folder = await mkdtemp(join(this.supervisor.folder, 'run-'));
    const free = await sockets.reserve(3 * ids.length);
    const proxies = new Map<ServerId, number>();
    for (const id of ids) {
      const [client, quorum, election] = free.splice(0, 3);
      this.ports.set(id, { client, quorum, election });
      await votes.listenAs(id);
      proxies.set(id, await sockets.listen((socket) => new Link(id, socket, this.onPacket)));
    }
    for (const id of ids) {
      const folder = this.folderOf(id);
      const portsOf = (peer: ServerId) =>
        peer === id
          ? this.portsOf(id)
          : { quorum: proxies.get(peer) ?? 0, election: votes.ports.get(peer) ?? 0 };
      await mkdir(folder);
      await writeFile(join(folder, 'myid'), String(id));
      await writeFile(join(folder, LOG_FILE), '');
      await writeFile(
        join(folder, 'zoo.cfg'),
        zooCfg(id, this.ensemble, folder, this.portsOf(id).client, portsOf, hasGlobalSessions),
      );
    }
  }

  private readonly onPacket = (link: Link, sender: Sender, packet: Packet): void => {
    const isFirst = this.links.get(link.learner) !== link && link.port === undefined;
    if (isFirst) this.links.set(link.learner, link);
    if (isFirst && this.isFree) setTimeout(() => this.relay(link), REDIAL_MS);
    const [from, to] = sender === 'learner' ? [link.learner, link.leader] : [link.leader, link.learner];
    this.freshPackets.push({ ...packet, from, to });
  };

  private hear([kind, subject, ...rest]: string[]): void {
    if (kind === 'told' && rest[0] === 'OK') this.acknowledged.push(BigInt(subject));
    for (const [id, server] of this.running) {
      if (server.name !== subject) continue;
      if (kind === 'own-vote') this.votes.hear(id, id, Buffer.from(rest[0], 'base64'));
      const [number, thread, place, detail] = rest;
      if (kind === 'held') server.holds.push({ number, thread, place: place as Place, detail });
    }
  }

  private folderOf(id: ServerId): string {
    return join(this.folder, `server-${id}`);
  }

  /** A folder that an earlier run of the same command left there is replaced. */
  private async copyTo(keep: string): Promise<void> {
    try {
      for (const id of this.ids) {
        const target = join(keep, `server-${id}`);
        await rm(target, { recursive: true, force: true });
        for (const name of [LOG_FILE, DATA_FOLDER])
          await cp(join(this.folderOf(id), name), join(target, name), { recursive: true });
      }
    } catch (error) {
      throw fileError(keep, 'write', error);
    }
  }
}
