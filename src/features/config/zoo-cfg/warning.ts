import { InputError } from '../../../text/input-error.js';

export interface Place {
  readonly file: string;
  /** Absent when no one line is the cause. */
  readonly line?: number;
}

/** docs/reference/config.md explains each. */
export type WarningCode =
  | 'ignored-line'
  | 'duplicate-key'
  | 'refused-spelling'
  | 'multi-address'
  | 'secure-port'
  | 'missing-setting'
  | 'dynamic-file'
  | 'peer-type'
  | 'standalone'
  | 'oracle'
  | 'even-voters'
  | 'even-groups'
  | 'negative-weight'
  | 'uncast-weight'
  | 'no-quorum'
  | 'disjoint-quorums'
  | 'wildcard-address'
  | 'loopback-address'
  | 'bad-host'
  | 'shared-address'
  | 'shared-host'
  | 'id-range'
  | 'myid'
  | 'absent-server'
  | 'settings-differ';

export interface Warning extends Place {
  readonly code: WarningCode;
  readonly message: string;
}

export function warningAt({ file, line }: Place, code: WarningCode, message: string): Warning {
  return { code, file, ...(line !== undefined && { line }), message };
}

/** One line: `FILE:LINE: cause`. It quotes the file, so a terminal needs `printable` around it. */
export function describeWarning(warning: Warning): string {
  return `${describePlace(warning)}: ${warning.message}`;
}

export function refusal(place: Place, cause: string): InputError {
  return new InputError(`${describePlace(place)}: ${cause}`);
}

function describePlace({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** A user's text inside a message, cut short if it is long. */
export function quoted(text: string): string {
  return `"${text.length > 80 ? `${text.slice(0, 80)}…` : text}"`;
}
