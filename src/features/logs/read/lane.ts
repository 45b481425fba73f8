import type { Cause, Entry, Message } from './entry.js';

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

/** How far below its line an exception may be, when other servers' lines come between. */
const CAUSE_WITHIN_LINES = 20;

/** The entries of one file, or of one prefix in a file. It grows with the phases, not with the lines. */
export class Lane {
  private readonly finished: Entry[] = [];
  /** In the order of their last occurrence. A vote is its own key. */
  private phase = new Map<string | Entry, Entry>();
  private votes = 0;
  /** Its exception may be still to come, and is a part of what makes it a repeat. */
  private pending: Entry | null = null;

  add(entry: Entry): void {
    this.settle();
    this.pending = entry;
  }

  addCause(cause: Cause, line: number): void {
    if (this.pending && line - this.pending.line <= CAUSE_WITHIN_LINES) this.pending.cause ??= cause;
  }

  entries(): Entry[] {
    this.settle();
    return [...this.finished, ...this.phase.values()];
  }

  private settle(): void {
    const entry = this.pending;
    this.pending = null;
    if (!entry) return;
    if (PHASES.includes(entry.kind)) {
      for (const done of this.phase.values()) this.finished.push(done);
      this.phase = new Map();
      this.votes = 0;
    }
    if (entry.kind === 'vote') {
      this.phase.set(entry, entry);
      if (++this.votes > MAX_VOTES) this.thin();
      return;
    }
    const key = repeatKey(entry);
    const first = this.phase.get(key);
    this.phase.delete(key);
    this.phase.set(
      key,
      first ? Object.assign(first, { count: first.count + 1, lastTime: entry.time }) : entry,
    );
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
  return { kind: 'gap', file, line, id, time, cause: null, count: 1, lastTime: time };
}

function repeatKey({ file, line, time, count, lastTime, ...said }: Entry): string {
  return Object.values(said).join(' ');
}
