import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { classpathOf } from '../../java/classpath.js';
import { compiled, type Program } from '../../java/compile.js';
import { type Build, type JarOptions, Jvm, withoutRevision } from '../../java/jvm.js';
import { HOST } from '../../java/member-settings.js';

const PROGRAM: Program = {
  folder: 'src/features/live/servers/java',
  variants: ['slf4j-2/LogProvider.java', 'slf4j-1/StaticLoggerBinder.java'],
  files: {
    'META-INF/services/org.slf4j.spi.SLF4JServiceProvider': 'org.apache.zookeeper.server.quorum.LogProvider',
    // On Java 14 and later, 3.4's client looks its server up by the last of these names.
    hosts: `${HOST} localhost ${HOST}/<unresolved>\n`,
  },
};
const LONGEST_PAUSE_MS = 20;

export type Word = string | number | bigint;

/** A Java process whose commands may be sent from several places at once. */
export class Conversation {
  private last: Promise<unknown> = Promise.resolve();

  constructor(readonly jvm: Jvm) {}

  ask(...words: readonly Word[]): Promise<string> {
    const line = words.map((word) => encodeURIComponent(String(word))).join(' ');
    const answer = this.last.then(async () => (await this.jvm.ask([line]))[0]);
    this.last = answer.catch(() => {});
    return answer;
  }
}

/** A build of ZooKeeper that servers can be started on. */
export interface ServerBuild extends Build {
  /** What it calls itself. */
  readonly version: string;
  /** A process of this build that takes the command `seed`, so that a server's first data has its own formats. */
  readonly seeder: Conversation;
}

async function compiledBuild({ jar, patienceSeconds }: JarOptions): Promise<Build> {
  const classpath = await classpathOf(jar);
  return { jar, patienceSeconds, classpath, classes: await compiled(PROGRAM, classpath, jar) };
}

/** The process that debugs the servers, is their client, and cleans up. java/Supervisor.java lists its commands. */
export class Supervisor extends Conversation {
  /** What its own build calls itself. */
  version = '';
  debugPort = '';
  /** A temporary folder, which is removed when the process ends. */
  folder = '';
  onEvent: (words: string[]) => void = () => {};
  private readonly otherBuilds: ServerBuild[] = [];
  private readonly seeders: Conversation[] = [];

  private constructor(
    private readonly own: Build,
    private readonly signal?: AbortSignal,
  ) {
    super(
      new Jvm(own, {
        main: 'Supervisor',
        flags: ['-Dzookeeper.sasl.client=false', '-Djdk.net.hosts.file=hosts'],
        args: [resolve(tmpdir())],
        // It must outlive a Ctrl-C by long enough to clean up.
        detached: true,
        onEvent: (words) => this.onEvent(words),
      }),
    );
  }

  /** However the work ends, every process and the folder are gone when this returns. */
  static async during<Result>(
    options: JarOptions & { readonly signal?: AbortSignal },
    work: (supervisor: Supervisor) => Promise<Result>,
  ): Promise<Result> {
    const supervisor = new Supervisor(await compiledBuild(options), options.signal);
    try {
      const [version, debugPort, folder] = await supervisor.jvm.answers(3);
      Object.assign(supervisor, { version: withoutRevision(version), debugPort, folder });
      return await work(supervisor);
    } finally {
      await Promise.all(supervisor.seeders.map(({ jvm }) => jvm.kill()));
      await supervisor.jvm.close();
      // It has done this itself, unless it was killed.
      if (supervisor.folder) await rm(supervisor.folder, { recursive: true, force: true });
    }
  }

  /** The build that it runs on itself. Its client is the one that talks to every server. */
  get build(): ServerBuild {
    return { ...this.own, version: this.version, seeder: this };
  }

  /** Makes a build ready for servers, once. Only one call may be under way. */
  async buildOf(jar: string): Promise<ServerBuild> {
    const known = [this.build, ...this.otherBuilds].find((build) => build.jar === jar);
    if (known) return known;
    this.signal?.throwIfAborted();
    const build = await compiledBuild({ jar, patienceSeconds: this.own.patienceSeconds });
    const seeder = new Conversation(new Jvm(build, { main: 'Seeds', detached: true }));
    this.seeders.push(seeder);
    const [version] = await seeder.jvm.answers(1);
    const ready = { ...build, version: withoutRevision(version), seeder };
    this.otherBuilds.push(ready);
    return ready;
  }

  /** Tests until the test gives something. Undefined if the time runs out first. */
  async waitFor<Value>(
    seconds: number,
    test: () => Value | Promise<Value>,
  ): Promise<Exclude<Value, false | null | undefined> | undefined> {
    // Pauses are added up, and the clock is not read, so that a stop of this process is not blamed on a server.
    for (let waited = 0; ; ) {
      this.signal?.throwIfAborted();
      if (this.jvm.failure) throw this.jvm.failure;
      const value = await test();
      if (value) return value as Exclude<Value, false | null | undefined>;
      if (waited >= seconds * 1000) return undefined;
      const pause = Math.min(LONGEST_PAUSE_MS, Math.ceil((waited + 1) / 10));
      await sleep(pause);
      waited += pause;
    }
  }
}
