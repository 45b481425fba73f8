import type { Time } from './entry.js';
import { levelIn, type Prefix, plainLine, prefixOf, timeIn } from './layout.js';
import { MAX_LINE_BYTES } from './scan.js';

/** How far from the end of a chunk a server's last line with a time is looked for. */
const LAST_LINES = 200;

/** The time of the last line in `text` that has this prefix, whatever that line says. */
export function lastTimeOf({ name, pid }: Prefix, text: string): Time | null {
  const needle = pid ? `[${pid}]` : name;
  let before = text.includes(needle) ? text.length : -1;
  for (let tries = 0; tries < LAST_LINES && before >= 0; tries += 1) {
    const at = text.lastIndexOf(needle, before);
    if (at < 0) break;
    const start = at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1;
    const [raw] = text.slice(start, start + MAX_LINE_BYTES).split('\n', 1);
    // The copy lets go of the chunk, and decodes a byte order mark.
    const line = plainLine(Buffer.from(raw, 'latin1').toString());
    const own = prefixOf(line);
    const time = own.name === name && own.pid === pid && timeIn(line, levelIn(line)?.end ?? 0);
    if (time) return time;
    before = start - 1;
  }
  return null;
}
