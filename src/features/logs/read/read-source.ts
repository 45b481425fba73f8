// Turns the lines of one file into entries.
import { NOBODY } from '../../../../spec/server/vote.js';
import { remembered } from '../../../engine/store/memo.js';
import { InputError } from '../../../text/input-error.js';
import type { Entry, Message, Time } from './entry.js';
import { EntryList, gapAt } from './entry-list.js';
import { exceptionsIn, isFrame } from './exceptions.js';
import { lastTimeOf } from './last-time.js';
import { idIn, levelIn, messageIn, type Prefix, plainLine, prefixOf, timeIn } from './layout.js';
import { type Reading, readMessages } from './messages.js';
import { type LineReader, type Scanned, scanFile } from './scan.js';
import { type Segment, splitByServer } from './segments.js';
import { isServersOwn, SIGNS, type Sign } from './signs.js';
import type { Source } from './sources.js';

export interface SourceLog extends Scanned {
  readonly writer: 'server' | 'client' | 'keeper' | null;
  readonly segments: readonly Segment[];
  /** The first vote that is worded as before 3.4. */
  readonly oldVoteLine: number | null;
}

/** The messages whose exception matters. */
const THROWING: readonly Message['kind'][] = [
  'fatal',
  'error',
  'bad-snapshot',
  'cannot-listen',
  'unreachable',
  'leader-unreachable',
  'handshake-failed',
  'disconnected',
  'lost-leader',
  'lost-learner',
  'role-failed',
];

/** How far apart two lines of one stack trace may be, when other servers' lines come between. */
const TRACE_WITHIN_LINES = 40;

export async function readSource(source: Source): Promise<SourceLog> {
  const reader = new SourceReader(source);
  return reader.result(await scanFile(source.path, source.name, reader));
}

/** The lines of one prefix. */
interface Writer {
  readonly prefix: Prefix;
  readonly list: EntryList;
  isServer: boolean;
  /** The last line on which its open stack trace may go on. */
  traceUntil: number;
  end: Time | null;
}

class SourceReader implements LineReader {
  private readonly writers = new Map<string, Writer>();
  private readonly tracing = new Set<Writer>();
  private readonly signs = new Set<Sign>();
  private prefix: Prefix = { name: '', pid: '' };
  private hasLevels = false;
  private oldVoteLine: number | null = null;

  constructor(private readonly source: Source) {}

  onLine(raw: string, line: number): boolean {
    if (line === 1 && /\r[^\r]/.test(raw))
      throw new InputError(`${this.source.name}: its lines end in CR alone, not in LF or CRLF`);
    for (const writer of this.tracing) if (writer.traceUntil < line) this.tracing.delete(writer);
    const text = plainLine(raw);
    if (text) this.readLine(text, line);
    return this.tracing.size > 0;
  }

  onBareFrame(line: number): void {
    for (const writer of this.tracing)
      if (writer.prefix.name === this.prefix.name) writer.traceUntil = line + TRACE_WITHIN_LINES;
  }

  private readLine(text: string, line: number): void {
    const level = levelIn(text);
    const readings = readMessages(text);
    const isError = level?.name === 'ERROR' || level?.name === 'FATAL';
    if (isError && readings.every(([{ kind }]) => kind !== 'fatal') && !text.includes('JVM with code 0'))
      readings.push([{ kind: 'error', text: messageIn(text) }, readings[0]?.[1] ?? level.end]);
    if (readings.length === 0 && this.tracing.size === 0) return;
    this.hasLevels ||= !!level;
    if (level?.name === 'INFO' && !text.includes('==>')) this.signs.add('info');

    const time = readings.length > 0 || !level ? timeIn(text, readings[0]?.[1]) : null;
    const own = prefixOf(text);
    // journald puts no prefix on the later lines of one message.
    if (own.name || time || level) this.prefix = own;
    const key = `${this.prefix.name} ${this.prefix.pid}`;
    const throws = readings.some(([{ kind }]) => THROWING.includes(kind));
    const known = this.writers.get(key);
    const mayContinue = !level && !throws && !!known && this.tracing.has(known);
    const exceptions = mayContinue || throws ? exceptionsIn(text) : [];
    const continues = mayContinue && (exceptions.length > 0 || isFrame(text));
    if (known && !continues && (level || readings.length > 0)) {
      known.list.endMessage();
      this.tracing.delete(known);
    }

    const head = continues ? known.list.open : undefined;
    for (const [reading] of readings) this.add(key, this.entryOf(reading, text, line, time, head), text);
    const writer = this.writers.get(key);
    if (!writer || !(continues || throws)) return;
    for (const exception of exceptions) writer.list.addException(exception);
    writer.traceUntil = line + TRACE_WITHIN_LINES;
    this.tracing.add(writer);
  }

