// How the bytes between servers once differed from spec/wire/rules.ts.
import type { WireRules } from '../wire/rules.js';

type Old = Partial<WireRules>;

export const notificationsOf28Bytes: Old = { notificationFormat: () => '28-bytes' };
export const notificationsOf36Bytes: Old = { notificationFormat: () => '36-bytes' };
export const notificationsOf40Bytes: Old = { notificationFormat: () => '40-bytes' };

/** Nothing catches the `BufferUnderflowException`, and nothing starts the thread again. */
export const shortNotificationIsFatal: Old = { survivesShortNotification: () => false };

/** A peer that sends no version needs every field of the votes to agree, so it must not see a raised peerEpoch. */
export const oldPeersGetBcVote: Old = { keepsBcVote: () => true };

export const opensWithId: Old = { openingFormat: () => 'id' };

export const readsOnlyAnId: Old = { openingReader: () => 'id-only' };
export const skipsCallersAddress: Old = { openingReader: () => 'skips-address' };
export const skipsUnknownOpening: Old = { openingReader: () => 'lenient' };
export const refusesSeveralAddresses: Old = { openingReader: () => 'one-address' };

export const learnerSendsOnlyId: Old = { learnerInfoFormat: () => 'id' };
export const learnerSendsNoConfigVersion: Old = { learnerInfoFormat: () => 'protocol' };
