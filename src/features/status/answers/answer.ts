import type { ServerId } from '../../../../spec/server/ensemble.js';
import type { Zxid } from '../../../../spec/server/zxid.js';

export const ROLES = ['leader', 'follower', 'observer', 'standalone', 'read-only'] as const;

/** A server that is `not-serving` said so. A `silent` one gave nothing that tells its state. */
export type Mode = (typeof ROLES)[number] | 'not-serving' | 'silent';

/** What a server says of itself. Each command gives only some of it. */
export interface Facts {
  readonly mode?: Mode;
  /** Why it is silent. */
  readonly cause?: string;
  readonly id?: ServerId;
  readonly release?: string;
  readonly zxid?: Zxid;
  readonly nodeCount?: number;
  /** A leader's count, which includes the followers that have no vote. */
  readonly syncedFollowers?: number;
  readonly nonVotingFollowers?: number;
  readonly voterCount?: number;
  /** The `server`, `group` and `weight` lines that it goes by. */
  readonly membership?: string;
}

/** The reply to one command. */
export interface Answer {
  /** `stat` counts as `srvr`, since it only adds the clients. A refusal or an error has no command. */
  readonly command?: 'srvr' | 'mntr' | 'conf';
  /** The server that a line above the answer names. */
  readonly heading?: string;
  readonly facts: Facts;
}

/**
 * The facts of several answers of one server. A silence is passed over if another command was answered. If
 * the roles differ, the server changed between the answers, and cannot be counted on.
 */
export function mergeFacts(all: readonly Facts[]): Facts {
  const spoken = all.filter(({ mode }) => mode !== 'silent');
  const modes = [...new Set(spoken.flatMap(({ mode }) => mode ?? []))];
  const known = spoken.flatMap((facts) => Object.entries(facts)).filter(([, value]) => value !== undefined);
  const merged: Facts = Object.fromEntries(known);
  if (modes.length === 1) return merged;
  const cause =
    modes.length > 1
      ? `it answered as ${modes.join(', and then as ')}`
      : (all.find((facts) => facts.cause)?.cause ?? 'it was not asked srvr, stat or mntr');
  return { ...merged, mode: 'silent', cause };
}

export function notWhitelisted(command: string): string {
  return `${command} is not in its whitelist: add it to 4lw.commands.whitelist in zoo.cfg, or ask the admin server for /commands/${command}`;
}
