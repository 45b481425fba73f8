// ZooKeeper's log messages, as its source words them from 3.4.0 to the master branch after 3.9.5.
import { epochOf, zxidFromHex } from '../../../../spec/server/zxid.js';
import type { Entry, Limit, Message } from './entry.js';
import { levelIn, matchesIn, messageIn } from './layout.js';
import { parseNotification } from './notifications.js';

/** `id` is the writer's own, where the message names it. */
export type Reading = Message & { readonly id?: number };

interface Wording {
  /** What the scan looks for. It must begin with fixed text, and be cheap to refuse. */
  readonly marker: string;
  /** The marker, and then the rest of the message. */
  readonly pattern: RegExp;
  readonly read: (match: RegExpExecArray, before: string) => Reading | null;
}

function wording(marker: RegExp, rest: RegExp | null, read: Wording['read'] | Reading): Wording {
  return {
    marker: marker.source,
    pattern: new RegExp(`^(?:${marker.source})${rest?.source ?? ''}`),
    read: typeof read === 'function' ? read : () => read,
  };
}

/** A bare state is a message only where a layout puts one: `my state:LOOKING` is not. */
const STARTS_MESSAGE =
  /(?:^\s*|(?:[-|\]]|\]:|INFO:?|QuorumPeer[:@\d]*|\d[,.]\d{3}Z?)\s+|(?:message|msg|log|textPayload|MESSAGE)"?[:=] ?"?)$/;
