// Finds the few lines that matter in a file of any size, without splitting the rest into lines.
import { createReadStream } from 'node:fs';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { fileError } from '../../../text/files.js';
import { InputError } from '../../../text/input-error.js';
import { MARKERS } from './messages.js';

/** No message is near this long, even with a stack trace escaped into it. The rest of a line is not read. */
export const MAX_LINE_BYTES = 16_384;
const CHUNK_BYTES = 65_536;
const NEWLINE = 0x0a;
/** Gzip and UTF-16 have short runs of NUL. A long one is a hole that a crash or `copytruncate` left in sound text. */
const BINARY = /[^\0]\0{1,8}[^\0]/;

export interface Scanned {
  readonly bytes: number;
  readonly hasNul: boolean;
  /** Where binary data begins, if there is any. */
  readonly binaryLine: number | null;
}

export interface LineReader {
  /** Takes each line that has a marker. If it answers true, it is given the next line too. */
  onLine(text: string, line: number): boolean;
  /** Stands in for `onLine` at a line of a stack trace that has no marker and no prefix, as most of them do. */
  onBareFrame(line: number): void;
  /** Takes all the whole lines of a chunk, as Latin-1, after `onLine` has had its share of them. */
  onChunk(text: string): void;
}

/** `path` is `-` for stdin. */
export async function scanFile(path: string, name: string, reader: LineReader): Promise<Scanned> {
  try {
    return await scan(await unzipped(path === '-' ? process.stdin : createReadStream(path)), reader);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code?.startsWith('Z_')) throw new InputError(`${name}: cannot unzip it: ${message}`);
    throw fileError(name, 'read', error);
  }
}

export async function scan(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  reader: LineReader,
): Promise<Scanned> {
  const seen = {
    bytes: 0,
    hasNul: false,
    binaryLine: null as number | null,
  };
  let line = 1;
  let wantsNext = false;
  const scanLines = (bytes: Buffer): void => {
    // Latin-1 keeps the offsets of the bytes. A line is decoded on its own, so that it does not pin its chunk.
    const text = bytes.toString('latin1');
    const marks = MARKERS.flatMap((marker) => Array.from(text.matchAll(marker), ({ index }) => index));
    marks.sort((a, b) => b - a);
    for (let start = 0; start < text.length; line += 1) {
      const newline = text.indexOf('\n', start);
      const end = newline < 0 ? text.length : newline;
      const unread = marks.length;
      while (marks.length > 0 && marks[marks.length - 1] < end) marks.pop();
      const isMarked = marks.length < unread;
      if (!isMarked && wantsNext && text.startsWith('\tat ', start)) reader.onBareFrame(line);
      else if (isMarked || wantsNext)
        wantsNext = reader.onLine(bytes.toString('utf8', start, Math.min(end, start + MAX_LINE_BYTES)), line);
      start = end + 1;
    }
    reader.onChunk(text);
  };

  let unfinished: Buffer = Buffer.alloc(0);
  for await (const chunk of chunks) {
    seen.bytes += chunk.length;
    const bytes = Buffer.concat([unfinished, chunk]);
    if (seen.binaryLine === null && bytes.includes(0)) {
      const text = bytes.toString('latin1');
      const at = text.search(BINARY);
      seen.hasNul = true;
      if (at >= 0) seen.binaryLine = line + text.slice(0, at + 1).split('\n').length - 1;
    }
    const whole = bytes.lastIndexOf(NEWLINE) + 1;
    scanLines(bytes.subarray(0, whole));
    unfinished = bytes.subarray(whole, whole + MAX_LINE_BYTES);
  }
  scanLines(unfinished);
  return seen;
}

/** Goes by the first bytes, because stdin has no name. */
async function unzipped(stream: AsyncIterable<Buffer>): Promise<AsyncIterable<Buffer>> {
  const rest = stream[Symbol.asyncIterator]();
  const first = await rest.next();
  async function* chunks(): AsyncGenerator<Buffer> {
    if (first.done) return;
    yield first.value;
    yield* { [Symbol.asyncIterator]: () => rest };
  }
  if (first.value?.[0] !== 0x1f || first.value[1] !== 0x8b) return chunks();
  // An error in either stream reaches whoever reads the last one.
  return pipeline(Readable.from(chunks()), createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
}
