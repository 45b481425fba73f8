// What several of the built-in recipes share.
import type { ClientState, RecipeProperty, Stage, Steps, ZooKeeper } from '../recipe.js';
import { SUFFIX_DIGITS } from '../service/tree.js';

export function suffixOf(name: string): number {
  return Number(name.slice(-SUFFIX_DIGITS));
}

export function childrenIn(zk: ZooKeeper, folder: string, watch = false): Steps<string[]> {
  return zk.retry(zk.getChildren(folder, { watch, sorted: true }));
}

/** The children's paths, in the order in which they were created. */
export function* inOrder(zk: ZooKeeper, folder: string, watch = false): Steps<string[]> {
  const names = yield* childrenIn(zk, folder, watch);
  return names.sort((a, b) => suffixOf(a) - suffixOf(b)).map((name) => `${folder}/${name}`);
}

/** A NoNode may be the work of this client's own first try. */
export function* remove(zk: ZooKeeper, path: string): Steps {
  yield* zk.attempt(zk.retry(zk.delete(path)), 'NoNode');
}

/** Sets a watch on a node, and says whether the node is there. `exists` would leave a watch behind if not. */
export function* watchIfThere(zk: ZooKeeper, path: string): Steps<boolean> {
  const { error } = yield* zk.attempt(zk.retry(zk.getData(path, { watch: true })), 'NoNode');
  return !error;
}

/** Creates a node, and says whether this try did. If not, an earlier one may have. */
export function* createOnce(zk: ZooKeeper, path: string, ephemeral = false): Steps<boolean> {
  const { error } = yield* zk.attempt(zk.retry(zk.create(path, { ephemeral })), 'NodeExists');
  return !error;
}

/** Runs the code again in a new session whenever its session expires. */
export function* inAnySession<Result>(zk: ZooKeeper, code: () => Steps<Result>): Steps<Result> {
  for (;;) {
    const result = yield* zk.attempt(code(), 'SessionExpired');
    if (!result.error) return result.value;
    yield* zk.newSession();
  }
}

/** The stage `expired` of a client that has nothing to undo. */
export const startAgain: Stage = function* (zk) {
  yield* zk.newSession();
  return zk.checkpoint('start');
};

/** It reported this, with its session, and the leader has not expired that session. */
export function isLiveAs(role: string, { live, session, report }: ClientState): boolean {
  return live && report?.[role] === session;
}

export const EVERYONE_FINISHES: RecipeProperty = {
  name: 'everyone-finishes',
  kind: 'eventually',
  claim: 'In the end every client has finished',
  test: ({ clients }) => clients.every(({ finished }) => finished),
};
