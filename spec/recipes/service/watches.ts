// One-shot watches. Read beside `ZKWatchManager.materialize` and `DataTree.setWatches`.
import type { Change, Read, WatchedEvent } from './requests.js';
import type { Tree } from './tree.js';

export interface Watch {
  /** `exist` is that of `exists` on a node that is absent. */
  readonly kind: 'data' | 'exist' | 'child';
  readonly path: string;
  /** A change that would have fired it came while its client had no connection. */
  readonly isMissed?: true;
}

/** A client's watches, in the order of their kinds and paths, and the events that its code has yet to take. */
export interface Watching {
  readonly watches: readonly Watch[];
  readonly events: readonly WatchedEvent[];
}

/** The watches after a read of this tree. */
export function watchesAfter(
  watches: readonly Watch[],
  { op, path, watch }: Read,
  tree: Tree,
): readonly Watch[] {
  if (!watch || (!tree[path] && op !== 'exists')) return watches;
  const kind = op === 'getChildren' ? 'child' : tree[path] ? 'data' : 'exist';
  const others = watches.filter((other) => other.kind !== kind || other.path !== path);
  return [...others, { kind, path } as const].sort((a, b) => (a.kind + a.path < b.kind + b.path ? -1 : 1));
}

export function fires({ type, path }: Change, watch: Watch): boolean {
  return path === watch.path && (type === 'deleted' || (type === 'children') === (watch.kind === 'child'));
}

/** A change gives one event, however many of the client's watches it fires. */
export function notify({ watches, events }: Watching, changes: readonly Change[]): Watching {
  for (const change of changes) {
    if (!watches.some((watch) => fires(change, watch))) continue;
    watches = watches.filter((watch) => !fires(change, watch));
    events = [...events, change];
  }
  return { watches, events };
}

export function miss(watches: readonly Watch[], changes: readonly Change[]): readonly Watch[] {
  return watches.map((watch) =>
    changes.some((change) => fires(change, watch)) ? { ...watch, isMissed: true } : watch,
  );
}

/** A client that reconnects sends its watches again. A node that came and went meanwhile fires none. */
export function setWatches({ watches, events }: Watching, tree: Tree): Watching {
  const changesOf = ({ kind, path, isMissed }: Watch): Change[] => {
    if (kind === 'exist') return tree[path] ? [{ type: 'created', path }] : [];
    if (!tree[path]) return [{ type: 'deleted', path }];
    return isMissed ? [{ type: kind === 'data' ? 'changed' : 'children', path }] : [];
  };
  const changes = ['data', 'exist', 'child'].flatMap((sent) =>
    watches.filter(({ kind }) => kind === sent).flatMap(changesOf),
  );
  return notify({ watches: watches.map(({ kind, path }) => ({ kind, path })), events }, changes);
}