  /** A line of a stack trace has the server and the time of its message, `head`. */
  private entryOf(reading: Reading, text: string, line: number, own: Time | null, head?: Entry): Entry {
    const [id, time] = [reading.id ?? idIn(text) ?? head?.id ?? null, head?.time ?? own];
    const file = this.source.name;
    const place = { file, line, id, time, cause: null, exception: null, count: 1, lastTime: time };
    // A spread of so many shapes takes several times as long, which counts in the log of an outage.
    const entry = Object.assign(place, reading, { id });
    requireSafeIds(entry);
    return entry;
  }

  private add(key: string, entry: Entry, text: string): void {
    if (entry.kind === 'gap') {
      // Whoever left lines out did not say whose.
      for (const { list } of this.writers.values()) list.add(gapAt({ ...entry, id: null }));
      return;
    }
    if (entry.kind === 'client') {
      this.signs.add('client');
      return;
    }
    const writer = remembered(this.writers, key, () => ({
      prefix: this.prefix,
      list: new EntryList(),
      isServer: false,
      traceUntil: 0,
      end: null,
    }));
    writer.isServer ||= isServersOwn(entry) || SIGNS.server.test(text);
    writer.list.add(entry);
    if (entry.kind !== 'unread-vote') return;
    writer.list.add(gapAt(entry));
    if (entry.isOld) this.oldVoteLine ??= entry.line;
  }

  onChunk(text: string): void {
    const wanted: Sign[] = this.signs.has('server') ? ['info'] : (Object.keys(SIGNS) as Sign[]);
    for (const sign of wanted) if (!this.signs.has(sign) && SIGNS[sign].test(text)) this.signs.add(sign);
    for (const writer of this.writers.values())
      if (writer.isServer || this.writers.size === 1)
        writer.end = lastTimeOf(writer.prefix, text) ?? writer.end;
  }

  result(scanned: Scanned): SourceLog {
    const { signs, oldVoteLine } = this;
    const writers = [...this.writers.values()];
    const isServersFile =
      !scanned.hasNul && (signs.has('server') || (signs.has('zooKeeper') && !signs.has('client')));
    const lacksInfo = this.hasLevels && !signs.has('info');
    const segments = writers.flatMap(({ prefix, list, isServer, end }) => {
      // The errors of the other containers in a stream are not ZooKeeper's.
      const isOwn = isServer || (isServersFile && writers.length === 1);
      const entries = list.entries().filter(({ kind }) => isOwn || kind === 'member');
      return splitByServer({ prefix: prefix.name, entries, end, lacksInfo }, this.source);
    });
    const hasServer = isServersFile || writers.some(({ isServer }) => isServer);
    const other = (['client', 'keeper'] as const).find((sign) => signs.has(sign)) ?? null;
    return { ...scanned, writer: hasServer ? 'server' : other, segments, oldVoteLine };
  }
}

function requireSafeIds(entry: Entry): void {
  const others = entry.kind === 'vote' ? [entry.vote.from, entry.vote.leader] : [];
  if ([entry.id ?? 0, ...others].some((id) => id !== NOBODY && !Number.isSafeInteger(id)))
    throw new InputError(`${entry.file}:${entry.line}: a server id must be below 2^53`);
}
