import { canonicalKey } from '../../../spec/cluster/canonical-key.js';
import type { Server } from '../../../spec/election/server.js';
import type { Tally } from '../../../spec/election/vote.js';
import { Interner } from '../../engine/store/interner.js';

/**
 * `canonicalKey`, made quick for servers: most steps keep the very same view and most of the same votes,
 * so each of those is keyed once and known by a number after that.
 */
export function shortKeys(): (value: unknown) => string {
  const parts = new Interner<object>(canonicalKey);
  const numbers = new WeakMap<object, number>();
  const numberOf = (part: object): number => {
    let number = numbers.get(part);
    if (number === undefined) {
      number = parts.intern(part);
      numbers.set(part, number);
    }
    return number;
  };
  const tallyKey = (tally: Tally): string => {
    let key = '';
    for (const [from, vote] of tally) key += `${from}:${numberOf(vote)},`;
    return key;
  };
  return (value) => {
    if (!isServer(value)) return String(numberOf(value as object));
    const { recvset, outOfElection, wait, supporters } = value.ballots;
    return [numberOf(value.view), tallyKey(recvset), tallyKey(outOfElection), wait, supporters].join('|');
  };
}

function isServer(value: unknown): value is Server {
  return 'ballots' in (value as object);
}
