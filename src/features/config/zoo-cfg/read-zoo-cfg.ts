import { sameValue } from '../../../../spec/server/canonical-key.js';
import type { Ensemble } from '../../../../spec/server/ensemble.js';
import { InputError } from '../../../text/input-error.js';
import type { Container } from '../manifests/container.js';
import { addressWarnings } from './address-warnings.js';
import { isManifest, parseVariables, readContainers } from './containers.js';
import { readMembership } from './dynamic-file.js';
import { hierarchyLines, parseGroups } from './groups.js';
import { LIST_KEYS, settingsOfVariables } from './images.js';
import { idsWithRole, type Member, parseMembers } from './members.js';
import { quorumWarnings } from './quorum-warnings.js';
import { readConfigText, sourceName } from './read-config-text.js';
import { unquoted } from './read-value.js';
import { isMembershipKey, parseSettings, type Settings } from './settings.js';
import {
  isStandalone,
  missingSettings,
  peerTypeWarnings,
  requireFastLeaderElection,
  requireZooCfg,
} from './static-settings.js';
import { describeWarning, refusal, type Warning, warningAt } from './warning.js';
import { isZooServers, parseZooServers } from './zoo-servers.js';

export interface ZooCfg {
  /** The path, `stdin` or `ZOO_SERVERS`. For a manifest, the name of the service or pod follows in brackets. */
  readonly file: string;
  /** A standalone server's has one voter or none. */
  readonly ensemble: Ensemble;
  /** No election would be held. */
  readonly standalone: boolean;
  /** In id order. */
  readonly servers: readonly Member[];
  readonly warnings: readonly Warning[];
}

/** What one server goes by. */
export interface ServerView {
  readonly config: ZooCfg;
  /** All the lines of its static file. */
  readonly settings: Settings;
  /** Present if it comes from a manifest. */
  readonly container?: Container;
}

/**
 * Reads a `zoo.cfg` and its dynamic file as ZooKeeper does. The source is a path, `-` for stdin, or the
 * value of a container's ZOO_SERVERS. A manifest is taken if all its servers have the same ensemble.
 */
export async function readZooCfg(source: string): Promise<ZooCfg> {
  return (await readZooCfgAndSettings(source)).config;
}

export async function readZooCfgAndSettings(source: string): Promise<ServerView> {
  const [first, ...others] = await readServerViews(source);
  const shape = ({ config }: ServerView): unknown => [config.ensemble, config.standalone];
  const other = others.find((view) => !sameValue(shape(view), shape(first)));
  if (!other) return first;
  const names = `${first.container?.name} and ${other.container?.name}`;
  throw refusal(
    { file: sourceName(source) },
    `${names} list different ensembles, which flecheck config compares`,
  );
}

/** One view, or one for each server of a manifest. `valueName` names a ZOO_SERVERS value in messages. */
export async function readServerViews(source: string, valueName = 'ZOO_SERVERS'): Promise<ServerView[]> {
  if (source.trim() === '')
    throw new InputError('an empty argument is neither a path nor a ZOO_SERVERS value');
  const file = isZooServers(source) ? valueName : sourceName(source);
  const text = isZooServers(source) ? undefined : await readConfigText(source);
  if (text !== undefined && isManifest(text)) {
    const views: ServerView[] = [];
    for (const { container, settings, warnings } of await readContainers(text, file))
      views.push({ ...(await viewOf(`${file} (${container.name})`, settings, warnings)), container });
    return views;
  }
  const warnings: Warning[] = [];
  try {
    const settings =
      text === undefined ? parseZooServers(source, { file }, warnings) : settingsIn(text, source, warnings);
    requireZooCfg(settings, file);
    return [await viewOf(file, settings, warnings)];
  } catch (error) {
    // A line that ZooKeeper passes over is often why another is refused.
    const lost = warnings.find(({ code }) => code === 'ignored-line');
    if (!lost || !(error instanceof InputError)) throw error;
    throw new InputError(`${error.message} (${describeWarning(lost)})`);
  }
}

async function viewOf(file: string, settings: Settings, warnings: Warning[]): Promise<ServerView> {
  requireFastLeaderElection(settings, warnings);
  return { config: assemble(file, settings, await readMembership(settings, warnings), warnings), settings };
}

function settingsIn(text: string, source: string, warnings: Warning[]): Settings {
  const file = sourceName(source);
  // In a file, servers on one line are a mistake that stops ZooKeeper. On stdin they are `echo $ZOO_SERVERS`.
  if (source === '-' && isZooServers(text) && !/[\r\n]/.test(text.trim()))
    return parseZooServers(text, { file, line: 1 }, warnings);
  const found: Warning[] = [];
  const variables: Settings = LIST_KEYS.some((key) => text.includes(key))
    ? parseVariables(text, file, found)
    : new Map();
  const list = LIST_KEYS.map((key) => variables.get(key)).find(Boolean);
  if (!list || [...variables.keys()].some(isMembershipKey)) return parseSettings(text, file, warnings);
  if (unquoted(list.value) === '') throw refusal(list, `${list.key} is empty`);
  warnings.push(...found);
  return new Map([...variables, ...settingsOfVariables(variables, warnings)]);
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
  if (oracle)
    warnings.push(
      warningAt(
        oracle,
        'oracle',
        'the oracle is modelled as never granting, unless --oracle gives it a policy',
      ),
    );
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