const ENDS_MESSAGE = /(?=( - LEADER ELECTION TOOK)|\s*$|"|\\[nr]| +[([](?:org\.|o\.a\.|Quorum))/;
export const DISK_FULL = /No space left on device|Disk quota exceeded|not enough space on the disk/;
const ADDRESS = /([^\s,"\\]+)/;

const hex = (digits: string): bigint => zxidFromHex(`0x${digits}`);
const decimal = (digits: string): bigint => BigInt.asIntN(64, BigInt(digits));
const long = (text: string): bigint => (text.startsWith('0x') ? zxidFromHex(text) : decimal(text));
const numbersIn = (text = ''): number[] => [...new Set(text.match(/\d+/g)?.map(Number))];
const fatal =
  (during: Entry<'fatal'>['during']): Wording['read'] =>
  ({ input }, before) => ({ kind: 'fatal', during, text: messageIn(before + input) });

// biome-ignore format: a table
const WORDINGS: readonly Wording[] = [
  // A server's life
  wording(/Reading configuration from: /, null, { kind: 'boot', isEcho: false }),
  wording(/Starting quorum peer/, /(?:, myid=(\d+))?/, ([, id]) => ({ kind: 'boot', isEcho: true, ...(id && { id: +id }) })),
  wording(/Server environment:zookeeper\.version=/, /(\d+\.\d+\.\d+)/, ([, release]) => ({ kind: 'release', release })),
  wording(/tickTime set to |initLimit set to |syncLimit set to /, /(\d+)/, ([all, value]) => ({ kind: 'limit', name: all.split(' ')[0] as Limit, value: +value })),
  wording(/server\.\d{1,19}=/, /([^\s"\\]+)/, ([all, address]) => ({ kind: 'member', peer: numbersIn(all)[0], address })),
  wording(/binding to port /, ADDRESS, ([, address]) => ({ kind: 'listening', port: 'client', address })),
  wording(/election bind port: /, ADDRESS, ([, address], before) => {
    const id = /(\d{1,19}) is accepting connections now, my $/.exec(before)?.[1];
    return { kind: 'listening', port: 'election', address, ...(id && { id: +id }) };
  }),
  wording(/QuorumPeer main thread exited/, null, { kind: 'stop' }),

  // The election
  wording(/LOOKING|LEADING|FOLLOWING|OBSERVING/, ENDS_MESSAGE, ([state, took], before) => {
    if (!took && !STARTS_MESSAGE.test(before.slice(-40))) return null;
    return state === 'LOOKING' ? { kind: 'looking' } : { kind: 'decided', state: state as 'LEADING', isEcho: !!took };
  }),
  wording(/New election\. My id =/, / +(\d+), [Pp]roposed zxid ?= ?(0x[0-9a-f]{1,16}|-?\d{1,19})/, ([, id, zxid]) => ({ kind: 'new-election', id: +id, zxid: long(zxid) })),
  wording(/Notification: /, /(?=my |-?\d)/, ({ input }, before) => (before.endsWith('Sending ') ? null : parseNotification(input))),
  wording(/Notification time out: /, null, { kind: 'timeout' }),
  wording(/About to leave FLE instance: /, /leader=(\d+),/, ([, leader]) => ({ kind: 'result', leader: +leader })),
  wording(/restarting leader election|Restarting Leader Election/, null, { kind: 'reconfig' }),

  // The handshake
  wording(/Have quorum of supporters/, /(?:, sids: ([^;]*))?; starting up and setting last processed zxid: (0x[0-9a-f]{9,16}|\d{10,19})/, ([, ids, zxid]) => ({ kind: 'established', epoch: epochOf(long(zxid)), supporters: numbersIn(ids) })),
  wording(/Follower sid: /, /(\d+) (?:: info : ([^\s"\\]+)|not in the current config)/, ([, peer, address = 'null']) => (address === 'null' ? { kind: 'stranger', peer: +peer } : { kind: 'learner', peer: +peer, address })),
  wording(/Getting a diff from the leader|Getting a snapshot from leader|Truncating log to get in sync with the leader/, /(?: 0x([0-9a-f]{1,16}))?/, ([, zxid]) => ({ kind: 'syncing', zxid: zxid ? hex(zxid) : null })),
  wording(/Learner received UPTODATE message/, null, { kind: 'synced' }),
  wording(/Set the current epoch to /, /(\d+)/, ([, epoch]) => ({ kind: 'epoch', epoch: +epoch, from: 'disk' })),
  wording(/Got zxid 0x/, /([0-9a-f]{9,16}) expected 0x1\b/, ([, zxid]) => ({ kind: 'epoch', epoch: epochOf(hex(zxid)), from: 'write' })),
  wording(/Exception when following the leader|Exception when observing the leader/, null, { kind: 'lost-leader' }),
  wording(/ causing shutdown while sock still open| exception in LearnerHandler/, null, { kind: 'lost-learner' }),
  // Too many classes log these two words for them to be read where the layout does not name the class.
  wording(/QuorumPeer@\d+\] - Unexpected exception|Unexpected exception \(org\.apache\.zookeeper\.server\.quorum\.QuorumPeer\)/, /(?!,)/, { kind: 'role-failed' }),
  wording(/Learner\.syncWithLeader\(/, null, { kind: 'in-sync' }),
  wording(/Shutdown called\. For the reason |shutdown Leader! reason: /, /(Not sufficient|Only \d|Waiting for a quorum|quorum Peer shutdown)?/, ([, reason]) => {
    if (reason?.startsWith('Waiting')) return { kind: 'leader-timeout', waitingFor: 'sync' };
    return { kind: 'stepped-down', why: reason?.endsWith('shutdown') ? 'shutdown' : reason ? 'quorum-lost' : 'other' };
  }),
  wording(/Timeout while waiting for epoch /, null, { kind: 'leader-timeout', waitingFor: 'epoch' }),
  wording(/Leaders epoch, /, /(\d+) is less than accepted epoch, (\d+)/, ([, offered, accepted]) => ({ kind: 'epoch-refused', offered: +offered, accepted: +accepted })),
  wording(/Proposed leader epoch /, /([0-9a-f]{1,16}) is less than our accepted epoch ([0-9a-f]{1,8})/, ([, zxid, accepted]) => ({ kind: 'epoch-refused', offered: epochOf(hex(zxid)), accepted: Number(hex(accepted)) })),
  wording(/The current epoch, /, /([0-9a-f]{1,8}), is older than the last zxid, (\d{1,19})/, ([, epoch, zxid]) => ({ kind: 'epoch-behind', epoch: Number(hex(epoch)), zxid: decimal(zxid) })),
  wording(/zxid lower 32 bits have rolled over/, null, { kind: 'rollover' }),

  // Connections
  wording(/Cannot open channel to |Cannot open secure channel to /, /(\d+) at election address ([^\s,"\\]+)/, ([, peer, address]) => ({ kind: 'unreachable', peer: +peer, address })),
  wording(/Unexpected exception, (?:tries=|retries |initLimit |connectToLeader )/, /.{0,80}?, connecting to ([^\s,"\\]+)/, ([, address]) => ({ kind: 'leader-unreachable', address })),
  wording(/Failed to resolve address: /, ADDRESS, ([, address]) => ({ kind: 'unresolved', address })),
  wording(/Exception while listening/, /(?: to address ([^\s,"\\]+))?/, ([, address = null]) => ({ kind: 'cannot-listen', port: 'election', address })),
  wording(/m leaving the listener thread/, null, { kind: 'listener-stopped' }),
  wording(/Couldn't bind to /, /(?:port )?([^\s,"\\]+)/, ([, address]) => ({ kind: 'cannot-listen', port: 'quorum', address })),
  wording(/Have smaller server identifier, so dropping the connection: /, /\((?:myId:(\d+) --> sid:(\d+)|(\d+), (\d+))\)/, ([, id, peer, oldPeer, oldId]) => ({ kind: 'dropped', id: +(id ?? oldId), peer: +(peer ?? oldPeer) })),
  wording(/Exception while connecting, id: /, /\[?(\d+)/, ([, peer]) => ({ kind: 'handshake-failed', peer: +peer })),
  wording(/xception reading or writing challenge|while connecting to quorum learner|failed to authenticate quorum learner/, null, { kind: 'handshake-failed', peer: null }),
  // At level WARN, the server goes on without authentication.
  wording(/Failed to authenticate using SASL/, /(?![:,])/, (_, before) => (levelIn(before)?.name === 'WARN' ? null : { kind: 'handshake-failed', peer: null })),
  wording(/Received connection request /, null, { kind: 'called' }),
  wording(/Connection broken for id /, /(\d+), my id = (\d+)/, ([, peer, id]) => ({ kind: 'disconnected', id: +id, peer: +peer })),

  // Who is who
  wording(/ not in the peer list| not in QuorumPeers/, null, (_, before) => {
    const id = /(?:My id|but) (\d{1,19})$/.exec(before)?.[1];
    return id ? { kind: 'not-listed', id: +id } : null;
  }),
  wording(/Invalid server id: |Ignoring notification (?:for|from) non-cluster member |Couldn't find the leader with id = /, /(?:sid )?(\d+)/, ([, peer]) => ({ kind: 'stranger', peer: +peer })),
  wording(/We got a connection request from a server with our own ID/, null, { kind: 'own-id' }),
  wording(/Either no config or no quorum defined in config, running/, null, { kind: 'standalone' }),

  // Fatal errors
  wording(/, exiting abnormally/, null, fatal('boot')),
  wording(/Unable to load database on disk/, null, fatal('load')),
  wording(/Severe unrecoverable error, |Not able to truncate the log |Got unexpected packet from leader/, null, fatal('run')),
  wording(/Exiting JVM with code |JVM should exit with code /, /[1-9]/, fatal('exit')),
  wording(/Exception in thread \\?"main|# java\.lang\.OutOfMemoryError|Terminating due to java\.lang\.|Error occurred during initialization of |A fatal error has been detected by the Java|insufficient memory for the Java Runtime/, null, fatal('any-program')),
  wording(/ main class org\.apache\.zookeeper\.server/, null, fatal('boot')),
  wording(/Exception occurr?ed from thread /, null, ({ input }) => ({ kind: 'error', text: messageIn(input) })),

  // The disk and the JVM
  wording(DISK_FULL, null, { kind: 'disk-full' }),
  wording(/problem reading snap file /, null, { kind: 'bad-snapshot' }),
  wording(/FileTxnLog\$FileTxnIterator\./, null, { kind: 'in-txn-log' }),
  wording(/fsync-ing the write ahead log in /, /.{1,80}? took (\d+) ?ms/, ([, ms]) => ({ kind: 'slow-fsync', ms: +ms })),
  wording(/Detected pause in JVM or host machine/, /.{1,40}? approximately (\d+) ?ms/, ([, ms]) => ({ kind: 'jvm-pause', ms: +ms })),

  // Clients
  wording(/ZooKeeperServer not running|IOException: ZK down|request for not-read-only client/, null, { kind: 'not-serving' }),
  wording(/Too many connections /, /(?:(from )?\S+ - max is|max allowed is) (\d+)/, ([, from, limit]) => ({ kind: 'connection-limit', setting: from ? 'maxClientCnxns' : 'maxCnxns', value: +limit })),
  wording(/ as it has seen zxid 0x/, /([0-9a-f]{1,16}) our last zxid is 0x([0-9a-f]{1,16})/, ([, seen, held]) => ({ kind: 'client-ahead', seen: hex(seen), held: hex(held) })),
  wording(/Opening socket connection to server |Initiating client connection, |Client environment:zookeeper/, null, { kind: 'client' }),

  // What journald and rsyslog put where they leave lines out
  wording(/Suppressed \d+ messages from |messages lost due to rate-limiting/, null, { kind: 'gap' }),
];

/** So short a marker would slow down any pass that it shared. */
const ELLIPSIS = wording(/\.\.\./, /(?! \d+ )/, (_, before) =>
  /^[[(<]?$/.test(before) ? { kind: 'gap' } : null,
);
const ALL = [...WORDINGS, ELLIPSIS];

/**
 * V8 skips ahead well only among a few alternatives, and best among those that begin alike. So several passes,
 * each over markers that are neighbours in the alphabet, take a quarter of the time of a single one.
 */
const MARKERS_A_PASS = 16;
const SORTED = WORDINGS.flatMap(({ marker }) => marker.split(/\|(?![^(]*\))/)).sort();

/** One of these matches somewhere in every line that `readMessages` makes anything of, and in every error. */
export const MARKERS: readonly RegExp[] = [
  ...SORTED.flatMap((_, at) => (at % MARKERS_A_PASS === 0 ? [SORTED.slice(at, at + MARKERS_A_PASS)] : [])),
  [ELLIPSIS.marker],
  ['ERROR', 'FATAL'],
].map((pass) => new RegExp(pass.join('|'), 'g'));

const ANY_WORDING = new RegExp(ALL.map(({ marker }) => `(${marker})`).join('|'), 'g');

/** The messages in a line, each with its column. A JSON layout puts a stack trace on its message's line. */
export function readMessages(line: string): [Reading, number][] {
  const readings: [Reading, number][] = [];
  for (const found of matchesIn(line, ANY_WORDING)) {
    const { pattern, read } = ALL[found.indexOf(found[0], 1) - 1];
    const match = pattern.exec(line.slice(found.index));
    const reading = match && read(match, line.slice(0, found.index));
    if (reading && !isFromNoServer(reading)) readings.push([reading, found.index]);
  }
  return readings;
}

/** The first eight bytes that reach the election port are taken for an id, even those of a port scanner. */
function isFromNoServer(reading: Reading): boolean {
  return 'peer' in reading && !Number.isSafeInteger(reading.peer ?? 0);
}
