// The stack trace under a message, which is on the lines after it, or in a JSON layout on the same line.
import type { Cause } from './entry.js';
import { piecesOf, quotable } from './layout.js';

export interface Thrown {
  /** Its class and its message. */
  readonly text: string;
  /** It follows `Caused by:`, and so is nearer to the root than the one before it. */
  readonly isNested: boolean;
  readonly cause: Cause | null;
}

const EXCEPTION =
  /(Caused by: |Suppressed: )?(?<![\w.$/])((?:[a-z]\w*\.){2,}[A-Z][\w$]*?(?<=Exception|Error)(?:: .*|(?=\s*$| \(| \[)))/;
const FRAME = /(?:^|\s|\\t)at [\w.$/<>@-]+\(|\.\.\. \d+ (?:more|common frames)/;

/** In the words of the JDK. The first that matches counts, because TLS and SASL wrap the errors of their socket. */
const CAUSES: readonly (readonly [Cause, RegExp])[] = [
  ['timed-out', /SocketTimeoutException|(?:Connection|Operation|Read) timed out/],
  ['refused', /java\.net\.ConnectException/],
  ['no-route', /NoRouteToHostException|Network is unreachable/],
  ['unresolved', /UnknownHostException|UnresolvedAddressException|Unresolved address/],
  ['bind', /java\.net\.BindException/],
  [
    'closed',
    /EOFException|Connection reset|Broken pipe|connection abort|connection was aborted|Remote host (?:terminated|closed)|using SASL: null/,
  ],
  [
    'own-close',
    /Socket (?:is )?closed|Connection (?:or \w+ )?has (?:been )?(?:closed|shutdown)|closing inbound before/,
  ],
  ['sasl', /SaslException|LoginException/],
  [
    'tls',
    /javax\.net\.ssl\.|X509Exception|java\.security\.cert\.|sun\.security\.validator\.|Blocked insecure connection/,
  ],
];

export function exceptionsIn(line: string): Thrown[] {
  return piecesOf(line).flatMap((piece) => {
    const [, relation, text] = EXCEPTION.exec(piece) ?? [];
    if (!text || relation === 'Suppressed: ') return [];
    const cause = CAUSES.find(([, pattern]) => pattern.test(text))?.[0] ?? null;
    return { text: quotable(text), isNested: !!relation, cause };
  });
}

export function isFrame(line: string): boolean {
  return FRAME.test(line);
}
