import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { classpathOf } from '../java/classpath.js';
import { compiled, type Program } from '../java/compile.js';
import { type JarOptions, Jvm, withoutRevision } from '../java/jvm.js';

const DRIVER: Program = {
  folder: 'src/features/conform/driver',
  // There is one for each constructor that `QuorumCnxManager` has had.
  variants: ['since-3.5.4', 'since-3.4.10', 'earlier'].map((span) => `${span}/ManagerBase.java`),
  files: { myid: '1' },
};

/** The real class, in a JVM of its own. driver/Driver.java lists the commands. */
export interface Driver {
  /** What the build calls itself, such as `3.8.0` or `3.10.0-SNAPSHOT`. */
  readonly version: string;
  /** One answer for each command. Only one call may be under way. */
  ask(commands: readonly string[]): Promise<string[]>;
}

/** However the work ends, the JVM is gone when this returns. */
export async function withDriver<Result>(
  options: JarOptions,
  work: (driver: Driver) => Promise<Result>,
): Promise<Result> {
  const classpath = await classpathOf(options.jar);
  const classes = await compiled(DRIVER, classpath, options.jar);
  // The folder of the classes is shared with other runs, so the oracle's file cannot be there.
  const folder = await mkdtemp(resolve(tmpdir(), 'flecheck-oracle-'));
  const jvm = new Jvm({ ...options, classpath, classes }, { main: 'Driver', args: [join(folder, 'oracle')] });
  try {
    const [version] = await jvm.answers(1);
    return await work({ version: withoutRevision(version), ask: (commands) => jvm.ask(commands) });
  } finally {
    await jvm.kill();
    await rm(folder, { recursive: true, force: true });
  }
}
