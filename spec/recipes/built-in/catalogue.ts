// Every recipe that has a name. The reported bugs are written from their descriptions, and not from their code.
import type { Recipe } from '../recipe.js';
import { barrier } from './barrier.js';
import { configuration } from './configuration.js';
import { election } from './election.js';
import { leaderLatch } from './leader-latch.js';
import { lock } from './lock.js';
import { membership } from './membership.js';
import { naming } from './naming.js';
import { queue } from './queue.js';

export interface BuiltIn {
  readonly name: string;
  readonly form: 'sound' | 'naive' | 'reported';
  readonly recipe: Recipe;
  /** For a recipe that is not sound: the property that it is known for breaking, and the recipe that mends it. */
  readonly breaks?: string;
  readonly fix?: string;
  /** How many clients it has by default, if not three. */
  readonly clients?: number;
}

function sound(name: string, recipe: Recipe, about: string): BuiltIn {
  return { name, form: 'sound', recipe: { ...recipe, about } };
}

function faulty(form: 'naive' | 'reported') {
  return (name: string, recipe: Recipe, breaks: string, fix: string, about: string): BuiltIn => ({
    ...sound(name, recipe, about),
    ...{ form, breaks, fix },
  });
}

const [naive, reported] = [faulty('naive'), faulty('reported')];

// biome-ignore format: a table
export const BUILT_IN_RECIPES: readonly BuiltIn[] = [
  sound('election', election(), 'The creator of one ephemeral node is the master'),
  sound('lock', lock(), 'The lowest sequential node holds the lock'),
  sound('shared-lock', lock({ isShared: true }), 'A lock in which readers await only earlier writers'),
  sound('queue', queue(), 'One producer and its consumers, with a receipt for each put and take'),
  sound('barrier', barrier(), 'The last to arrive lets everybody pass'),
  sound('configuration', configuration(), 'One client publishes values, and the others follow'),
  sound('naming', naming(), 'A sequential suffix is a name'),
  sound('membership', membership(), 'Each member has an ephemeral node, and watches the others'),
  sound('leader-latch', leaderLatch(), 'An election in which the lowest sequential node leads'),
  sound('shared-value', configuration({ dropsFailedRead: true, readsOnReconnection: true }),
    'A configuration that is read again after each reconnection'),

  naive('election-without-owner-check', election({ withoutOwnerCheck: true }), 'some-master', 'election',
    "After a lost reply, takes its own node for a rival's"),
  naive('lock-without-guid', lock({ withoutGuid: true }), 'no-orphan', 'lock',
    'After a lost reply, creates a second node'),
  naive('lock-without-sync', lock({ withoutSync: true }), 'no-orphan', 'lock',
    'After a lost reply, looks for its GUID with no sync'),
  naive('lock-trusting-wake-up', lock({ trustsWakeUp: true }), 'exclusion', 'lock',
    'Takes a wake-up for a grant'),
  naive('lock-with-herd', lock({ watchesParent: true }), 'no-herd', 'lock',
    'Watches the parent, and not the node before its own'),
  naive('shared-lock-without-sync', lock({ isShared: true, withoutSync: true }), 'no-orphan', 'shared-lock',
    'After a lost reply, looks for its GUID with no sync'),
  naive('queue-with-blind-put', queue({ blindPut: true }), 'no-duplicate', 'queue',
    'After a lost reply, puts the item again'),
  naive('queue-with-blind-take', queue({ blindTake: true }), 'no-loss', 'queue',
    "After a lost reply, takes its own delete for a rival's"),
  naive('barrier-on-any-event', barrier({ passesOnAnyEvent: true }), 'nobody-early', 'barrier',
    'Passes on any wake-up'),
  naive('configuration-read-then-watch', configuration({ readsThenWatches: true }), 'ends-current', 'configuration',
    'Reads, and then watches in a second call'),
  naive('configuration-without-version', configuration({ withoutVersion: true }), 'never-backwards', 'configuration',
    'Publishes with no version'),
  naive('naming-without-gaps', naming({ assumesNoGaps: true }), 'unique', 'naming',
    'Assumes that its suffixes have no gaps'),
  naive('membership-without-owner-check', membership({ withoutOwnerCheck: true }), 'views-agree', 'membership',
    "Takes its old session's node for its own"),

  reported('zookeeper-1262', lock({ withoutGuid: true }), 'everyone-finishes', 'lock',
    'A retried create leaves an orphan, which blocks the lock'),
  reported('zookeeper-2931', lock({ sortsByName: true }), 'exclusion', 'lock',
    'WriteLock sorts by the whole name, which begins with the session'),
  reported('zookeeper-645-a', lock({ waitsForGoneNode: true }), 'everyone-finishes', 'lock',
    'WriteLock stops trying if the node before its own goes early'),
  reported('zookeeper-645-b', lock({ keepsBareName: true }), 'everyone-finishes', 'lock',
    'WriteLock recovers its node without the folder, and awaits itself'),
  reported('kazoo-649', lock({ isShared: true, readersAwaitLaterWriters: true }), 'everyone-finishes', 'shared-lock',
    'A reader awaits a later writer, which awaits the reader'),
  { ...reported('curator-645', leaderLatch({ resetsOnGoneNode: true }), 'some-master', 'leader-latch',
    'Two LeaderLatches replace their nodes in turn for ever'), clients: 2 },
  reported('curator-696', leaderLatch({ withoutOwnerCheck: true }), 'one-master', 'leader-latch',
    "LeaderLatch leads on its old session's node"),
  reported('curator-1290', barrier({ passesOnAnyEvent: true }), 'nobody-early', 'barrier',
    'The double barrier opens when the connection changes'),
  reported('curator-311', configuration({ dropsFailedRead: true }), 'ends-current', 'shared-value',
    'SharedValue stays stale after a read has failed'),
];
