import type { Folder } from '../disk/inspect-folder.js';
import type { Facts } from './answer.js';

/** All that is known of one server. It has no `mode` if only its data directory was given. */
export interface KnownServer extends Facts {
  /** What the user calls it: a file, a heading, a folder, or HOST:PORT. */
  readonly name: string;
  readonly folder?: Folder;
  /** The commands that `--connect` found to be outside its whitelist. */
  readonly refused?: readonly string[];
}

export const MAX_KNOWN_SERVERS = 100;
