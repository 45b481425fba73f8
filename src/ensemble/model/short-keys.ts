import { NO_BALLOTS, type Server } from '../../../spec/server/server.js';
import { MISSING, PairTable } from '../../engine/store/pair-table.js';
import { ValueNumbers } from '../../engine/store/value-numbers.js';

/** Keys that are equal just when `canonicalKey`'s are, and much quicker to make. */
export function shortKeys(): (value: unknown) => number {
  const numbers = new ValueNumbers();
  const noBallots = numbers.numberOf(NO_BALLOTS);
  const servers = new PairTable();
  let serverCount = 0;
  // Most steps hand on the very view that they were given.
  const views = new Map<unknown, number>();

  const serverKey = ({ view, ballots }: Server): number => {
    const known = views.get(view);
    const seen = known ?? numbers.numberOf(view);
    const hidden = ballots === NO_BALLOTS ? noBallots : numbers.numberOf(ballots);
    const server = servers.get(seen, hidden);
    if (server !== MISSING) return -1 - server;
    if (known === undefined) views.set(view, seen);
    return -1 - servers.set(seen, hidden, serverCount++);
  };
  return (value) => (isServer(value) ? serverKey(value) : (views.get(value) ?? numbers.numberOf(value)));
}

/** With any further field, it is keyed as a whole. */
function isServer(value: unknown): value is Server {
  if (typeof value !== 'object' || value === null) return false;
  let fields = 0;
  for (const name in value) {
    if (name !== 'view' && name !== 'ballots') return false;
    fields++;
  }
  return fields === 2;
}
