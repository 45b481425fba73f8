import type { Conditions } from '../../../../spec/cluster/setup.js';
import {
  type Ensemble,
  type Group,
  majorityEnsemble,
  type ServerId,
  serverIds,
  sortIds,
} from '../../../../spec/server/ensemble.js';
import { MAX_SERVERS, MAX_VOTERS } from '../../../ensemble/job/job.js';
import { POLICY_NAMES, parsePolicy } from '../../../ensemble/job/oracle-policy.js';
import { type Line, quoted } from './line.js';
import type { Settings } from './settings.js';

type Prefix = '' | 'next-';

/** The `servers`, `voters`, `observers`, `group`, `weight` and `oracle` lines, or their `next-` twins. */
export function readEnsemble(settings: Settings, previous?: Ensemble): Ensemble {
  const prefix = previous ? 'next-' : '';
  const voters = readVoters(settings, prefix) ?? (previous ?? majorityEnsemble(3)).voters;
  const observers = settings.one(`${prefix}observers`, (line) => {
    const ids = newIds(line);
    line.distinct([...voters, ...ids]);
    if (voters.length + ids.length > MAX_SERVERS) line.fail(`the limit is ${MAX_SERVERS} servers`);
    return ids;
  });
  const plain = { voters, observers: observers ?? [] };
  const groups = readGroups(settings, prefix, plain);
  const oracle = settings.first('oracle') !== undefined;
  return { ...plain, ...(groups.length > 0 && { groups }), ...(oracle && { oracle }) };
}

/** The policy on the `oracle` line, if it is one that can grant. */
export function readOraclePolicy(settings: Settings): Pick<Conditions, 'oraclePolicy'> {
  const policy = settings.one('oracle', (line) => {
    if (!line.peek()) return 'never';
    const text = line.rest('a policy').join(':');
    return parsePolicy(text) ?? line.fail(`the policies are ${POLICY_NAMES}, not ${quoted(text)}`);
  });
  return policy === undefined || policy === 'never' ? {} : { oraclePolicy: policy };
}

function readVoters(settings: Settings, prefix: Prefix): readonly ServerId[] | undefined {
  const [servers, voters] = [`${prefix}servers`, `${prefix}voters`] as const;
  const checkCount = (line: Line, count: number): number =>
    count >= 1 && count <= MAX_VOTERS
      ? count
      : line.fail(`there must be 1 to ${MAX_VOTERS} voters, not ${count}`);
  const count = settings.one(servers, (line) => {
    const number = line.integer('the number of servers');
    if (line.peek()) line.fail(`"${servers}" takes a number; to list ids, use "${voters}"`);
    return checkCount(line, number);
  });
  const listed = settings.one(voters, (line) => {
    if (count) line.fail(`"${voters}" takes the place of "${servers}"; give one of the two`);
    const ids = newIds(line);
    checkCount(line, ids.length);
    return ids;
  });
  return count ? majorityEnsemble(count).voters : listed;
}

function newIds(line: Line): ServerId[] {
  return sortIds(line.distinct(line.rest('a server id').map((word) => line.integer('a server id', word))));
}

/** As in `zoo.cfg`: a weight is 1 unless given, and counts only in a group, where every voter must be. */
function readGroups(settings: Settings, prefix: Prefix, ensemble: Ensemble): Group[] {
  const ids = serverIds(ensemble);
  const grouped: ServerId[] = [];
  const names = new Set<number>();
  const groups = settings.each(`${prefix}group`, (line) => {
    const id = long(line, 'the number of the group');
    if (names.has(id)) line.fail(`there is already a group ${id}`);
    names.add(id);
    const members = line.servers(ids);
    const again = members.find((member) => grouped.includes(member));
    if (again !== undefined) line.fail(`server ${again} is already in a group`);
    grouped.push(...members);
    return { line, id, members };
  });
  const loose = ensemble.voters.find((id) => !grouped.includes(id));
  if (loose !== undefined) groups.at(-1)?.line.fail(`voter ${loose} is in no group`);

  const weights = new Map<ServerId, number>();
  settings.each(`${prefix}weight`, (line) => {
    const id = line.server(ids);
    if (!grouped.includes(id)) line.fail(`a weight counts only in a group, and server ${id} is in none`);
    if (weights.has(id)) line.fail(`server ${id} already has a weight`);
    weights.set(id, long(line, 'the weight'));
  });
  return groups.map(({ id, members }) => ({
    id,
    members: members.map((member) => ({ id: member, weight: weights.get(member) ?? 1 })),
  }));
}

/** A Java `long`, which unlike a server id may be too large to hold exactly. */
function long(line: Line, wanted: string): number {
  const word = line.word(wanted);
  return /^-?\d{16,19}$/.test(word) ? Number(word) : line.integer(wanted, word);
}
