import { BadValue, javaInteger, javaTrim } from './java-text.js';
import type { Member } from './members.js';
import { readValue } from './read-value.js';
import { isMembershipKey, type Settings } from './settings.js';
import { quoted, refusal, type Warning, warningAt } from './warning.js';

const TELLTALE_KEYS = ['dataDir', 'clientPort', 'secureClientPort', 'tickTime', 'dynamicConfigFile'];

/** Any text parses as properties, so the wrong file would otherwise pass for a standalone server's. */
export function requireZooCfg(settings: Settings, file: string): void {
  if ([...settings.keys()].some((key) => isMembershipKey(key) || TELLTALE_KEYS.includes(key))) return;
  const cause = settings.size === 0 ? 'it has no settings' : 'it has no server line and no dataDir';
  throw refusal({ file }, `not a ZooKeeper configuration: ${cause}`);
}

export function requireFastLeaderElection(settings: Settings, warnings: Warning[]): void {
  const setting = settings.get('electionAlg');
  if (!setting) return;
  const algorithm = readValue(setting, (value) => javaInteger(javaTrim(value), 'the value'), warnings);
  if (algorithm !== 3)
    throw refusal(setting, `electionAlg is ${algorithm}, but ZooKeeper supports only 3, FastLeaderElection`);
}

/** Mirrors `QuorumPeerConfig.isDistributed`, and the limits that `parseDynamicConfig` sets on it. */
export function isStandalone(settings: Settings, members: readonly Member[], warnings: Warning[]): boolean {
  const setting = settings.get('standaloneEnabled');
  const enabled = setting ? readValue(setting, parseBoolean, warnings) : true;
  const voters = members.filter(({ role }) => role === 'participant');
  const observer = members.find(({ role }) => role === 'observer');
  if (observer && voters.length === 0) throw refusal(observer, 'there are observers, but no voter');
  if (setting && !enabled && voters.length === 0)
    throw refusal(setting, 'standaloneEnabled is false, but no server is listed');
  if (!enabled || voters.length > 1) return false;
  if (observer) throw refusal(observer, 'an observer needs two voters, or one and standaloneEnabled=false');
  if (voters.length === 1) {
    const message =
      'ZooKeeper ignores a single server line and runs standalone, with no election, unless standaloneEnabled=false';
    warnings.push(warningAt(voters[0], 'standalone', message));
  }
  return true;
}

function parseBoolean(value: string): boolean {
  const word = javaTrim(value).toLowerCase();
  if (word !== 'true' && word !== 'false') throw new BadValue(`${quoted(value)} is neither true nor false`);
  return word === 'true';
}

/** A file with a `dataDir` is taken to be whole. One without is an excerpt, which may leave anything out. */
export function missingSettings(settings: Settings, file: string): Warning[] {
  if (!settings.has('dataDir')) return [];
  return ['initLimit', 'syncLimit']
    .filter((key) => !settings.has(key))
    .map((key) => {
      const message = `ZooKeeper finds no ${key} here, and does not start an ensemble without one`;
      return warningAt({ file }, 'missing-setting', message);
    });
}

export function peerTypeWarnings(settings: Settings, members: readonly Member[]): Warning[] {
  const setting = settings.get('peerType');
  // The answer to the `conf` command has a `membership` heading, and gives the type as a number.
  if (!setting || settings.has('membership')) return [];
  const type = javaTrim(setting.value).toLowerCase();
  if (type !== 'observer' && type !== 'participant') {
    const message = `ZooKeeper refuses the peerType ${quoted(setting.value)}: it is neither participant nor observer`;
    return [warningAt(setting, 'peer-type', message)];
  }
  if (type === 'participant' || members.some(({ role }) => role === 'observer')) return [];
  const message =
    'peerType=observer does nothing by itself: a server votes unless its server line ends in :observer';
  return [warningAt(setting, 'peer-type', message)];
}
