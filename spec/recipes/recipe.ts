// What a recipe is. The built-in ones and users' files have the same form.
import type { Checkpoint, Steps, ZooKeeper } from './client-api.js';
import type { Znode } from './service/tree.js';

export type { Checkpoint, Steps, ZooKeeper } from './client-api.js';
export type { ErrorCode, Operation, WatchedEvent } from './service/requests.js';
export type { Stat, Znode } from './service/tree.js';

// biome-ignore lint/suspicious/noExplicitAny: only the recipe knows what it reports and keeps
type RecipesOwn = any;

/** A part of a client's code. It is given the values of the checkpoint that led to it. */
// biome-ignore lint/suspicious/noConfusingVoidType: a generator with no `return` gives void
export type Stage = (zk: ZooKeeper, values: RecipesOwn) => Steps<Checkpoint | undefined | void>;

export interface Recipe {
  /** One line for the report. */
  readonly about?: string;
  /** The persistent znodes that exist at the start, each with its data. A parent comes before its children. */
  readonly znodes?: Readonly<Record<string, string>>;
  /** The client's watcher drops `disconnected` and `connected`, so `nextEvent` never gives them. It saves states. */
  readonly ignoresConnectionEvents?: boolean;
  /** The code of every client. It begins at `start`. A SessionExpired that a stage does not catch leads to `expired`. */
  readonly client: { readonly start: Stage; readonly [stage: string]: Stage };
  readonly properties: readonly RecipeProperty[];
}

export interface RecipeProperty {
  /** Lower-case words joined by hyphens. */
  readonly name: string;
  /**
   * `always` is violated where `test` is false, and `sometimes` is possible where it is true. `eventually` is
   * violated by a run that ends where it is false, or that goes on for ever and finds it false again and again.
   */
  readonly kind: 'always' | 'sometimes' | 'eventually';
  readonly claim?: string;
  test(state: RecipeState): boolean;
}

/** What a property sees. */
export interface RecipeState {
  /** The tree at the leader, by path. */
  readonly znodes: Readonly<Record<string, Znode>>;
  readonly clients: readonly ClientState[];
}

export interface ClientState {
  readonly id: number;
  readonly session: string;
  /** The leader has not expired that session. The client may believe otherwise. */
  readonly live: boolean;
  /** Its last report, or null. */
  readonly report: RecipesOwn;
  /** Its code has returned. Its session stays open. */
  readonly finished: boolean;
  /** The error that its code did not catch, or null. */
  readonly error: string | null;
  /** Those that no write has fired yet. `exist` is that of `exists` on a node that is absent. */
  readonly watches: readonly { readonly kind: 'data' | 'exist' | 'child'; readonly path: string }[];
}

/** The default export of a recipe's file. */
export function defineRecipe(recipe: Recipe): Recipe {
  return recipe;
}

/** Checked for every recipe. */
export const HANDLES_ERRORS: RecipeProperty = {
  name: 'handles-errors',
  kind: 'always',
  claim: 'No client ends with an error that it did not catch',
  test: ({ clients }) => clients.every(({ error }) => error === null),
};
