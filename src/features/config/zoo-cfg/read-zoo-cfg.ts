import type { Ensemble } from '../../../../spec/server/ensemble.js';
import { InputError } from '../../../text/input-error.js';
import { addressWarnings } from './address-warnings.js';
import { readMembership } from './dynamic-file.js';
import { hierarchyLines, parseGroups } from './groups.js';
import { idsWithRole, type Member, parseMembers } from './members.js';
import { quorumWarnings } from './quorum-warnings.js';
import { readConfigText, sourceName } from './read-config-text.js';
import { isMembershipKey, parseSettings, type Settings } from './settings.js';
import {
  isStandalone,
  missingSettings,
  peerTypeWarnings,
  requireFastLeaderElection,
  requireZooCfg,
} from './static-settings.js';
import { describeWarning, type Warning, warningAt } from './warning.js';
import { isZooServers, parseZooServers } from './zoo-servers.js';

export interface ZooCfg {
  /** The path, `stdin` or `ZOO_SERVERS`. */
  readonly file: string;
  /** A standalone server's has one voter or none. */
  readonly ensemble: Ensemble;
  /** No election would be held. */
  readonly standalone: boolean;
  /** In id order. */
  readonly servers: readonly Member[];
  readonly warnings: readonly Warning[];
}

/**
 * Reads a `zoo.cfg` and its dynamic file as ZooKeeper does. The source is a path, `-` for stdin, or the
 * value of a container's ZOO_SERVERS.
 */
export async function readZooCfg(source: string): Promise<ZooCfg> {
  return (await readZooCfgAndSettings(source)).config;
}

/** Also gives the other lines of the static file. `valueName` names a ZOO_SERVERS value in messages. */
export async function readZooCfgAndSettings(
  source: string,
  valueName = 'ZOO_SERVERS',
): Promise<{ config: ZooCfg; settings: Settings }> {
  if (source.trim() === '')
    throw new InputError('an empty argument is neither a path nor a ZOO_SERVERS value');
  const file = isZooServers(source) ? valueName : sourceName(source);
  const warnings: Warning[] = [];
  try {
    const settings = await readSettings(source, file, warnings);
    requireZooCfg(settings, file);
    requireFastLeaderElection(settings, warnings);
    const config = assemble(file, settings, await readMembership(settings, warnings), warnings);
    return { config, settings };
  } catch (error) {
    // A line that ZooKeeper passes over is often why another is refused.
    const lost = warnings.find(({ code }) => code === 'ignored-line');
    if (!lost || !(error instanceof InputError)) throw error;
    throw new InputError(`${error.message} (${describeWarning(lost)})`);
  }
}

async function readSettings(source: string, file: string, warnings: Warning[]): Promise<Settings> {
  if (isZooServers(source)) return parseZooServers(source, { file }, warnings);
  const text = await readConfigText(source);
  // In a file, servers on one line are a mistake that stops ZooKeeper. On stdin they are `echo $ZOO_SERVERS`.
  if (source === '-' && isZooServers(text) && !/[\r\n]/.test(text.trim()))
    return parseZooServers(text, { file, line: 1 }, warnings);
  const settings = parseSettings(text, file, warnings);
  const variable = settings.get('ZOO_SERVERS');
  if (!variable || [...settings.keys()].some(isMembershipKey)) return settings;
  return new Map([...settings, ...parseZooServers(variable.value, variable, warnings)]);
}

/** The configuration of a running server, from the `server`, `group` and `weight` lines that it reports. */
export function parseMembership(lines: string, file: string): ZooCfg {
  const settings = parseSettings(`${lines}\nstandaloneEnabled=false`, file, []);
  return assemble(file, settings, settings, []);
}

function assemble(file: string, settings: Settings, membership: Settings, warnings: Warning[]): ZooCfg {
  const servers = parseMembers(membership, warnings);
  const hierarchy = hierarchyLines(membership);
  const oracle = settings.get('oraclePath');
  const ensemble: Ensemble = {
    voters: idsWithRole(servers, 'participant'),
    observers: idsWithRole(servers, 'observer'),
    ...(hierarchy.length > 0 && !oracle && { groups: parseGroups(hierarchy, servers, warnings) }),
    ...(oracle && { oracle: true }),
  };
  const standalone = isStandalone(settings, servers, warnings);
  if (standalone) return { file, ensemble, standalone, servers, warnings: inLineOrder(file, warnings) };

  if (oracle && hierarchy.length > 0) {
    const message = `with oraclePath set (line ${oracle.line}), ZooKeeper ignores groups and weights, and a plain majority applies`;
    warnings.push(warningAt(hierarchy[0], 'ignored-line', message));
  }
  if (oracle) warnings.push(warningAt(oracle, 'oracle', 'the oracle is modelled as never granting'));
  const all = warnings.concat(
    missingSettings(settings, file),
    peerTypeWarnings(settings, servers),
    addressWarnings(servers),
    quorumWarnings(ensemble, ensemble.groups ? hierarchy[0] : servers[0]),
  );
  return { file, ensemble, standalone, servers, warnings: inLineOrder(file, all) };
}

/** The static file's first, then the dynamic file's. */
function inLineOrder(file: string, warnings: readonly Warning[]): Warning[] {
  const isDynamic = (warning: Warning): number => Number(warning.file !== file);
  return warnings.toSorted((a, b) => isDynamic(a) - isDynamic(b) || (a.line ?? 0) - (b.line ?? 0));
}
