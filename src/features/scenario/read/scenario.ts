import type { ActionName, ConnectionAction } from '../../../../spec/cluster/action.js';
import type { Start } from '../../../../spec/cluster/start.js';
import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { SyncMode } from '../../../../spec/server/session.js';
import type { Envelope } from '../../../../spec/server/vote.js';
import type { LinkFacts } from './connection-facts.js';
import type { MessageFacts, ServerFacts } from './facts.js';

/** A scenario's text, and a name for it in messages. */
export interface ScenarioSource {
  readonly name: string;
  readonly text: string;
}

/** Only a name: reading a scenario loads nothing. */
export interface RulesName {
  readonly name: string;
  readonly line: number;
}

export interface Scenario extends Pick<Start, 'conditions' | 'disks'> {
  readonly name: string;
  readonly rules?: RulesName;
  /** In place of `rules`: one for each server, in id order. */
  readonly serverRules?: readonly RulesName[];
  readonly nextRules?: RulesName;
  readonly commands: readonly Command[];
}

export type Command = Instruction & {
  readonly line: number;
  /** As it was typed, without its comment. */
  readonly text: string;
};

export type Instruction =
  | ServerCommand
  | MessageCommand
  | ConnectionCommand
  | Expectation
  | { readonly kind: 'settle' }
  /** The servers that no side lists form one more, so healing is a partition with no sides. */
  | { readonly kind: 'partition'; readonly sides: readonly (readonly ServerId[])[] };

export interface ServerCommand {
  readonly kind: 'server';
  readonly action: Exclude<ActionName, 'deliver' | ConnectionAction>;
  /** `all` is each server that can take the action, and `only` the one that can. */
  readonly servers: readonly ServerId[] | 'all' | 'only';
  readonly peer?: ServerId;
  readonly mode?: SyncMode;
}

/** A step of the `tcp` network. One that concerns a single server has it at both ends. */
export interface ConnectionCommand {
  readonly kind: 'connection';
  readonly action: ConnectionAction;
  readonly from: ServerId;
  readonly to: ServerId;
}

export type MessageCommand =
  | ({ readonly kind: 'deliver' | 'repeat' | 'drop' } & MessagePattern)
  | { readonly kind: 'inject'; readonly envelope: Envelope }
  | { readonly kind: 'deliver-all' }
  | { readonly kind: 'drop-all' };

export interface MessagePattern {
  readonly from: ServerId;
  readonly to: ServerId;
  readonly facts: Partial<MessageFacts>;
}

export type Expectation = { readonly kind: 'expect' } & (
  | { readonly about: 'server'; readonly server: ServerId; readonly facts: Partial<ServerFacts> }
  | { readonly about: 'leader'; readonly server: ServerId | null; readonly facts: Partial<ServerFacts> }
  | {
      readonly about: 'link';
      readonly from: ServerId;
      readonly to: ServerId;
      readonly facts: Partial<LinkFacts>;
    }
  | { readonly about: 'committed'; readonly zxids: string }
  | { readonly about: 'end'; readonly end: 'settled' | 'stuck' | 'cycle' }
  | {
      readonly about: 'property';
      readonly property: string;
      readonly verdict: 'holds' | 'violated' | 'possible';
    }
);
