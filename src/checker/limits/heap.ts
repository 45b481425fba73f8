// How much a thread's heap can keep. V8 reports one limit for its old and young generations together, but
// aborts when the old one is full, and the default size of the young one differs between releases of Node.
import { totalmem } from 'node:os';
import { getHeapStatistics } from 'node:v8';
import { resourceLimits } from 'node:worker_threads';

const MEGABYTE = 2 ** 20;
const SHARE_OF_HEAP = 0.8;
/** Upper bounds for a young generation that V8 sized itself, along with the old one. */
const DEFAULT_YOUNG = { mb: 192, share: 1 / 8 };

/** The value of one of Node's flags. The last one counts, and 0 asks for the default. */
function nodeFlag(name: string): number | undefined {
  const flags = [process.env.NODE_OPTIONS, ...process.execArgv].join(' ').replaceAll('_', '-');
  return Number([...flags.matchAll(new RegExp(`--${name}[= ]"?([\\d.]+)`, 'g'))].at(-1)?.[1]) || undefined;
}

function oldGenerationMb(): number {
  const percentage = nodeFlag('max-old-space-size-percentage');
  const memoryMb = Math.min(totalmem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / MEGABYTE;
  const asked = percentage ? (memoryMb * percentage) / 100 : nodeFlag('max-old-space-size');
  if (asked) return asked;

  const heapMb = getHeapStatistics().heap_size_limit / MEGABYTE;
  const semiSpaceMb = nodeFlag('max-semi-space-size');
  // The young generation is three semi-spaces, each rounded up to a power of two.
  if (semiSpaceMb) return heapMb - 3 * 2 ** Math.ceil(Math.log2(semiSpaceMb));
  const defaultYoungMb = Math.min(DEFAULT_YOUNG.mb, heapMb * DEFAULT_YOUNG.share);
  return heapMb - (resourceLimits.maxYoungGenerationSizeMb ?? defaultYoungMb);
}

const ROOM_BYTES = oldGenerationMb() * SHARE_OF_HEAP * MEGABYTE;

/** Young objects count too, since one collection may move them all into the old generation. */
export function isHeapFull(): boolean {
  return getHeapStatistics().used_heap_size > ROOM_BYTES;
}
