// The driver ships as source, and is compiled against each build of ZooKeeper the first time that it is used.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { fileError, MEBIBYTE, readBytes } from '../../text/files.js';
import { InputError } from '../../text/input-error.js';
import { type Classpath, filesIn, QUORUM_PACKAGE } from './classpath.js';
import { jdkTool, noJdk, runJdkTool } from './jdk.js';

const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve('flecheck/package.json'));
const SOURCES = join(PACKAGE_ROOT, 'src/features/conform/driver');
/** One for each constructor that `QuorumCnxManager` has had. The first that compiles is used. */
const VARIANTS = ['since-3.5.4', 'since-3.4.10', 'earlier'];
const JAVAC_JVM_FLAGS = ['-J-XX:TieredStopAtLevel=1', '-J-Duser.language=en'];
const JAVAC_FLAGS = ['-nowarn', '-proc:none', '-implicit:none'];
const MAX_JAR_BYTES = 512 * MEBIBYTE;

/** The folder of the compiled driver. `name` is how messages refer to the build. */
export async function compiledDriver(classpath: Classpath, name: string): Promise<string> {
  const java = await runJdkTool('java', ['-version']);
  if (!java.ok) throw noJdk(jdkTool('java'));
  const common = await filesIn(SOURCES, '.java');
  const variants = VARIANTS.map((variant) => join(SOURCES, variant, 'ManagerBase.java'));
  const classes = await filesIn(join(classpath.server, QUORUM_PACKAGE), '.class');

  const hash = createHash('sha256').update(java.output);
  for (const source of [...common, ...variants]) hash.update(await readFile(source));
  for (const file of classes.length > 0 ? classes : [classpath.server])
    hash.update(await readBytes(file, MAX_JAR_BYTES));
  const cache = await privateCache();
  const folder = join(cache, `driver-${hash.digest('hex').slice(0, 32)}`);
  if (existsSync(folder)) return folder;

  const attempts = variants.map((variant) => [...common, variant]);
  // It is built aside and then renamed, so that nobody runs half of it.
  const draft = await mkdtemp(join(cache, 'draft-')).catch((error) =>
    Promise.reject(fileError(cache, 'write', error)),
  );
  try {
    await compile(attempts, classpath, draft, name);
    await writeFile(join(draft, 'myid'), '1');
    await writeFile(join(draft, 'oracle'), '0');
    await rename(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw fileError(cache, 'write', error);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}

async function compile(
  attempts: readonly string[][],
  { entries }: Classpath,
  into: string,
  name: string,
): Promise<void> {
  let output = '';
  for (const sources of attempts) {
    const args = [...JAVAC_JVM_FLAGS, ...JAVAC_FLAGS, '-cp', entries.join(delimiter), '-d', into];
    const result = await runJdkTool('javac', [...args, ...sources]);
    if (result.ok) return;
    output = result.output;
    // Another variant can help only if this one's constructor is all that is wrong.
    if (/(?<!ManagerBase)\.java:\d+: error/.test(output) || !output.includes('ManagerBase.java')) break;
  }
  throw new InputError(`${name}: ${whyNotCompiled(output)}`);
}

function whyNotCompiled(output: string): string {
  if (/error reading|zip/.test(output.split('\n')[0])) return 'it, or a jar beside it, is not a readable jar';
  if (/has wrong version/.test(output)) return 'it was built for a newer Java than this JDK';
  if (/symbol: class QuorumPeer$/m.test(output)) return "it does not hold ZooKeeper's server classes";
  const error = /error: (.*)/.exec(output)?.[1] ?? output.trim().split('\n')[0];
  const symbol = /^ +symbol: +(.*)/m.exec(output)?.[1];
  const cause = symbol && error === 'cannot find symbol' ? `it has no ${symbol}` : `javac says: ${error}`;
  return `the driver cannot drive this build (it drives 3.4.0 and later): ${cause}`;
}

/** What is in it gets run, so nobody else may be able to write there. */
async function privateCache(): Promise<string> {
  const { XDG_CACHE_HOME = '' } = process.env;
  const cache = join(isAbsolute(XDG_CACHE_HOME) ? XDG_CACHE_HOME : join(homedir(), '.cache'), 'flecheck');
  await mkdir(cache, { recursive: true, mode: 0o700 }).catch((error) =>
    Promise.reject(fileError(cache, 'create', error)),
  );
  const { uid, mode } = await stat(cache);
  if (process.getuid && (uid !== process.getuid() || (mode & 0o022) !== 0))
    throw new InputError(`${cache}: other users can write to it; remove it, or set XDG_CACHE_HOME`);
  return cache;
}
