// All that the checker knows of what it checks. `test/checker/toy-lock.ts` is a whole protocol on one page.
import type { Model } from '../engine/model.js';
import type { Pruner } from '../engine/pruning.js';
import type { Tables } from '../engine/tables.js';
import type { Story } from '../render/story.js';

/** The types of a protocol's values, in one bundle. The checker never looks inside any of them. */
export interface Types {
  readonly start: unknown;
  readonly node: unknown;
  readonly message: unknown;
  readonly history: unknown;
  /** The model's own account of a step. */
  readonly label: unknown;
  /** A step as plain data, from which the protocol can take it again. */
  readonly action: unknown;
  /** What a property sees of a state, and of a step. */
  readonly world: unknown;
  readonly change: unknown;
  /** A run as users store it. */
  readonly trace: unknown;
  /** The kinds of property that it has. */
  readonly kind: 'always' | 'sometimes' | 'eventually';
}

export interface Protocol<T extends Types> {
  readonly starts: Iterable<T['start']>;
  readonly properties: readonly Property<T>[];
  systemOf(start: T['start']): System<T>;
  /** Takes the witness's actions again, with no reduction, and records the run. */
  traceOf(property: Property<T>, witness: Witness<T>): T['trace'];
  /** The words and columns with which `src/render` shows a trace. */
  storyOf(trace: T['trace']): Story;
}

export interface Property<T extends Types> {
  readonly name: string;
  /**
   * `always` is violated where `test` is false. `sometimes` is possible where `test` is true. `eventually` is
   * violated by a fair run in which `test` does not end up true for good. It needs `System.taskOf`.
   */
  readonly kind: T['kind'];
  readonly claim: string;
  /** Makes it a property of steps: it is tested just after each step for which this is true. */
  when?(change: T['change']): boolean;
  test(world: T['world'], change?: T['change']): boolean;
  /**
   * Sorts its witnesses into kinds: this gives the property that only those of this world's kind witness, as the
   * same object each time. A monitor then keeps witnesses for each variant, in place of the property.
   */
  variantIn?(world: T['world']): Property<T>;
}

/** Real steps from a start state to a violation or an example. */
export interface Witness<T extends Types> {
  readonly start: T['start'];
  readonly actions: readonly T['action'][];
  /** The index of the first of the actions that then repeat for ever. */
  readonly loop?: number;
  /** A pass of that loop ends in a state of the same shape, and not in the same state. */
  readonly grows?: boolean;
}

export type ModelOf<T extends Types> = Model<T['node'], T['message'], T['history'], T['label']>;

/** One start state, with the moves that lead on from it. */
export interface System<T extends Types> {
  readonly model: ModelOf<T>;
  /** `any` loses, repeats and reorders messages. `fifo` only delays them. */
  readonly network: 'any' | 'fifo';
  readonly nodes: readonly T['node'][];
  readonly history: T['history'];
  /** In flight at the start, oldest first. */
  readonly mail: readonly { readonly to: number; readonly message: T['message'] }[];
  /** How often the steps of each `cost` may be taken. */
  readonly budgets: readonly number[];
  /** It must read only the nodes' views, because reductions keep no more than those. */
  worldOf(nodes: readonly T['node'][], history: T['history']): T['world'];
  /** For a step that changes a view or the history. `actors` are its node and any partner, before it. */
  changeOf(actors: readonly T['node'][], label: T['label']): T['change'];
  actionOf(label: T['label']): T['action'];
  sameAction(a: T['action'], b: T['action']): boolean;
  /** What a user could see of a node. An outcome is one of these for each node. */
  outcomeOf(node: T['node']): string;
  /** Names a step of which the search should keep an example, though no property asks for one. */
  milestoneOf?(change: T['change']): string | undefined;
  /** A fair run does not ignore a task for ever. Undefined for a step that need never be taken, such as a fault. */
  taskOf?(label: T['label']): string | undefined;
  /** Equal for states that differ only in counters, whose growth would hide a cycle from the search. */
  shapeOf?(nodes: readonly T['node'][]): string;
  readonly uses?: Reductions<T>;
}

/** Each is optional, and holds only on the `any` network. The first three hold for every protocol. */
export interface Reductions<T extends Types> {
  readonly fold?: boolean;
  readonly replies?: boolean;
  readonly subsume?: boolean;
  /** Adds behaviour, so the search can show only that nothing is violated. */
  readonly poolsMail?: boolean;
  readonly abstraction?: Abstraction<T>;
  prunerOf?(tables: Tables): Pruner;
}

/** A model that is searched in place of the real one. It keeps less of each node, and can do all that it can. */
export interface Abstraction<T extends Types> {
  readonly model: ModelOf<T>;
  of(node: T['node']): T['node'];
  /** Whether real steps to a node like this one probably need the message. Such messages are tried first. */
  isLikelyNeeded(message: T['message'], node: T['node']): boolean;
}
