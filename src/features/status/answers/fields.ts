// The fields of `srvr`, `mntr` and `conf`, under their names in text and in the admin server's JSON.
import { zxidFromHex } from '../../../../spec/server/zxid.js';
import { type Place, quoted, refusal } from '../../config/zoo-cfg/warning.js';
import { type Facts, type Mode, ROLES } from './answer.js';

/** By name in lower case, and without the `zk_` of `mntr`. */
export type Fields = ReadonlyMap<string, string>;

export function factsOf(fields: Fields, place: Place): Facts {
  const read = (form: RegExp, ...names: string[]): string | undefined => {
    const name = names.find((one) => fields.has(one));
    const value = name && fields.get(name);
    // A leader that is shutting down gives its gauges as null.
    if (value === undefined || value === 'null') return undefined;
    if (form.test(value)) return value;
    throw refusal(place, `${quoted(value)} is not a valid ${name}`);
  };
  const count = (...names: string[]): number | undefined => {
    const value = read(/^\d{1,15}$/, ...names);
    return value === undefined ? undefined : Number(value);
  };
  const zxid = read(/^0x[\da-f]{1,16}$/i, 'zxid') ?? read(/^-?\d{1,19}$/, 'last_processed_zxid');
  const lines = [...fields].filter(([name]) => /^(server|group|weight)\./.test(name));
  return {
    mode: modeOf(fields, place),
    id: count('serverid', 'server_id'),
    release: /^\d+\.\d+\.\d+/.exec(fields.get('zookeeper version') ?? fields.get('version') ?? '')?.[0],
    zxid: zxid === undefined ? undefined : zxidFromHex(zxid),
    nodeCount: count('node count', 'znode_count', 'node_count'),
    syncedFollowers: count('synced_followers'),
    nonVotingFollowers: count('synced_non_voting_followers'),
    voterCount: count('quorum_size'),
    membership: lines.map(([name, value]) => `${name}=${value}`).join('\n') || undefined,
  };
}

function modeOf(fields: Fields, place: Place): Mode | undefined {
  const word = (fields.get('mode') ?? fields.get('server_state'))?.toLowerCase();
  if (word === undefined) return undefined;
  const role = ROLES.find((known) => known === word);
  if (!role) throw refusal(place, `${quoted(word)} is not a mode of ZooKeeper`);
  const isJoining = /looking|discovery|synchronization/.test(fields.get('peer_state') ?? '');
  return isJoining && role !== 'read-only' ? 'not-serving' : role;
}
