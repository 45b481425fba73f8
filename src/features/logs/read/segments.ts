// Whose lines are these? One file or prefix is usually one server, but `cat` and `sort` mix several.
import type { ServerId } from '../../../../spec/server/ensemble.js';
import { InputError } from '../../../text/input-error.js';
import { type Entry, later, ofKind, type Time } from './entry.js';
import type { Source } from './sources.js';

/** One server's entries in one file. */
export interface Segment {
  readonly id: ServerId | null;
  readonly file: string;
  readonly prefix: string;
  readonly entries: readonly Entry[];
  readonly end: Time | null;
  readonly lacksInfo: boolean;
}

/** These come before the first line of a process or an election that names its server. */
const OPENINGS: readonly Entry['kind'][] = ['boot', 'looking', 'member'];

/** These are worth telling even when nothing says whose they are. */
const ALARMS = [
  'cannot-listen',
  'listener-stopped',
  'standalone',
  'rollover',
  'epoch-refused',
  'epoch-behind',
  'leader-timeout',
  'own-id',
  'stranger',
  'fatal',
  'error',
  'disk-full',
  'client-ahead',
  'connection-limit',
] as const;

/** `whole` is all the lines of one file, or of one prefix in it. */
export function splitByServer(whole: Omit<Segment, 'id' | 'file'>, source: Source): Segment[] {
  const { entries } = whole;
  requireOldestFirst(entries, source.name);
  const ids = new Set(entries.flatMap(({ id }) => id ?? []));
  const other = entries.find(({ id }) => id !== null && id !== source.id);
  if (source.id !== null && other)
    throw new InputError(
      `${other.file}:${other.line}: this line is server ${other.id}'s, not server ${source.id}'s`,
    );

  const segment = (id: ServerId | null, own: readonly Entry[]): Segment => {
    const lastRead = own.reduce<Time | null>((end, { lastTime }) => later(end, lastTime), null);
    const end = ids.size <= 1 ? (whole.end ?? lastRead) : lastRead;
    return { ...whole, id, file: source.name, entries: own, end };
  };
  if (ids.size <= 1) return [segment(source.id ?? [...ids][0] ?? null, entries)];

  const runs = runsOf(entries);
  if (
    runs.length === ids.size &&
    runs.slice(1).every((run, at) => !followsInTime(runs[at].entries, run.entries))
  )
    return runs.map((run) => segment(run.id, run.entries));

  const unnamed = entries.filter(({ id }) => id === null);
  const [lost] = ofKind(unnamed, 'vote', 'decided');
  if (lost) {
    const problem = "several servers' lines are mixed, and this one does not say whose it is";
    throw new InputError(`${lost.file}:${lost.line}: ${problem}; give each server a file or a line prefix`);
  }
  const linesOf = (id: ServerId): Entry[] =>
    entries.filter((entry) => entry.id === id || entry.kind === 'gap');
  return [...[...ids].map((id) => segment(id, linesOf(id))), segment(null, ofKind(unnamed, ...ALARMS))];
}

/** Cuts where the id changes, or at the opening lines just before that. */
function runsOf(entries: readonly Entry[]): { id: ServerId; entries: Entry[] }[] {
  const runs: { id: ServerId; entries: Entry[] }[] = [];
  let unnamed: Entry[] = [];
  for (const entry of entries) {
    unnamed.push(entry);
    if (entry.id === null) continue;
    const last = runs.at(-1);
    if (entry.id !== last?.id) {
      const opening = unnamed.findIndex(({ kind, id }) => OPENINGS.includes(kind) || id !== null);
      if (last) last.entries = last.entries.concat(unnamed.splice(0, opening));
      runs.push({ id: entry.id, entries: [] });
    }
    for (const own of unnamed) runs[runs.length - 1].entries.push(own);
    unnamed = [];
  }
  for (const own of unnamed) runs[runs.length - 1].entries.push(own);
  return runs;
}

/** In files that were joined end to end, time goes back at each joint. In a sorted merge it never does. */
function followsInTime(earlier: readonly Entry[], later: readonly Entry[]): boolean {
  const [end, start] = [earlier.findLast(({ time }) => time)?.time, later.find(({ time }) => time)?.time];
  return !!end && !!start && start.ms >= end.ms;
}

function requireOldestFirst(entries: readonly Entry[], file: string): void {
  const times = entries.flatMap(({ lastTime }) => lastTime?.ms ?? []);
  const steps = times.slice(1).map((ms, at) => Math.sign(ms - times[at]));
  if (steps.filter((step) => step < 0).length > 3 + 4 * steps.filter((step) => step > 0).length)
    throw new InputError(`${file}: its newest line comes first; reverse it, as \`tac\` does`);
}
