import { freemem } from 'node:os';
import type { Stop } from '../../documents/verdict-schema.js';
import { isHeapFull } from './heap.js';

const MEGABYTE = 2 ** 20;
/** A table that doubles needs room for its new self at once, so the search stops short of the cap. */
const SHARE_OF_CAP = 0.8;
const SHARE_OF_FREE = 0.9;
const READING_LASTS_MS = 50;

/** Plain data, so that each thread can hold a search to the same limits. */
export interface Limits {
  /** In milliseconds since 1970. */
  readonly deadline: number;
  readonly memoryMb: number;
}

export function limitsOf({
  maxSeconds = Number.POSITIVE_INFINITY,
  maxMemory,
}: {
  readonly maxSeconds?: number;
  readonly maxMemory?: number;
}): Limits {
  const free = Math.min(freemem(), process.constrainedMemory() || Number.POSITIVE_INFINITY) / MEGABYTE;
  return { deadline: Date.now() + maxSeconds * 1000, memoryMb: maxMemory ?? free * SHARE_OF_FREE };
}

let reading = { at: Number.NEGATIVE_INFINITY, megabytes: 0 };

/** Of the whole process, with all its threads. Asking the system is slow, so a recent answer will do. */
export function usedMemoryMb(): number {
  const at = performance.now();
  if (at - reading.at > READING_LASTS_MS) reading = { at, megabytes: process.memoryUsage.rss() / MEGABYTE };
  return reading.megabytes;
}

export function passedLimit({ deadline, memoryMb }: Limits): Stop | null {
  if (Date.now() >= deadline) return 'max-seconds';
  return usedMemoryMb() > memoryMb * SHARE_OF_CAP || isHeapFull() ? 'max-memory' : null;
}
