// Quorums by their definition, with Java's own integer arithmetic, and ensembles to try them on.
import fc from 'fast-check';

export function powerSet(items) {
  if (items.length === 0) return [[]];
  const rest = powerSet(items.slice(1));
  return [...rest, ...rest.map((set) => [items[0], ...set])];
}

export function naiveIsQuorum({ voters, groups }, ids) {
  if (!groups) return 2 * new Set(ids).size > voters.length;
  let [counted, won] = [0n, 0n];
  for (const { members } of groups) {
    let [total, cast, heard] = [0n, 0n, false];
    for (const { id, weight } of members) {
      total += BigInt(weight);
      if (ids.includes(id)) [cast, heard] = [cast + BigInt(weight), true];
    }
    if (total !== 0n) counted++;
    if (heard && cast > total / 2n) won++;
  }
  return won > counted / 2n;
}

/** The sets that pass and have no smaller one inside that does, by size and then by id. */
export function naiveMinimal(ids, passes) {
  const key = (set) => [set.length, ...set].map((number) => String(number).padStart(4, '0')).join();
  return powerSet(ids)
    .filter(
      (set) => passes(set) && !powerSet(set).some((inner) => inner.length < set.length && passes(inner)),
    )
    .sort((a, b) => (key(a) < key(b) ? -1 : 1));
}

const server = fc.record({
  id: fc.nat(120),
  votes: fc.constantFrom(true, true, true, true, false),
  group: fc.nat(3),
  weight: fc.constantFrom(1, 1, 1, 1, 1, 0, 0, 2, 3, -1, -2),
});

export const ensembles = fc
  .tuple(fc.uniqueArray(server, { selector: ({ id }) => id, minLength: 1, maxLength: 7 }), fc.nat(3))
  .map(([unsorted, kind]) => {
    const servers = unsorted.toSorted((a, b) => a.id - b.id);
    const groups = [0, 1, 2, 3]
      .map((id) => ({
        id,
        members: servers.filter(({ group }) => group === id).map(({ id, weight }) => ({ id, weight })),
      }))
      .filter(({ members }) => members.length > 0);
    return {
      voters: servers.filter(({ votes }) => votes).map(({ id }) => id),
      observers: servers.filter(({ votes }) => !votes).map(({ id }) => id),
      ...(kind > 0 && { groups }),
    };
  });
