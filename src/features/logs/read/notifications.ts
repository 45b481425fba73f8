// The line that `WorkerReceiver` logs for each vote, in each of its wordings.
import type { PeerState } from '../../../../spec/server/vote.js';
import type { Message } from './entry.js';

const STATE = 'LOOKING|FOLLOWING|LEADING|OBSERVING';
/** Hex with `0x`, or decimal as 3.4.0 has it. */
const LONG = String.raw`0x[0-9a-f]{1,16}|-?\d{1,19}`;
const field = (name: string): string => `(?<${name}>${name.endsWith('tate') ? STATE : LONG})`;

const SINCE_3_6 = new RegExp(
  `^Notification: my state:${field('myState')}; n.sid:${field('from')}, n.state:${field('state')}, ` +
    `n.leader:${field('leader')}, n.round:${field('round')}, n.peerEpoch:${field('peerEpoch')}, ` +
    `n.zxid:${field('zxid')}, message format version:${field('version')}`,
);

const BEFORE_3_6 = new RegExp(
  String.raw`^Notification: (?:(?<version>\d) \(message format version\), )?${field('leader')} \(n.leader\), ` +
    String.raw`${field('zxid')} \(n.zxid\), ${field('round')} \(n.round\), ${field('state')} \(n.state\), ` +
    String.raw`${field('from')} \(n.sid\), ${field('peerEpoch')} \(n.peerE[Pp]och\)(?<comma>,?) ` +
    String.raw`${field('myState')} \(my state\)`,
);

/** 3.3 has no `peerEpoch`, and elects by other rules. */
const BEFORE_3_4 = /\(n\.sid\), [A-Z]+ \(my state\)/;

const RELEASES = {
  since36: ['3.9'],
  line35: ['3.5', '3.5.4', '3.5.3'],
  late34: ['3.4', '3.4.12'],
  early34: ['3.4.5', '3.4.3'],
};

export function parseNotification(text: string): Message {
  const today = SINCE_3_6.exec(text)?.groups;
  const fields = today ?? BEFORE_3_6.exec(text)?.groups;
  if (!fields) return { kind: 'unread-vote', isOld: BEFORE_3_4.test(text) };
  const long = (name: string): bigint => BigInt.asIntN(64, BigInt(fields[name] ?? 0));
  const old = fields.version === undefined ? 'early34' : fields.comma ? 'line35' : 'late34';
  return {
    kind: 'vote',
    myState: fields.myState as PeerState,
    releases: RELEASES[today ? 'since36' : old],
    vote: {
      from: Number(long('from')),
      leader: Number(long('leader')),
      zxid: long('zxid'),
      peerEpoch: Number(long('peerEpoch')),
      round: Number(long('round')),
      state: fields.state as PeerState,
      version: Number(long('version')),
    },
  };
}
