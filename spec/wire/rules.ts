export const NOTIFICATION_FORMATS = ['28-bytes', '36-bytes', '40-bytes', 'versioned'] as const;
export type NotificationFormat = (typeof NOTIFICATION_FORMATS)[number];

/** The caller's id alone, or after -65536 and with one address, or after -65535 and with several. */
export const OPENING_FORMATS = ['id', 'address', 'addresses'] as const;
export type OpeningFormat = (typeof OPENING_FORMATS)[number];

/** What a listener makes of a negative number in place of an id. `decodeOpening` says what each does. */
export const OPENING_READERS = [
  'id-only',
  'skips-address',
  'lenient',
  'one-address',
  'all-addresses',
] as const;
export type OpeningReader = (typeof OPENING_READERS)[number];

/** Each has the fields of the one before it, and the one that it is named after. */
export const LEARNER_INFO_FORMATS = ['id', 'protocol', 'config-version'] as const;
export type LearnerInfoFormat = (typeof LEARNER_INFO_FORMATS)[number];

/** How a server writes and reads bytes. docs/reference/wire.md has each format, and the releases that use it. */
export interface WireRules {
  /** `FastLeaderElection.buildMsg`: what it writes. It reads others' formats as the releases with this one do. */
  notificationFormat(): NotificationFormat;
  /** `WorkerReceiver.run`: does it drop a notification that ends too soon, or does its thread die? */
  survivesShortNotification(): boolean;
  /** `QuorumPeer.setBCVote`: does it keep the vote as it was elected, to answer peers that send no version? */
  keepsBcVote(): boolean;
  /** `QuorumCnxManager.startConnection`: its first message. `multiAddress.enabled` makes this `addresses`. */
  openingFormat(): OpeningFormat;
  /** `QuorumCnxManager.handleConnection`: how it reads a caller's first message. */
  openingReader(): OpeningReader;
  /** `Learner.registerWithLeader`: what its FOLLOWERINFO holds, which is also all that it reads of one. */
  learnerInfoFormat(): LearnerInfoFormat;
}

export function wireRules(): WireRules {
  return {
    notificationFormat: () => 'versioned',
    survivesShortNotification: () => true,
    keepsBcVote: () => false,
    openingFormat: () => 'address',
    openingReader: () => 'all-addresses',
    learnerInfoFormat: () => 'config-version',
  };
}

export const WIRE_RULE_NAMES = Object.keys(wireRules()) as readonly (keyof WireRules)[];

export function isWireRule(name: string): name is keyof WireRules {
  return (WIRE_RULE_NAMES as readonly string[]).includes(name);
}
