import { Properties, type PropertyNode } from 'properties-file/parser';
import { type Place, quoted, refusal, type Warning, warningAt } from './warning.js';

export interface Setting extends Place {
  readonly key: string;
  readonly value: string;
}

/** What `Properties.load` leaves: the last line of each key. */
export type Settings = ReadonlyMap<string, Setting>;

/** The keys, other than those of servers, groups and weights, that decide who takes part. */
const SHAPING_KEYS = [
  'dynamicConfigFile',
  'standaloneEnabled',
  'oraclePath',
  'electionAlg',
  'ZOO_SERVERS',
  'ZOOKEEPER_SERVERS',
];

/** ZooKeeper's own test, which `groups.1` passes too. */
export function isMembershipKey(key: string): boolean {
  return /^(server\.|group|weight)/.test(key);
}

const shapesEnsemble = (key: string): boolean => isMembershipKey(key) || SHAPING_KEYS.includes(key);

export function parseSettings(text: string, file: string, warnings: Warning[]): Settings {
  const settings = new Map<string, Setting>();
  for (const node of propertiesOf(text, file)) {
    const setting = { file, line: node.startingLineNumber - 1, key: node.key, value: node.value };
    const earlier = settings.get(node.key);
    if (earlier && shapesEnsemble(node.key)) {
      const message = `${quoted(node.key)} is also set on line ${earlier.line}, and only the last one counts`;
      warnings.push(warningAt(setting, 'duplicate-key', message));
    }
    settings.set(node.key, setting);
    for (const warning of lostLines(node, setting)) warnings.push(warning);
  }
  return settings;
}

function propertiesOf(text: string, file: string): PropertyNode[] {
  try {
    // The package drops a byte order mark from the first line, where Java makes it part of the key.
    return new Properties(`\n${text}`).getProperties();
  } catch (error) {
    throw brokenEscape(text, file) ?? error;
  }
}

/** The package's error names no line, so this finds it by parsing again with a NUL for the `u` of each escape. */
function brokenEscape(text: string, file: string): Error | undefined {
  const isBroken = (part: string): boolean =>
    part
      .replaceAll('\\\\', '//')
      .split('\\\0')
      .some((after, at) => at > 0 && !/^[\da-f]{4}/i.test(after));
  const node = new Properties(`\n${text.replaceAll('\\u', '\\\0')}`)
    .getProperties()
    .find(({ escapedKey, escapedValue }) => isBroken(escapedKey) || isBroken(escapedValue));
  if (!node) return undefined;
  const offset = node.rawLines.findIndex(isBroken);
  const line = node.startingLineNumber - 1 + offset;
  const joined = offset > 0 ? `the backslash that ends line ${line - 1} joins this line to it; ` : '';
  return refusal(
    { file, line },
    `${joined}Java reads \\u as the start of a four-digit escape, and refuses this one; in a path, write / or \\\\`,
  );
}

/** Lines that look as if they set something, but that ZooKeeper never sees as such. */
function lostLines(node: PropertyNode, setting: Setting): Warning[] {
  return node.rawLines.flatMap((raw, offset) => {
    const meant = meantKey(raw);
    if (meant === undefined) return [];
    if (offset === 0 && shapesEnsemble(node.key)) return [];
    const line = node.startingLineNumber - 1 + offset;
    const cause =
      offset > 0 ? `the backslash that ends line ${line - 1} joins this line to it` : whyUnknown(raw, meant);
    return warningAt({ ...setting, line }, 'ignored-line', `ZooKeeper ignores ${meant}: ${cause}`);
  });
}

function meantKey(raw: string): string | undefined {
  const [word] = raw
    .replace(/[^\t\f -~]/g, '')
    .trimStart()
    .split(/[\s=:]/, 1);
  const [, kind, id] = /^(server|group|weight)s?[._-]?(\d{1,20})$/i.exec(word) ?? [];
  if (kind) return `${kind.toLowerCase()}.${id}`;
  // A byte order mark hides whichever setting comes first, most often tickTime.
  if (raw.startsWith('\ufeff') && /^[\w.]{1,80}$/.test(word)) return word;
  return SHAPING_KEYS.find((key) => key.toLowerCase() === word.toLowerCase());
}

function whyUnknown(raw: string, meant: string): string {
  const [written] = raw.replace(/^[ \t\f]+/, '').split(/[ \t\f=:]/, 1);
  if (written.startsWith('\ufeff'))
    return 'the byte order mark before it becomes part of the key; save the file without one';
  const stray = /[^!-~]/u.exec(written)?.[0].codePointAt(0);
  if (stray !== undefined)
    return `its key holds the character U+${stray.toString(16).toUpperCase().padStart(4, '0')}`;
  return written.toLowerCase() === meant.toLowerCase()
    ? `it is written ${quoted(written)}, and keys are case-sensitive`
    : `it is misspelt as ${quoted(written)}`;
}

/** The number after the first dot of a key, which is all of the key if it has no dot. */
export function idText(key: string): string {
  return key.slice(key.indexOf('.') + 1);
}
