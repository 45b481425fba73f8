import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { delimiter } from 'node:path';
import { createInterface } from 'node:readline';
import { InputError } from '../../text/input-error.js';
import { classpathOf, QUORUM_PACKAGE } from './classpath.js';
import { compiledDriver } from './compile.js';
import { jdkTool, noJdk } from './jdk.js';

const JVM_FLAGS = ['-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-XX:-UsePerfData', '-Xmx512m'];
const MAIN_CLASS = `${QUORUM_PACKAGE.replaceAll('/', '.')}.Driver`;
const ANSWER = '= ';
const STDERR_KEPT = 4096;

export interface JarOptions {
  /** A ZooKeeper jar, or the folder of an unpacked release or a build. */
  readonly jar: string;
  /** How long the Java process may stay silent before it counts as hung. 30 unless given. */
  readonly patienceSeconds?: number;
}

/** The real class, in a JVM of its own. driver/Driver.java lists the commands. */
export interface Driver {
  /** What the build calls itself, such as `3.8.0` or `3.10.0-SNAPSHOT`. */
  readonly version: string;
  /** One answer for each command. Only one call may be under way. */
  ask(commands: readonly string[]): Promise<string[]>;
}

/** However the work ends, the JVM is gone when this returns. */
export async function withDriver<Result>(
  { jar, patienceSeconds = 30 }: JarOptions,
  work: (driver: Driver) => Promise<Result>,
): Promise<Result> {
  const classpath = await classpathOf(jar);
  const folder = await compiledDriver(classpath, jar);
  const args = [...JVM_FLAGS, '-cp', ['.', ...classpath.entries].join(delimiter), MAIN_CLASS];
  const jvm = new Jvm(spawn(jdkTool('java'), args, { cwd: folder }), jar, patienceSeconds);
  try {
    const [version] = await jvm.answers(1);
    return await work({ version: withoutRevision(version), ask: (commands) => jvm.ask(commands) });
  } finally {
    await jvm.stop();
  }
}

/** Older releases append a revision, and Debian's build a placeholder for one. */
function withoutRevision(version: string): string {
  return /^\d+\.\d+\.\d+(-(SNAPSHOT|alpha|beta))?/.exec(version)?.[0] ?? version;
}

class Jvm {
  private readonly lines: string[] = [];
  private readonly exited: Promise<void>;
  private stderr = '';
  private failure: InputError | undefined;
  private silentSeconds = 0;
  private wake = (): void => {};

  constructor(
    private readonly child: ChildProcessWithoutNullStreams,
    private readonly name: string,
    private readonly patienceSeconds: number,
  ) {
    createInterface({ input: child.stdout }).on('line', (line) => {
      if (!line.startsWith(ANSWER)) return;
      this.lines.push(line.slice(ANSWER.length));
      this.silentSeconds = 0;
      this.wake();
    });
    child.stderr.setEncoding('utf8').on('data', (text) => {
      this.stderr = (this.stderr + text).slice(-STDERR_KEPT);
    });
    // A broken pipe means that it has died, which `close` reports with the cause.
    child.stdin.on('error', () => {});
    child.on('error', () => this.fail(noJdk(jdkTool('java'))));
    child.on('close', (code, signal) => this.fail(this.death(signal ?? `exit code ${code}`)));
    this.exited = new Promise((resolve) => child.on('exit', () => resolve()).on('error', () => resolve()));
  }

  ask(commands: readonly string[]): Promise<string[]> {
    if (commands.length > 0) this.child.stdin.write(`${commands.join('\n')}\n`);
    return this.answers(commands.length);
  }

  async answers(count: number): Promise<string[]> {
    // Ticks are counted, and not time, so that a pause of this process is not blamed on Java.
    this.silentSeconds = 0;
    const watchdog = setInterval(() => {
      if (++this.silentSeconds < this.patienceSeconds) return;
      this.fail(
        new InputError(
          `${this.name}: the Java driver gave no answer for ${this.patienceSeconds} s, and was stopped`,
        ),
      );
    }, 1000);
    try {
      await new Promise<void>((resolve, reject) => {
        this.wake = () => {
          if (this.lines.length >= count) resolve();
          else if (this.failure) reject(this.failure);
        };
        this.wake();
      });
      return this.lines.splice(0, count);
    } finally {
      clearInterval(watchdog);
    }
  }

  /** Closing stdin also ends a JVM that a wrapper script started, and that the signal therefore misses. */
  async stop(): Promise<void> {
    const { child } = this;
    child.kill('SIGKILL');
    for (const stream of [child.stdin, child.stdout, child.stderr]) stream.destroy();
    await this.exited;
  }

  private fail(error: InputError): void {
    this.failure ??= error;
    this.wake();
  }

  private death(how: string): InputError {
    const missing = /(?:NoClassDefFoundError|ClassNotFoundException): ([\w./$]+)$/m.exec(this.stderr)?.[1];
    if (missing)
      return new InputError(
        `${this.name}: it needs the class ${missing}; put its libraries beside it or in lib/`,
      );
    const lines = this.stderr
      .split(/\r?\n/)
      .filter((line) => line !== '' && !/^(\s|SLF4J|Picked up)/.test(line));
    const cause =
      lines.length === 0 ? '' : `: ${lines.at(-1)?.replace(/^fatal: (java\.lang\.Error: )?/, '')}`;
    return new InputError(`${this.name}: the Java driver died (${how})${cause}`);
  }
}
