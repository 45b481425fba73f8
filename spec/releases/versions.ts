/** The first and last patch number of each line whose source was read. */
const LINES: Readonly<Record<string, readonly [number, number]>> = {
  '3.3': [6, 6],
  '3.4': [0, 14],
  '3.5': [0, 10],
  '3.6': [0, 4],
  '3.7': [0, 2],
  '3.8': [0, 6],
  '3.9': [0, 5],
};

/** In the order of their numbers, which is not that of their dates: 3.4.14 came after 3.5.4. */
export const RELEASES: readonly string[] = [
  ...Object.entries(LINES).flatMap(([line, [first, last]]) =>
    Array.from({ length: last - first + 1 }, (_, at) => `${line}.${first + at}`),
  ),
  'master',
];

/** Takes a release as a tag or a download spells it, too. A line, such as `3.8`, is its newest release. */
export function resolveRelease(name: string): string | undefined {
  const bare = name
    .trim()
    .toLowerCase()
    .replace(/^(release-|branch-|v)|-(alpha|beta)$/g, '');
  return RELEASES.findLast((release) => release === bare || release.replace(/\.\d+$/, '') === bare);
}

/** From `first` to `last`, both included. */
export type Span = readonly [first: string, last: string];

export function isWithin(release: string, spans: readonly Span[]): boolean {
  const at = RELEASES.indexOf(release);
  return spans.some(([first, last]) => RELEASES.indexOf(first) <= at && at <= RELEASES.indexOf(last));
}

/** Joins neighbours: `3.4.13 to 3.4.14, 3.5.5`. */
export function describeReleases(releases: readonly string[]): string {
  const has = (at: number): boolean => releases.includes(RELEASES[at]);
  const firsts = RELEASES.filter((_, at) => has(at) && !has(at - 1));
  const lasts = RELEASES.filter((_, at) => has(at) && !has(at + 1));
  return firsts.map((first, at) => (first === lasts[at] ? first : `${first} to ${lasts[at]}`)).join(', ');
}
