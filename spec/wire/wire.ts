// What one server makes of another's bytes, where their rules for writing and reading them differ.
import type { ServerId } from '../server/ensemble.js';
import type { View } from '../server/server.js';
import { EMPTY_CANDIDATE, makeVote, type Notification } from '../server/vote.js';
import {
  decodeNotification,
  encodeNotification,
  fieldsIn,
  type NotificationFields,
  type Unparsed,
  voteIn,
} from './notification.js';
import { decodeOpening, encodeOpening, type Opening } from './opening.js';
import type { NotificationFormat, WireRules } from './rules.js';

/** A server at one time, which is enough to tell its rules. */
export interface Party {
  readonly id: ServerId;
  readonly upgraded?: true;
}

/**
 * Only a connection that the higher id opens is kept. So two servers are `cut-off` if the lower cannot read the
 * higher's opening. If only the higher cannot read the lower's, it never calls back, and they are in touch once
 * it dials of its own accord, which it does only while it is LOOKING.
 */
export type Contact = 'open' | 'higher-must-dial' | 'cut-off';

/** A field that is read as something other than was sent. Null is for an end that has no such field. */
export interface Misread {
  readonly field: 'peerEpoch' | 'version';
  readonly sent: number | null;
  readonly read: number | null;
}

export interface Reading {
  /** The sender's. */
  readonly format: NotificationFormat;
  readonly message: Notification | Unparsed;
  readonly misread: readonly Misread[];
}

export interface WireFacts {
  rulesOf(party: Party): WireRules;
  /** Every party that a run can have. */
  readonly parties: readonly Party[];
  readonly voters: readonly ServerId[];
  /** On `tcp`, whose connections say for themselves who has dialled. */
  readonly hasConnections: boolean;
}

const ANY_VOTE = makeVote(EMPTY_CANDIDATE, 0);

export function partyOf({ id, disk: { upgraded } }: View): Party {
  return { id, upgraded };
}

export function senderOf({ from, upgraded }: Notification): Party {
  return { id: from, upgraded };
}

/** What one set of rules makes of all that another writes. */
interface Understanding {
  readonly opening: Opening | null;
  readonly notification: NotificationFields | Unparsed;
}

/** One for a whole run. Each answer comes from real bytes. */
export class Wire {
  /** Whether any server `waitsForCall`. */
  readonly tracksCalls: boolean;
  /** Whether a message can change a server by its bytes alone: by ending its receiver, or as a first call. */
  readonly leavesMarks: boolean;
  /** By the reader's rules, and then by the writer's. */
  private readonly table: ReadonlyMap<WireRules, ReadonlyMap<WireRules, Understanding>>;

  constructor(private readonly facts: WireFacts) {
    const { parties, rulesOf } = facts;
    const all = [...new Set(parties.map(rulesOf))];
    const rowOf = (reader: WireRules) =>
      new Map(all.map((writer) => [writer, understandingOf(reader, writer)]));
    this.table = new Map(all.map((reader) => [reader, rowOf(reader)]));
    const somePair = (test: (self: Party, other: Party) => boolean): boolean =>
      parties.some((self) => parties.some((other) => test(self, other)));
    this.tracksCalls = somePair((self, other) => this.waitsForCall(self, other));
    this.leavesMarks = this.tracksCalls || somePair((self, other) => this.sample(self, other) === 'fatal');
  }

  /** Whether all that happens on it would happen alike under other ids: everyone reads every opening, and parses all. */
  get ignoresIds(): boolean {
    const all = [...this.table.values()].flatMap((row) => [...row.values()]);
    return all.every(({ opening, notification }) => opening !== null && typeof notification !== 'string');
  }

  /** The message in its sender's bytes, and then as the reader takes those. */
  read(reader: Party, message: Notification): Reading {
    return readingOf(message, this.formatOf(senderOf(message)), this.facts.rulesOf(reader));
  }

  /** Each way in which some server of the run reads it. */
  everyReadingOf(message: Notification): Notification[] {
    const format = this.formatOf(senderOf(message));
    return [...this.table.keys()]
      .map((reader) => readingOf(message, format, reader).message)
      .filter((read) => typeof read !== 'string');
  }

  /** How the reader takes every notification of this sender: only the format decides whether it can. */
  sample(reader: Party, sender: Party): NotificationFields | Unparsed {
    return this.understanding(reader, sender).notification;
  }

  formatOf(sender: Party): NotificationFormat {
    return this.facts.rulesOf(sender).notificationFormat();
  }

  /** What the listener learns from the caller's opening message. Null if it hangs up. */
  opening(caller: Party, listener: Party): Opening | null {
    return this.understanding(listener, caller).opening;
  }

  contact(a: Party, b: Party): Contact {
    if (a.id === b.id) return 'open';
    const [low, high] = a.id < b.id ? [a, b] : [b, a];
    if (!this.opening(high, low)) return 'cut-off';
    if (this.opening(low, high)) return 'open';
    // Nobody dials an observer of its own accord.
    return this.facts.voters.includes(low.id) ? 'higher-must-dial' : 'cut-off';
  }

  /** Whether this server must remember that the other has dialled it. It need not if it drops all the other's mail. */
  waitsForCall(self: Party, other: Party): boolean {
    if (this.facts.hasConnections || self.id > other.id) return false;
    return this.contact(self, other) === 'higher-must-dial' && this.sample(self, other) !== 'dropped';
  }

  /** A `bcVote` that nobody could be sent would only tell equal states apart. */
  needsBcVote(self: Party): boolean {
    const sendsNoVersion = (other: Party): boolean => {
      const read = this.sample(self, other);
      return typeof read !== 'string' && !read.version;
    };
    return this.facts.rulesOf(self).keepsBcVote() && this.facts.parties.some(sendsNoVersion);
  }

  private understanding(reader: Party, writer: Party): Understanding {
    const { rulesOf } = this.facts;
    return this.table.get(rulesOf(reader))?.get(rulesOf(writer)) as Understanding;
  }
}

/** Neither answer depends on the id, the address or the vote. */
function understandingOf(reader: WireRules, writer: WireRules): Understanding {
  const opening = encodeOpening(writer.openingFormat(), { id: 0, addresses: ['host:3888'] });
  return {
    opening: decodeOpening(opening, reader.openingReader()),
    notification: decodeNotification(encodeNotification(writer.notificationFormat(), ANY_VOTE), reader),
  };
}

function readingOf(sent: Notification, format: NotificationFormat, reader: WireRules): Reading {
  const read = decodeNotification(encodeNotification(format, sent), reader);
  if (typeof read === 'string') return { format, message: read, misread: [] };
  const written = fieldsIn(format, sent);
  const misread = (['peerEpoch', 'version'] as const)
    .filter((field) => written[field] !== read[field])
    .map((field) => ({ field, sent: written[field] ?? null, read: read[field] ?? null }));
  // The model's configuration has no addresses to write out, so it goes beside the bytes, if they carry one.
  const config = read.config !== undefined && sent.config && { config: sent.config };
  return { format, message: { from: sent.from, ...voteIn(read), ...config }, misread };
}
