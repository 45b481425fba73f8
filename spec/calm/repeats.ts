import { canonicalKey } from '../server/canonical-key.js';
import { isRunning, type Server } from '../server/server.js';
import { counterOf, epochOf } from '../server/zxid.js';

/** The running servers, with their rounds and epochs taken out and listed in rising order. */
export interface Shape {
  readonly skeleton: string;
  readonly scales: readonly (readonly number[])[];
}

const EPOCH_FIELDS = ['peerEpoch', 'currentEpoch', 'acceptedEpoch', 'epoch'];

/**
 * `pinsRound0` is for rules that reset a round to a constant, which a shift would not move with the rest.
 * `links` hold messages, which are shifted with the servers.
 */
export function shapeOf(
  servers: readonly Server[],
  pinsRound0 = false,
  links: readonly object[] = [],
): Shape {
  const running = [...servers.filter(({ view }) => isRunning(view)), ...links];
  const found = [new Set<number>(pinsRound0 ? [0] : []), new Set<number>()];
  rescale(running, '', (scale, value) => found[scale].add(value).size);
  const scales = found.map((values) => [...values].sort((a, b) => a - b));
  return {
    skeleton: canonicalKey(rescale(running, '', (scale, value) => scales[scale].indexOf(value))),
    scales,
  };
}

/**
 * Whether the later state is the earlier one up to a shift of rounds and epochs. Rules only compare those
 * and add 1 to them, so a gap that has already opened may also widen: what is left behind stays behind.
 */
export function repeats(earlier: Shape, later: Shape): boolean {
  return (
    earlier.skeleton === later.skeleton &&
    earlier.scales.every((before, scale) =>
      before.slice(1).every((value, at) => {
        const gap = value - before[at];
        const laterGap = later.scales[scale][at + 1] - later.scales[scale][at];
        return laterGap === gap || (gap > 1 && laterGap > gap);
      }),
    )
  );
}

/** Equal for shapes that differ only in how wide their gaps of `widest` or more are. */
export function keyOfShape({ skeleton, scales }: Shape, widest: number): string {
  const gaps = scales.map((values) =>
    values.map((value, at) => Math.min(widest, value - (values[at - 1] ?? 0))),
  );
  return `${gaps.join(';')}${skeleton}`;
}

/** Maps each round (scale 0) and each epoch (scale 1). A negative one is a marker, not a position. */
function rescale(value: unknown, field: string, map: (scale: number, value: number) => number): unknown {
  if (typeof value === 'bigint') return value < 0n ? value : [map(1, epochOf(value)), counterOf(value)];
  if (typeof value === 'number') {
    const scale = field === 'round' ? 0 : EPOCH_FIELDS.includes(field) ? 1 : -1;
    return scale < 0 || value < 0 ? value : map(scale, value);
  }
  if (value === null || typeof value !== 'object') return value;
  if (Array.isArray(value) || value instanceof Map) return [...value].map((item) => rescale(item, '', map));
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, rescale(item, name, map)]));
}
