// The znodes. Read beside `PrepRequestProcessor`, which judges a write, and `DataTree`, which applies it.
import type { Change, Create, ErrorCode, Json, Operation, Read, Reply, Write } from './requests.js';

/** What `exists` gives. `owner` is the session of an ephemeral node, and otherwise null. */
export type Stat = { readonly version: number; readonly owner: string | null };
export type Znode = Stat & { readonly data: string };

interface Stored extends Znode {
  /** How many children it has ever had, which is the suffix of its next sequential child. */
  readonly creates: number;
}

/** By path, in the order of the paths. */
export type Tree = Readonly<Record<string, Stored>>;

/** A committed write: what it changed, and the tree after it. */
export interface Entry {
  readonly tree: Tree;
  readonly changes: readonly Change[];
}

export const EMPTY_TREE: Tree = { '/': { data: '', version: 0, owner: null, creates: 0 } };
export const SUFFIX_DIGITS = 10;

export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/')) || '/';
}

/** Their names, sorted. */
export function childrenOf(tree: Readonly<Record<string, Znode>>, path: string): string[] {
  return Object.keys(tree)
    .filter((other) => other !== '/' && parentOf(other) === path)
    .map((child) => child.slice(child.lastIndexOf('/') + 1));
}

export function znodeOf({ data, version, owner }: Znode): Znode {
  return { data, version, owner };
}

export function read(tree: Tree, { op, path }: Read): Reply {
  if (!tree[path]) return op === 'exists' ? { value: null } : { error: 'NoNode' };
  if (op === 'exists') return { value: { version: tree[path].version, owner: tree[path].owner } };
  return { value: op === 'getChildren' ? childrenOf(tree, path) : znodeOf(tree[path]) };
}

/** There is no entry if nothing changes. A `multi` fails as a whole, with the error of its first failure. */
export function write(before: Tree, request: Write, session: string): { reply: Reply; entry?: Entry } {
  let tree = before;
  const changes: Change[] = [];
  const values: Json[] = [];
  for (const operation of request.op === 'multi' ? request.operations : [request]) {
    const applied = apply(tree, operation, session);
    if (typeof applied === 'string') return { reply: { error: applied } };
    tree = applied.tree;
    changes.push(...applied.changes);
    values.push(applied.value);
  }
  const reply = { value: request.op === 'multi' ? values : values[0] };
  return changes.length > 0 ? { reply, entry: { tree, changes } } : { reply };
}

/** `closeSession`: one write, which deletes the session's ephemeral nodes. */
export function closeSession(tree: Tree, session: string): Entry | undefined {
  const operations = Object.keys(tree)
    .filter((path) => tree[path].owner === session)
    .map((path) => ({ op: 'delete', path }) as const);
  return write(tree, { op: 'multi', operations }, session).entry;
}

type Applied = ErrorCode | (Entry & { readonly value: Json });

function apply(tree: Tree, operation: Operation, session: string): Applied {
  if (operation.op === 'create') return create(tree, operation, session);
  const { path, version = -1 } = operation;
  const { [path]: znode, ...others } = tree;
  if (!znode) return 'NoNode';
  if (version !== -1 && version !== znode.version) return 'BadVersion';
  switch (operation.op) {
    case 'check':
      return { tree, changes: [], value: null };
    case 'setData': {
      const changed = { ...znode, data: operation.data, version: znode.version + 1 };
      return {
        tree: { ...tree, [path]: changed },
        changes: [{ type: 'changed', path }],
        value: changed.version,
      };
    }
    case 'delete':
      if (childrenOf(tree, path).length > 0) return 'NotEmpty';
      return { tree: others, changes: withParent('deleted', path), value: null };
  }
}

function create(
  tree: Tree,
  { data = '', ephemeral, sequential, ...asked }: Create,
  session: string,
): Applied {
  const parentPath = parentOf(asked.path);
  const parent = tree[parentPath];
  if (!parent) return 'NoNode';
  const path = asked.path + (sequential ? String(parent.creates).padStart(SUFFIX_DIGITS, '0') : '');
  if (tree[path]) return 'NodeExists';
  if (parent.owner !== null) return 'NoChildrenForEphemerals';
  const znodes = Object.entries({
    ...tree,
    [parentPath]: { ...parent, creates: parent.creates + 1 },
    [path]: { data, version: 0, owner: ephemeral ? session : null, creates: 0 },
  });
  const sorted = Object.fromEntries(znodes.sort(([a], [b]) => (a < b ? -1 : 1)));
  return { tree: sorted, changes: withParent('created', path), value: path };
}

function withParent(type: 'created' | 'deleted', path: string): Change[] {
  return [
    { type, path },
    { type: 'children', path: parentOf(path) },
  ];
}
