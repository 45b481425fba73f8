import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { delimiter } from 'node:path';
import { createInterface } from 'node:readline';
import { InputError } from '../../text/input-error.js';
import { type Classpath, QUORUM_PACKAGE } from './classpath.js';
import { jdkTool, noJdk } from './jdk.js';

const JVM_FLAGS = ['-XX:+UseSerialGC', '-XX:TieredStopAtLevel=1', '-XX:-UsePerfData', '-Xmx512m'];
const ANSWER = '= ';
const EVENT = '! ';
const STDERR_KEPT = 4096;
const PATIENCE_SECONDS = 30;

export interface JarOptions {
  /** A ZooKeeper jar, or the folder of an unpacked release or a build. */
  readonly jar: string;
  /** How long the Java process may stay silent before it counts as hung. 30 unless given. */
  readonly patienceSeconds?: number;
}

/** A compiled program, and the build of ZooKeeper that it runs against. */
export interface Build extends JarOptions {
  readonly classpath: Classpath;
  /** The folder of the program's classes. */
  readonly classes: string;
}

export interface Launch {
  /** A class in ZooKeeper's quorum package. */
  readonly main: string;
  readonly flags?: readonly string[];
  readonly args?: readonly string[];
  /** Ctrl-C in the terminal does not reach it. It must end by itself when its stdin closes. */
  readonly detached?: boolean;
  /** Gets the words of each line that the program writes unasked. */
  readonly onEvent?: (words: string[]) => void;
}

/** Older releases append a revision to their version, and Debian's build a placeholder for one. */
export function withoutRevision(version: string): string {
  return /^\d+\.\d+\.\d+(-(SNAPSHOT|alpha|beta))?/.exec(version)?.[0] ?? version;
}

/** A Java process that answers each line on its stdin with one line on its stdout. */
export class Jvm {
  /** Why it can answer no more. */
  failure: InputError | undefined;
  readonly exited: Promise<void>;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly lines: string[] = [];
  private stderr = '';
  private silentSeconds = 0;
  private wake = (): void => {};

  constructor(
    private readonly build: Build,
    { main, flags = [], args = [], detached, onEvent }: Launch,
  ) {
    const classpath = ['.', ...build.classpath.entries].join(delimiter);
    const mainClass = `${QUORUM_PACKAGE.replaceAll('/', '.')}.${main}`;
    const child = spawn(jdkTool('java'), [...JVM_FLAGS, ...flags, '-cp', classpath, mainClass, ...args], {
      cwd: build.classes,
      detached,
    });
    this.child = child;
    createInterface({ input: child.stdout }).on('line', (line) => {
      if (line.startsWith(EVENT)) onEvent?.(line.slice(EVENT.length).split(' '));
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

  /** One answer for each command. Only one call may be under way. */
  ask(commands: readonly string[]): Promise<string[]> {
    if (commands.length > 0) this.child.stdin.write(`${commands.join('\n')}\n`);
    return this.answers(commands.length);
  }

  async answers(count: number): Promise<string[]> {
    const { jar, patienceSeconds = PATIENCE_SECONDS } = this.build;
    // Ticks are counted, and not time, so that a pause of this process is not blamed on Java.
    this.silentSeconds = 0;
    const watchdog = setInterval(() => {
      if (++this.silentSeconds < patienceSeconds) return;
      this.fail(
        new InputError(`${jar}: the Java driver gave no answer for ${patienceSeconds} s, and was stopped`),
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

  /** Lets it end in its own way, and kills it if that takes too long. */
  async close(): Promise<void> {
    const { patienceSeconds = PATIENCE_SECONDS } = this.build;
    const timer = setTimeout(() => this.child.kill('SIGKILL'), patienceSeconds * 1000);
    this.child.stdin.end();
    await this.exited;
    clearTimeout(timer);
  }

  /** Closing stdin also ends a JVM that a wrapper script started, and that the signal therefore misses. */
  async kill(): Promise<void> {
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
    const { jar } = this.build;
    const missing = /(?:NoClassDefFoundError|ClassNotFoundException): ([\w./$]+)$/m.exec(this.stderr)?.[1];
    if (missing)
      return new InputError(`${jar}: it needs the class ${missing}; put its libraries beside it or in lib/`);
    const lines = this.stderr
      .split(/\r?\n/)
      .filter((line) => line !== '' && !/^(\s|SLF4J|Picked up)/.test(line));
    const cause =
      lines.length === 0 ? '' : `: ${lines.at(-1)?.replace(/^fatal: (java\.lang\.Error: )?/, '')}`;
    return new InputError(`${jar}: the Java driver died (${how})${cause}`);
  }
}
