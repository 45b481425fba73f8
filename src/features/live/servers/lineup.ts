// Which build each server runs, and which rules it is held to.
import type { Conditions } from '../../../../spec/cluster/setup.js';
import type { Property } from '../../../../spec/properties/property.js';
import { isMix, mixOf, type RunRules } from '../../../../spec/releases/mix.js';
import type { RuleSet } from '../../../../spec/releases/rule-set.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { whyNotOneEach } from '../../../ensemble/wording/server-rules.js';
import { InputError } from '../../../text/input-error.js';
import { listOf } from '../../../text/wording.js';
import { rulesOfJar } from '../../conform/jar-rules.js';
import { classpathOf } from '../../java/classpath.js';
import type { JarOptions } from '../../java/jvm.js';
import { loadRunRules, type RulesChoice } from '../../rules/load-run-rules.js';
import { type ServerBuild, Supervisor } from './supervisor.js';

/** The builds of a run, as the flags of the same names give them. */
export interface JarChoice extends Partial<JarOptions> {
  /** In place of `jar`: one for each server, in id order. */
  readonly serverJars?: readonly string[];
  /** What an upgrade restarts each server on. */
  readonly nextJar?: string;
}

/** What the builds call themselves. */
export interface Versions {
  /** Of `jar`, or of the first of `serverJars`. */
  readonly version: string;
  readonly serverVersions?: readonly string[];
  readonly nextVersion?: string;
}

export interface Member {
  readonly build: ServerBuild;
  readonly ruleSet: RuleSet;
}

export interface Lineup {
  readonly supervisor: Supervisor;
  /** In id order. */
  readonly servers: readonly Member[];
  readonly next?: Member;
  readonly versions: Versions;
  /** Those that the named rules add. Undefined if every server goes by its jar's release. */
  readonly properties?: readonly Property[];
}

export function rulesOfLineup({ servers, next }: Lineup): RunRules {
  return mixOf(
    servers.map(({ ruleSet }) => ruleSet),
    next?.ruleSet,
  );
}

export function buildsText({ version, serverVersions = [version], nextVersion }: Versions): string {
  const first = new Set(serverVersions).size > 1 ? listOf(serverVersions) : version;
  return `ZooKeeper ${first}${nextVersion === undefined ? '' : ` (next build ${nextVersion})`}`;
}

/** `what` names the trace or the scenario. */
export function requireJarForUpgrade({ upgrade }: Conditions, { nextJar }: JarChoice, what: string): void {
  if (upgrade && nextJar === undefined)
    throw new InputError(`${what} is of an upgrade, so --live needs --next-jar, the build to restart on`);
  if (!upgrade && nextJar !== undefined) throw new InputError(`--next-jar: ${what} has no upgrade`);
}

/** The jar of each server. */
function jarsOf({ jar, serverJars }: JarChoice, ids: readonly ServerId[]): readonly string[] {
  if (!serverJars) {
    if (jar === undefined) throw new InputError('--live needs --jar, the build of ZooKeeper to start');
    return ids.map(() => jar);
  }
  if (jar !== undefined) throw new InputError('give --jar or --server-jars, not both');
  const misfit = whyNotOneEach(serverJars, ids);
  if (misfit) throw new InputError(`--server-jars ${misfit}`);
  return serverJars;
}

/** Whatever is wrong with the jars or the rules is refused before the work begins. */
export async function withLineup<Result>(
  options: JarChoice & RulesChoice & { readonly signal?: AbortSignal },
  ids: readonly ServerId[],
  work: (lineup: Lineup) => Promise<Result>,
): Promise<Result> {
  const { rules, serverRules, nextRules, serverJars, nextJar } = options;
  const jars = jarsOf(options, ids);
  if (nextRules !== undefined && nextJar === undefined)
    throw new InputError('--next-rules needs --next-jar, the build to restart on');
  const { ruleSet: named, properties } = await loadRunRules(options, ids);
  const namesServers = rules !== undefined || serverRules !== undefined;
  const namedServers = namesServers ? (isMix(named) ? named.servers : ids.map(() => named)) : [];
  for (const jar of new Set([...jars, nextJar ?? jars[0]])) await classpathOf(jar);

  return Supervisor.during({ ...options, jar: jars[0] }, async (supervisor) => {
    const memberOf = async (jar: string, flag: string, ruleSet?: RuleSet): Promise<Member> => {
      const build = await supervisor.buildOf(jar);
      return { build, ruleSet: ruleSet ?? rulesOfJar(jar, build.version, flag) };
    };
    const servers: Member[] = [];
    for (const [at, jar] of jars.entries())
      servers.push(await memberOf(jar, serverJars ? '--server-rules' : '--rules', namedServers[at]));
    const next =
      nextJar === undefined
        ? undefined
        : await memberOf(nextJar, '--next-rules', isMix(named) ? named.next : undefined);
    const versions = {
      version: supervisor.version,
      ...(serverJars && { serverVersions: servers.map(({ build }) => build.version) }),
      ...(next && { nextVersion: next.build.version }),
    };
    const isNamed = namesServers || nextRules !== undefined;
    return work({ supervisor, servers, next, versions, ...(isNamed && { properties }) });
  });
}
