// Fatal errors, and what is wrong with a server's disk.
import { ofKind } from '../read/entry.js';
import { DISK_FULL } from '../read/messages.js';
import { type Attempt, has, nameOf } from '../story/attempts.js';
import { type FatalError, fatalErrorOf } from '../story/fatal-error.js';
import type { FindingKind } from '../story/finding-kinds.js';
import type { Finding } from '../story/report.js';
import { type Evidence, finding } from './finding.js';

type Damage = readonly [kind: FindingKind, what: string];

const LARGE_ENTRY: Damage = [
  'corrupt-txn-log',
  'a transaction log is corrupt, or has an entry larger than jute.maxbuffer',
];
const MISSING_LOG: Damage = ['corrupt-txn-log', 'a transaction log is missing, or does not fit the snapshot'];

/** What the root exception of a fatal error says about the data, in the words of every release. */
// biome-ignore format: a table
const DAMAGE: readonly (readonly [RegExp, Damage])[] = [
  [/No snapshot found, but there are log entries/, ['missing-snapshot', 'it has a transaction log and no snapshot']],
  [/Not able to find valid snapshots|CRC corruption|mismatching magic headers/, ['corrupt-snapshot', 'it has no snapshot that it can read']],
  [/has invalid magic number|CRC check failed/, ['corrupt-txn-log', 'a transaction log is corrupt']],
  [/Failed to process transaction type|No log files found to truncate/, MISSING_LOG],
  [DISK_FULL, ['disk-full', 'its disk is full']],
];

/** `others` are the attempt's other findings, one of which may already say why it failed. */
export function findFatal(attempt: Attempt, ongoing: boolean, others: readonly Finding[]): Finding[] {
  const fatal = fatalErrorOf(attempt);
  if (!fatal) return [];
  const { entry, quote, isAtBoot } = fatal;
  const evidence: Evidence = { server: attempt.server, entry, ongoing };
  const what = `${nameOf(attempt.server)} ${isAtBoot ? 'cannot boot' : 'failed'}`;
  const damage = damageOf(fatal, attempt);
  if (damage) return [finding(damage[0], evidence, `${what}: ${damage[1]}`)];
  const isNamed =
    others.some(({ line, file }) => line === entry.line && file === entry.file) ||
    (isAtBoot && has(attempt, 'epoch-behind', 'not-listed'));
  return isNamed ? [] : [finding(isAtBoot ? 'cannot-boot' : 'fatal-error', evidence, `${what}: ${quote}`)];
}

function damageOf({ entry, quote }: FatalError, attempt: Attempt): Damage | null {
  const known = DAMAGE.find(([pattern]) => pattern.test(quote));
  if (known) return known[1];
  const isLoading = entry.kind === 'fatal' && entry.during === 'load';
  const isInLog = has(attempt, 'in-txn-log');
  if (isLoading && quote.includes('NoNodeException')) return MISSING_LOG;
  // A snapshot that ends too soon is passed over, so an EOFException that stops the load is a log's.
  if ((isLoading || isInLog) && quote.includes('EOFException'))
    return ['corrupt-txn-log', 'a transaction log is empty or cut short'];
  return isInLog && quote.includes('Unreasonable length') ? LARGE_ENTRY : null;
}

export function diskFull(evidence: Evidence, attempt: Attempt): Finding | null {
  const fatal = fatalErrorOf(attempt);
  if (fatal && damageOf(fatal, attempt)?.[0] === 'disk-full') return null;
  const gaveUp = ofKind(attempt.entries, 'lost-leader').some(({ exception }) =>
    DISK_FULL.test(exception ?? ''),
  );
  const effect = gaveUp ? 'cannot follow' : 'cannot write';
  return finding('disk-full', evidence, `${nameOf(attempt.server)} ${effect}, because its disk is full`);
}
