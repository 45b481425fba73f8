// What stands around a message. No layout is assumed: each part is looked for wherever it may be.
import { stripVTControlCharacters } from 'node:util';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { Time } from './entry.js';

/** What a collector puts before each line to say where it came from. */
export interface Prefix {
  /** The pod, container or host. Empty for a line with no prefix. */
  readonly name: string;
  /** Tells apart two servers on one host. */
  readonly pid: string;
}

const NOT_A_LEVEL = String.raw`(?!(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)\b)`;
const SYSLOG_TIME = String.raw`[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d(?:\.\d+)?`;

const PREFIXES = [
  // The JSON of Fluent Bit, Vector, Loki, OpenTelemetry and Filebeat
  /^\{.*?"(?:(?:[\w.]+[._])?pod(?:[._]name|Name)?"|pod" ?: ?\{[^{}]*?"name") ?: ?"([^"]+)"/,
  // kubectl logs --prefix
  /^\[(pod\/[^\]]+)\] /,
  // Docker Compose
  new RegExp(String.raw`^${NOT_A_LEVEL}([A-Za-z][\w.-]*) +\| `),
  // journald and syslog
  new RegExp(
    String.raw`^(?:${SYSLOG_TIME}|\d{4}-[\d-]+T[\d:.+Z-]+) ${NOT_A_LEVEL}([\w.-]+) [\w./@-]+(?:\[(\d+)\])?: `,
  ),
  // grep over several files
  /^((?=[^\s:]*\.(?:log|out|txt))[\w./-]+):/,
  // stern, pdsh and the like: a name or two, and then the line's own date
  /^([a-z][a-z\d._-]*)(?<!^at)(?: [a-z][a-z\d._-]*)?:? \s*(?=\[?\d{4}-\d\d-|java\.|at org\.)/,
];

export function prefixOf(line: string): Prefix {
  for (const pattern of PREFIXES) {
    const match = pattern.exec(line);
    if (match) return { name: match[1], pid: match[2] ?? '' };
  }
  return { name: '', pid: '' };
}

/** From `[myid:1]`, or from a thread such as `QuorumPeer[myid=1]`. */
export function idIn(line: string): ServerId | null {
  const id = /\[myid[:=](\d{1,19})\]/.exec(line)?.[1];
  return id === undefined ? null : Number(id);
}

const LEVEL = /(?<=^|[\s["|]|level=)(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)(?=$|[\s\]":|])/;

/** A line with a level begins a message. The lines of a stack trace have none. */
export function levelIn(line: string): { readonly name: string; readonly end: number } | null {
  const match = LEVEL.exec(line);
  return match && { name: match[0], end: match.index + match[0].length };
}

/** The line itself, or if it is JSON, each line of each of its strings. */
export function piecesOf(line: string): string[] {
  if (!line.includes('{"') && !line.includes('{ "')) return [line];
  return line.split(/\\[nr]|(?<!\\)"/).map((piece) => piece.replace(/\\(["/\\])/g, '$1'));
}

const JSON_MESSAGE = /"(?:message|msg|log|textPayload|MESSAGE)" ?: ?"((?:[^"\\]|\\[^nr])*)/;
/** Docker and other programs in Go escape `<`, `>`, `&` and the tab so, and Gson `=` and the apostrophe too. */
const NEEDLESS_ESCAPE = /\\u00(09|2[67]|3[cde])/gi;
const JSON_LEVEL = /"[\w.]+" ?: ?"(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)"/g;
/** A line that has a layout of its own, or is a part of a stack trace. */
const WHOLE_LINE =
  /^\W?\d{4}-\d\d-\d\d|^(?:\s|\\t)+(?:at |\.\.\. )|^Caused by: |^(?:javax?|org)\.[\w.$]+(?:: |$)/;

/** Without colours and indentation, and without what a collector's JSON adds that would hide ZooKeeper's words. */
export function plainLine(raw: string): string {
  // A log that was pasted from a web page has no-break spaces where it had runs of spaces.
  const line = stripVTControlCharacters(raw).replaceAll('\u00a0', ' ').trimStart();
  if (!line.startsWith('{')) return line;
  const decoded = line.replace(NEEDLESS_ESCAPE, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16)));
  // A collector that wraps whole lines guesses their level, often from the stream that they came on.
  return WHOLE_LINE.test(JSON_MESSAGE.exec(decoded)?.[1] ?? '') ? decoded.replace(JSON_LEVEL, '') : decoded;
}

/** What a layout puts between the level and the message: a thread, a logger, and a dash or a colon. */
const BEFORE_MESSAGE = /^[\s\]|:]*(?:\[.*?\] +(?:\S+ +)?- |(?:org\.apache|o\.a)\.\S+(?::| +-) |- )?/;
const AFTER_MESSAGE = / \((?:org\.apache|o\.a)\.[\w.$]+\)(?: \[.*\])?\s*$/;
const MAX_QUOTE = 300;

/** The message of a line whose wording is not known, without its layout. */
export function messageIn(line: string): string {
  const inner = JSON_MESSAGE.exec(line)?.[1].replace(/\\(["/\\])/g, '$1') ?? line;
  const level = levelIn(inner);
  return quotable(level ? inner.slice(level.end).replace(BEFORE_MESSAGE, '') : inner);
}

/** Without the logger's name that Kafka's layout puts after a message, and short enough to print. */
export function quotable(message: string): string {
  const text = message.replace(AFTER_MESSAGE, '').trim();
  return text.length > MAX_QUOTE ? `${text.slice(0, MAX_QUOTE)}…` : text;
}

const MONTHS = ['Jan', 'Feb', 'Mar', 'Apr', 'May', 'Jun', 'Jul', 'Aug', 'Sep', 'Oct', 'Nov', 'Dec'];
const STAMP = new RegExp(
  String.raw`(?<![\w:.])(?:(\d{4}|\d\d)[-/](\d\d)[-/](\d\d)[ T]|(${MONTHS.join('|')}) +(\d\d?) )?` +
    String.raw`(\d\d):(\d\d):(\d\d)(?:[,.](\d{1,9}))?(?:Z|([+-]\d\d):?(\d\d))?(?![\w:])`,
  'g',
);

/** What `matchAll` gives, without the copy of the pattern that it makes, which costs more than the search of a line. */
export function matchesIn(line: string, pattern: RegExp): RegExpExecArray[] {
  const matches = [];
  for (let match = pattern.exec(line); match; match = pattern.exec(line)) matches.push(match);
  return matches;
}

/** The stamp nearest before the message, which is the server's own if a collector has added another. */
export function timeIn(line: string, messageAt = line.length): Time | null {
  const stamps = matchesIn(line, STAMP);
  const match = stamps.findLast(({ index }) => index < messageAt) ?? stamps[0];
  if (!match) return null;
  // A stamp with no year is put in a leap year, so that 29 February has a place.
  const [stamp, year = '2000', month = '1', day, monthName, syslogDay, ...clock] = match;
  const [hours, minutes, seconds, fraction = '', zoneHours = '0', zoneMinutes = '0'] = clock;
  const zone = Number(zoneHours) * 60 + Number(zoneMinutes) * (zoneHours.startsWith('-') ? -1 : 1);
  const ms = Date.UTC(
    Number(year.padStart(4, '20')),
    monthName ? MONTHS.indexOf(monthName) : Number(month) - 1,
    Number(day ?? syslogDay ?? 1),
    Number(hours),
    Number(minutes) - zone,
    Number(seconds),
    Number(fraction.padEnd(3, '0').slice(0, 3)),
  );
  return { stamp, ms };
}
