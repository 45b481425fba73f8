import { epochOf } from '../../../../spec/server/zxid.js';
import type { Entry, Message } from './entry.js';
import type { Thrown } from './exceptions.js';

/** These begin a phase of a server's life. Within a phase, repeats are counted and votes are limited. */
const PHASES: readonly Message['kind'][] = [
  'boot',
  'looking',
  'new-election',
  'decided',
  'established',
  'stop',
];

/** An election of eleven voters logs about a hundred votes. A server that waits for days logs thousands. */
export const MAX_VOTES = 1024;
const FIRST_VOTES = 64;
const LAST_VOTES = 256;

/** Of one phase. An error that names a path or a session differs each time. */
const MAX_ERRORS = 50;

/** A stall matters only this near to the start or the end of a phase, where a leader may have been lost. */
const STALL_WINDOW_MS = 30_000;

/** The entries of one file, or of one prefix in a file. It grows with the phases, not with the lines. */
export class EntryList {
  private readonly finished: Entry[] = [];
  /** In the order of their last occurrence. A vote is its own key. */
  private phase = new Map<string | Entry, Entry>();
  private phaseBeganMs = 0;
  private votes = 0;
  private errors = 0;
  /** The entries of the latest message and its stack trace. The exception is a part of what makes a repeat. */
  private pending: Entry[] = [];

  add(entry: Entry): void {
    this.pending.push(entry);
  }

  /** The first entry of the message whose stack trace may still go on. */
  get open(): Entry | undefined {
    return this.pending[0];
  }

  addException({ text, isNested, cause }: Thrown): void {
    for (const entry of this.pending) {
      if (entry.line !== this.pending[0].line || (entry.exception && !isNested)) continue;
      entry.exception = text;
      entry.cause = cause ?? entry.cause;
    }
  }

  endMessage(): void {
    for (const entry of this.pending) this.settle(entry);
    this.pending = [];
  }

  entries(): Entry[] {
    this.endMessage();
    return [...this.finished, ...this.phase.values()];
  }

  private settle(entry: Entry): void {
    if (PHASES.includes(entry.kind)) {
      for (const done of this.phase.values()) this.finished.push(done);
      this.phase = new Map();
      this.phaseBeganMs = entry.time?.ms ?? 0;
      this.votes = 0;
      this.errors = 0;
    }
    if (entry.kind === 'vote') {
      this.phase.set(entry, entry);
      if (++this.votes > MAX_VOTES) this.thin();
      return;
    }
    if ('ms' in entry) {
      this.keepStall(entry);
      return;
    }
    let key = repeatKey(entry);
    if (entry.kind === 'error' && !this.phase.has(key) && ++this.errors > MAX_ERRORS) {
      key = 'more errors';
      Object.assign(entry, { text: 'errors of further kinds', exception: null, cause: null });
    }
    const first = this.phase.get(key);
    this.phase.delete(key);
    this.phase.set(
      key,
      first ? Object.assign(first, { count: first.count + 1, lastTime: entry.time }) : entry,
    );
  }

  /** Keeps the longest stall at the start of the phase, and the longest of the latest ones. */
  private keepStall(entry: Entry<'slow-fsync' | 'jvm-pause'>): void {
    const now = entry.time?.ms ?? 0;
    const key = `${entry.kind} ${now - entry.ms - this.phaseBeganMs < STALL_WINDOW_MS}`;
    const kept = this.phase.get(key) as typeof entry | undefined;
    if (kept && kept.ms > entry.ms && now - (kept.time?.ms ?? 0) < STALL_WINDOW_MS) return;
    this.phase.delete(key);
    this.phase.set(key, entry);
  }

  /** Drops the votes in the middle but for each sender's last, and leaves a gap in their place. */
  private thin(): void {
    const votes = [...this.phase.values()].filter((entry) => entry.kind === 'vote');
    const middle = votes.slice(FIRST_VOTES, -LAST_VOTES);
    const kept = new Set(
      [...new Map(middle.map((entry) => [entry.vote.from, entry])).values()].slice(-FIRST_VOTES),
    );
    for (const entry of middle) if (!kept.has(entry)) this.phase.delete(entry);
    this.votes = FIRST_VOTES + kept.size + LAST_VOTES;
    this.phase.set('thinned', gapAt(middle[0]));
  }
}

export function gapAt({ file, line, id, time }: Entry): Entry {
  return { kind: 'gap', file, line, id, time, cause: null, exception: null, count: 1, lastTime: time };
}

function repeatKey(entry: Entry): string {
  if (entry.kind === 'client-ahead') return `${entry.kind} ${epochOf(entry.seen)} ${epochOf(entry.held)}`;
  if (entry.kind === 'error') return `${entry.id} ${errorKey(entry)}`;
  const { file, line, time, count, lastTime, exception, ...said } = entry;
  return `${Object.values(said).join(' ')} ${withoutNumbers(exception)}`;
}

/** Equal for two errors that differ only in ports, sessions and the like. */
export function errorKey({ text, exception }: Entry<'error'>): string {
  return withoutNumbers(`${text} ${exception}`);
}

export function withoutNumbers(text: string | null): string {
  return text?.replace(/\d[\da-fx]*/g, '#') ?? '';
}
