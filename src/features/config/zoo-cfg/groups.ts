import { type Group, type ServerId, sortIds } from '../../../../spec/server/ensemble.js';
import { BadValue, javaInteger, javaSplit } from './java-text.js';
import { idsWithRole, type Member } from './members.js';
import { atSetting, readValue } from './read-value.js';
import { idText, type Setting, type Settings } from './settings.js';
import { refusal, type Warning, warningAt } from './warning.js';

/** Keeps every sum of weights exact. */
const MAX_WEIGHT = 2 ** 32;

interface Listed<Value> {
  readonly setting: Setting;
  readonly value: Value;
}

/** The lines that make a quorum hierarchical. */
export function hierarchyLines(settings: Settings): Setting[] {
  return [...settings.values()].filter(({ key }) => /^(group|weight)/.test(key));
}

/** Mirrors `QuorumHierarchical.parse`. */
export function parseGroups(
  lines: readonly Setting[],
  members: readonly Member[],
  warnings: Warning[],
): Group[] {
  const groups = byId(lines, 'group', parseGroupValue, warnings);
  const weights = byId(lines, 'weight', parseWeightValue, warnings);
  const voters = new Set(idsWithRole(members, 'participant'));
  const groupOf = assignGroups(groups);

  const outsider = members.find(({ id }) => voters.has(id) && !groupOf.has(id));
  if (outsider) {
    const rule = `with a group or weight line (line ${lines[0].line}), every voter must be in one`;
    throw refusal(outsider, `server ${outsider.id} is in no group; ${rule}`);
  }
  for (const [id, group] of groupOf) {
    if (voters.has(id) || weights.has(id)) continue;
    const what = members.some((member) => member.id === id) ? 'is an observer' : 'has no server line';
    throw refusal(
      group,
      `${group.key}: server ${id} ${what} and no weight, which crashes ZooKeeper's parser`,
    );
  }
  for (const [id, { setting, value }] of weights) {
    const warning = weightWarning(setting, value, groupOf.get(id), voters.has(id));
    if (warning) warnings.push(warning);
  }
  return [...groups]
    .sort(([a], [b]) => a - b)
    .map(([id, { value }]) => ({
      id,
      members: sortIds(value).map((member) => ({ id: member, weight: weights.get(member)?.value ?? 1 })),
    }));
}

function byId<Value>(
  lines: readonly Setting[],
  kind: 'group' | 'weight',
  parse: (value: string) => Value,
  warnings: Warning[],
): Map<number, Listed<Value>> {
  const listed = new Map<number, Listed<Value>>();
  for (const setting of lines.filter(({ key }) => key.startsWith(kind))) {
    const what = `ZooKeeper reads any key that starts with "${kind}" as ${kind}.ID, and the id`;
    const id = atSetting(setting, () => javaInteger(idText(setting.key), what));
    const twin = listed.get(id)?.setting;
    // Java would count such a group twice, and pick between such weights by the order of a hash table.
    if (twin) throw refusal(setting, `this line and line ${twin.line} are two spellings of ${kind}.${id}`);
    listed.set(id, { setting, value: readValue(setting, parse, warnings) });
  }
  return listed;
}

function parseGroupValue(value: string): ServerId[] {
  if (/\d[, ]+\d/.test(value)) throw new BadValue('members are separated by ":", as in 1:2:3');
  const ids = javaSplit(value, ':').map((id) => javaInteger(id, 'the member'));
  if (ids.length === 0) throw new BadValue('it has no members');
  return ids;
}

function parseWeightValue(value: string): number {
  const weight = javaInteger(value, 'the weight');
  if (Math.abs(weight) > MAX_WEIGHT) throw new BadValue(`the weight ${weight} is past the limit of 2^32`);
  return weight;
}

function assignGroups(groups: ReadonlyMap<number, Listed<ServerId[]>>): Map<ServerId, Setting> {
  const groupOf = new Map<ServerId, Setting>();
  for (const { setting, value } of groups.values()) {
    for (const id of value) {
      const other = groupOf.get(id);
      if (other) throw refusal(setting, `${setting.key}: server ${id} is already in ${other.key}`);
      groupOf.set(id, setting);
    }
  }
  return groupOf;
}

function weightWarning(
  setting: Setting,
  weight: number,
  group: Setting | undefined,
  votes: boolean,
): Warning | undefined {
  const { key } = setting;
  if (!group)
    return warningAt(setting, 'ignored-line', `ZooKeeper ignores ${key}: that server is in no group`);
  if (weight < 0) {
    const message = `${key} is negative, which ZooKeeper accepts; two quorums may then share no server`;
    return warningAt(setting, 'negative-weight', message);
  }
  if (votes || weight === 0) return undefined;
  const message = `${key} counts in the total of ${group.key}, but that server is no voter and never casts it`;
  return warningAt(setting, 'uncast-weight', message);
}
