import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { classpathOf } from '../../java/classpath.js';
import { compiled, type Program } from '../../java/compile.js';
import { type Build, type JarOptions, Jvm, withoutRevision } from '../../java/jvm.js';
import { ORACLE_FILE } from '../../java/member-settings.js';

const PROGRAM: Program = {
  folder: 'src/features/live/servers/java',
  variants: ['slf4j-2/LogProvider.java', 'slf4j-1/StaticLoggerBinder.java'],
  files: {
    'META-INF/services/org.slf4j.spi.SLF4JServiceProvider': 'org.apache.zookeeper.server.quorum.LogProvider',
    ...ORACLE_FILE,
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

/** The process that debugs the servers, is their client, and cleans up. java/Supervisor.java lists its commands. */
export class Supervisor extends Conversation {
  /** What the build calls itself. */
  version = '';
  debugPort = '';
  /** A temporary folder, which is removed when the process ends. */
  folder = '';
  onEvent: (words: string[]) => void = () => {};

  private constructor(
    readonly build: Build,
    private readonly signal?: AbortSignal,
  ) {
    super(
      new Jvm(build, {
        main: 'Supervisor',
        flags: ['-Dzookeeper.sasl.client=false'],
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
    const { jar, patienceSeconds, signal } = options;
    const classpath = await classpathOf(jar);
    const classes = await compiled(PROGRAM, classpath, jar);
    const supervisor = new Supervisor({ jar, patienceSeconds, classpath, classes }, signal);
    try {
      const [version, debugPort, folder] = await supervisor.jvm.answers(3);
      Object.assign(supervisor, { version: withoutRevision(version), debugPort, folder });
      return await work(supervisor);
    } finally {
      await supervisor.jvm.close();
      // It has done this itself, unless it was killed.
      if (supervisor.folder) await rm(supervisor.folder, { recursive: true, force: true });
    }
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
