/** The width to which text for a terminal is wrapped. */
export const WIDTH = 100;

export function idSet(ids: readonly number[]): string {
  return `{${ids.join(', ')}}`;
}

/** `a`, `a and b`, `a, b and c`. */
export function listOf(items: readonly (string | number)[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count} ${count === 1 ? one : many}`;
}

/** `server 1`, `servers 1 and 2`. */
export function named(one: string, items: readonly (string | number)[]): string {
  return `${one}${items.length === 1 ? '' : 's'} ${listOf(items)}`;
}

/** The items that share each key, in the order in which they come. Node 20 has no `Map.groupBy`. */
export function grouped<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** A space, but not one inside `{1, 2}` or `round 1`. */
const BREAK = /(?<!\{[\d, ]{1,24}) (?!(?<=[a-z] )\d)/;

/** A word that is longer than the width, such as a path, stays whole. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(BREAK).filter(Boolean)) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + 1 + word.length <= width) lines[last] += ` ${word}`;
    else lines.push(word);
  }
  return lines;
}
