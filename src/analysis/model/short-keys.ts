import { canonicalKey } from '../../../spec/cluster/canonical-key.js';
import type { Server, View } from '../../../spec/election/server.js';
import type { Tally, Vote } from '../../../spec/election/vote.js';
import { Interner } from '../../engine/store/interner.js';

/** A key for each field, so that the compiler notices a field that is added and not keyed. */
type Keyed<T> = { readonly [Field in keyof T]-?: string | number | bigint };

/**
 * Keys that are equal just when `canonicalKey`'s are, made quick for servers: a step keeps most parts of
 * one as the very same objects, so each part is keyed once and known by a number after that.
 */
export function shortKeys(): (value: unknown) => string {
  const numberOfPart = numbering<object>(canonicalKey);
  const numberOfVote = numbering<Vote>(({ leader, zxid, peerEpoch, round, state, version }) =>
    joined<Vote>({ leader, zxid, peerEpoch, round, state, version }),
  );
  const numberOfView = numbering<View>((view) =>
    joined<View>({
      id: view.id,
      state: view.state,
      round: view.round,
      proposal: numberOfPart(view.proposal),
      currentVote: numberOfVote(view.currentVote),
      lastZxid: view.lastZxid,
      disk: numberOfPart(view.disk),
      session: view.session ? numberOfPart(view.session) : '',
    }),
  );
  const tallyKey = (tally: Tally): string => {
    let key = '';
    for (const [from, vote] of tally) key += `${from}:${numberOfVote(vote)},`;
    return key;
  };
  return (value) => {
    if (isView(value)) return `view ${numberOfView(value)}`;
    if (!isServer(value)) return String(numberOfPart(value as object));
    const { recvset, outOfElection, wait, supporters } = value.ballots;
    const ballots = {
      recvset: tallyKey(recvset),
      outOfElection: tallyKey(outOfElection),
      wait,
      supporters: supporters.join(),
    };
    return `${numberOfView(value.view)}|${joined<Server['ballots']>(ballots)}`;
  };
}

function numbering<T extends object>(keyOf: (value: T) => string): (value: T) => number {
  const interner = new Interner(keyOf);
  const numbers = new WeakMap<T, number>();
  return (value) => {
    let number = numbers.get(value);
    if (number === undefined) {
      number = interner.intern(value);
      numbers.set(value, number);
    }
    return number;
  };
}

function joined<T>(keys: Keyed<T>): string {
  return Object.values(keys).join('|');
}

function isServer(value: unknown): value is Server {
  return 'ballots' in (value as object);
}

function isView(value: unknown): value is View {
  return 'session' in (value as object);
}
