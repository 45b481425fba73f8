// What a rules file imports. `flecheck init` copies these types beside the file that it writes.
import type { Event } from '../../../spec/cluster/action.js';
import type { History } from '../../../spec/cluster/history.js';
import type { ElectionEvent } from '../../../spec/election/events.js';
import type { Rules } from '../../../spec/releases/rule-set.js';
import type { Quorum } from '../../../spec/server/quorum.js';
import type { View } from '../../../spec/server/server.js';
import type { Zxid } from '../../../spec/server/zxid.js';

export type { Leaving, ShutdownStep } from '../../../spec/replication/rules.js';
export type { LeaderData, SyncChoice } from '../../../spec/replication/sync-choices.js';
export type { Entry, NewLeaderTask } from '../../../spec/server/replica.js';
export type { SyncMode } from '../../../spec/server/session.js';
export type { Notification, Tally, Vote } from '../../../spec/server/vote.js';
export type { Quorum, Rules, View };

/** The rules that a file changes, and the properties that it adds. */
export interface RulesPatch extends Partial<Rules> {
  readonly properties?: readonly CustomProperty[];
}

export interface CustomProperty {
  /** Lower-case words joined by hyphens, such as `leader-has-top-id`. */
  readonly name: string;
  /** `always` is violated where `test` is false. `sometimes` is possible where `test` is true. */
  readonly kind: 'always' | 'sometimes';
  /** One line for the report. */
  readonly claim?: string;
  /** Makes it a property of steps: it is tested just after each step for which this is true. */
  when?(step: ObservedStep): boolean;
  /** It is given the step only if there is a `when`. */
  test(state: ObservedState, step?: ObservedStep): boolean;
}

/** What a property sees of a state: never a tally, a finalize wait or the network. */
export interface ObservedState {
  /** In id order. */
  readonly servers: readonly View[];
  readonly history: History;
  readonly quorum: Quorum;
  /** What was committed before the run. */
  readonly committed: Zxid;
}

/** A step that changed a view, or a refused boot: the one or two servers in it, before and after, with the actor first. */
export interface ObservedStep {
  readonly event: ObservedEvent;
  readonly before: readonly View[];
  readonly after: readonly View[];
}

/** An event without the fields that are read off a tally, since a search need not keep tallies. */
export type ObservedEvent = WithoutTallies<ElectionEvent> | Exclude<Event, ElectionEvent>;
type WithoutTallies<E> = E extends unknown ? Omit<E, 'quorum' | 'supporters' | 'how' | 'interrupted'> : never;

export interface RulesDefinition {
  readonly release: string;
  readonly patch: (base: Rules, rules: Rules) => RulesPatch;
}

/**
 * The default export of a rules file.
 *
 * @param release What stays in force where the file is silent, such as `3.9` or `3.4.14`.
 * @param patch `base` is that release's rules. `rules` is the finished set, this file's changes included.
 */
export function defineRules(release: string, patch: RulesDefinition['patch']): RulesDefinition {
  return { release, patch };
}
