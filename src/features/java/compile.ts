// The Java programs ship as source, and are compiled against each build of ZooKeeper when they are first used.
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rename, rm, stat } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, isAbsolute, join } from 'node:path';
import { fileError, MEBIBYTE, readBytes, writeWhole } from '../../text/files.js';
import { InputError } from '../../text/input-error.js';
import { type Classpath, filesIn, QUORUM_PACKAGE } from './classpath.js';
import { jdkTool, noJdk, runJdkTool } from './jdk.js';

export const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve('flecheck/package.json'));
const JAVAC_JVM_FLAGS = ['-J-XX:TieredStopAtLevel=1', '-J-Duser.language=en'];
const JAVAC_FLAGS = ['-nowarn', '-proc:none', '-implicit:none'];
const MAX_JAR_BYTES = 512 * MEBIBYTE;

export interface Program {
  /** The folder of its sources, from the package's root. */
  readonly folder: string;
  /** Paths in that folder, of which the first that compiles is used. */
  readonly variants: readonly string[];
  /** What to write beside the classes, by path. */
  readonly files: Readonly<Record<string, string>>;
}

/** The folder of the program's classes. `name` is how messages refer to the build. */
export async function compiled(program: Program, classpath: Classpath, name: string): Promise<string> {
  const java = await runJdkTool('java', ['-version']);
  if (!java.ok) throw noJdk(jdkTool('java'));
  const common = await filesIn(join(PACKAGE_ROOT, program.folder), '.java');
  const variants = program.variants.map((variant) => join(PACKAGE_ROOT, program.folder, variant));
  const classes = await filesIn(join(classpath.server, QUORUM_PACKAGE), '.class');

  const hash = createHash('sha256').update(java.output);
  for (const source of [...common, ...variants]) hash.update(await readFile(source));
  for (const file of classes.length > 0 ? classes : [classpath.server])
    hash.update(await readBytes(file, MAX_JAR_BYTES));
  const cache = await privateCache();
  const folder = join(cache, `driver-${hash.digest('hex').slice(0, 32)}`);
  if (existsSync(folder)) return folder;

  // It is built aside and then renamed, so that nobody runs half of it.
  const draft = await mkdtemp(join(cache, 'draft-')).catch((error) =>
    Promise.reject(fileError(cache, 'write', error)),
  );
  try {
    await compile(common, variants, classpath, draft, name);
    for (const [path, text] of Object.entries(program.files)) await writeWhole(join(draft, path), text);
    await rename(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw fileError(cache, 'write', error);
  } finally {
    await rm(draft, { recursive: true, force: true });
  }
  return folder;
}

async function compile(
  common: readonly string[],
  variants: readonly string[],
  { entries }: Classpath,
  into: string,
  name: string,
): Promise<void> {
  let output = '';
  for (const variant of variants) {
    const args = [...JAVAC_JVM_FLAGS, ...JAVAC_FLAGS, '-cp', entries.join(delimiter), '-d', into];
    const result = await runJdkTool('javac', [...args, ...common, variant]);
    if (result.ok) return;
    output = result.output;
    // Another variant can help only if this one is all that is wrong.
    const faulty = [...output.matchAll(/(\w+\.java):\d+: error/g)].map(([, file]) => file);
    if (faulty.length === 0 || faulty.some((file) => file !== basename(variant))) break;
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
