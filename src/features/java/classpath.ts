import { existsSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { fileError } from '../../text/files.js';
import { InputError } from '../../text/input-error.js';

export const QUORUM_PACKAGE = 'org/apache/zookeeper/server/quorum';

/** Where a build keeps its classes, and a release or a build its server jar, from its root. */
const CLASS_FOLDERS = ['zookeeper-server/target/classes', 'target/classes', 'build/classes', 'classes', '.'];
const JAR_FOLDERS = ['.', 'lib', 'zookeeper-server/target', 'target', 'build'];
const SERVER_JAR = /^zookeeper(-\d.*)?(?<!-(tests?|sources|javadoc|bin))\.jar$/;
/** What a server needs, among the jars of a folder that may hold anything. */
const NEEDED = /^(zookeeper-jute|slf4j-api|metrics-core|snappy-java|commons-io|netty|log4j-1)/;
/** These are left out, so that no log file or appender of the build's own is opened. */
const LOG_BINDING = /^(logback|slf4j-(?!api)|log4j-slf4j)/;

export interface Classpath {
  /** The jar or the folder that holds FastLeaderElection. */
  readonly server: string;
  readonly entries: readonly string[];
}

/** `path` is what `--jar` takes: a jar, or the folder of an unpacked release or a build. */
export async function classpathOf(path: string): Promise<Classpath> {
  const found = await stat(path).catch((error) => Promise.reject(fileError(path, 'read', error)));
  if (!found.isFile() && !found.isDirectory()) throw new InputError(`${path}: neither a jar nor a folder`);
  const server = found.isFile() ? resolve(path) : await serverIn(path);
  const home = dirname(server);
  const beside = await filesIn(home, '.jar');
  const libraries = [
    ...beside.filter((jar) => basename(home) === 'lib' || NEEDED.test(basename(jar))),
    ...(await filesIn(join(home, 'lib'), '.jar')),
  ].filter((jar) => !LOG_BINDING.test(basename(jar)) && !SERVER_JAR.test(basename(jar)));
  const entries = [...new Set([server, ...libraries])];
  if (home.includes(delimiter) || server.includes(delimiter))
    throw new InputError(`${path}: Java cannot load classes from a path with "${delimiter}" in it`);
  return { server, entries };
}

async function serverIn(root: string): Promise<string> {
  for (const folder of CLASS_FOLDERS.map((name) => resolve(root, name))) {
    if (existsSync(join(folder, QUORUM_PACKAGE, 'FastLeaderElection.class'))) return folder;
  }
  for (const folder of JAR_FOLDERS.map((name) => resolve(root, name))) {
    const jars = (await filesIn(folder, '.jar')).filter((jar) => SERVER_JAR.test(basename(jar)));
    if (jars.length === 1) return jars[0];
    if (jars.length > 1)
      throw new InputError(
        `${root}: it has ${jars.map((jar) => basename(jar)).join(' and ')}; pass one to --jar`,
      );
  }
  throw new InputError(
    `${root}: no ZooKeeper jar or compiled classes here; a source tree must be built first`,
  );
}

/** The paths in a folder that end so, in order. None if there is no such folder. */
export async function filesIn(folder: string, ending: string): Promise<string[]> {
  const names = await readdir(folder).catch((): string[] => []);
  return names
    .filter((name) => name.endsWith(ending))
    .sort()
    .map((name) => join(folder, name));
}
