// Joins the files of one server: rotated ones, those of each process, and copies of the same lines.
import { remembered } from '../../../engine/store/memo.js';
import { type Entry, later, type ServerLog, type Time } from './entry.js';
import { gapAt } from './entry-list.js';
import type { Segment } from './segments.js';
import { rotationOf } from './sources.js';

/** Two files of one process may overlap a little, as its threads log out of turn. */
const SLACK_MS = 1000;

const MILESTONES: readonly Entry['kind'][] = ['boot', 'new-election', 'decided'];

export function joinSegments(segments: readonly Segment[]): ServerLog[] {
  const idsOfFamily = new Map<string, Set<number>>();
  for (const segment of segments)
    if (segment.id !== null) remembered(idsOfFamily, familyOf(segment), () => new Set()).add(segment.id);
  const groups = new Map<number | string, Segment[]>();
  for (const segment of segments.filter(({ entries }) => entries.length > 0)) {
    const relatives = [...(idsOfFamily.get(familyOf(segment)) ?? [])];
    const key = segment.id ?? (relatives.length === 1 ? relatives[0] : familyOf(segment));
    remembered(groups, key, () => []).push(segment);
  }
  return [...groups]
    .flatMap(([key, group]) => chainsOf(typeof key === 'number' ? key : null, inOrder(group)))
    .sort((a, b) => (a.id ?? Number.MAX_VALUE) - (b.id ?? Number.MAX_VALUE));
}

function familyOf({ file, prefix }: Segment): string {
  return `${rotationOf(file).original} ${prefix}`;
}

function startOf(entries: readonly Entry[]): number | undefined {
  return entries.find(({ time }) => time)?.time?.ms;
}

/** By time, or else by the number that rotation gave them, or else as they were named. */
function inOrder(segments: readonly Segment[]): Segment[] {
  const byAge = segments.toSorted((a, b) => rotationOf(b.file).age - rotationOf(a.file).age);
  const isTimed = byAge.every(({ entries }) => startOf(entries) !== undefined);
  return isTimed ? byAge.sort((a, b) => Number(startOf(a.entries)) - Number(startOf(b.entries))) : byAge;
}

interface Chain {
  readonly files: Set<string>;
  readonly entries: Entry[];
  readonly fingerprints: Set<string>;
  end: Time | null;
  lacksInfo: boolean;
}

/** More than one chain means that the id was in two places at once. */
function chainsOf(id: number | null, segments: readonly Segment[]): ServerLog[] {
  const chains: Chain[] = [];
  for (const { file, entries, end, lacksInfo } of segments) {
    const prints = segments.length > 1 ? entries.map(fingerprintOf) : [];
    // Only an election at the same time, and not the same one, shows a second server.
    const milestone = prints[entries.findIndex(({ kind }) => MILESTONES.includes(kind))];
    const copied = chains.find(
      ({ fingerprints, files }) => !milestone || fingerprints.has(milestone) || isRotationOf(file, files),
    );
    const start = startOf(entries) ?? Infinity;
    const joined = copied ?? chains.find((earlier) => (earlier.end?.ms ?? start) <= start + SLACK_MS);
    const chain: Chain = joined ?? {
      files: new Set(),
      entries: [],
      fingerprints: new Set(),
      end: null,
      lacksInfo,
    };
    if (!joined) chains.push(chain);
    const seen = prints.findLastIndex((print) => chain.fingerprints.has(print));
    const fresh = entries
      .slice(seen + 1)
      .filter(({ time }) => seen < 0 || !time || time.ms >= (chain.end?.ms ?? 0));
    // Nothing shows that no file is missing between these two.
    if (chain.entries.length > 0 && fresh.length > 0) chain.entries.push(gapAt(fresh[0]));
    for (const entry of fresh) chain.entries.push(entry);
    for (const print of prints) if (print) chain.fingerprints.add(print);
    chain.files.add(file);
    chain.end = later(chain.end, end);
    chain.lacksInfo &&= lacksInfo;
  }
  return chains.map(({ files, entries, end, lacksInfo }) => ({
    id,
    files: [...files],
    entries,
    end,
    lacksInfo,
  }));
}

/** Their times can overlap when summer time ends. */
function isRotationOf(file: string, files: ReadonlySet<string>): boolean {
  return (
    !files.has(file) && [...files].some((other) => rotationOf(other).original === rotationOf(file).original)
  );
}

/** Equal for one line in two files, such as the console's and the log's. */
function fingerprintOf(entry: Entry): string {
  const { kind, time } = entry;
  if (!time) return '';
  return `${kind} ${time.ms} ${kind === 'vote' ? Object.values(entry.vote) : 'peer' in entry ? entry.peer : ''}`;
}
