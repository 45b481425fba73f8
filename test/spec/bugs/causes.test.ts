import { expect, test } from 'vitest';
import { bugRuleSet, findBug } from '../../../spec/bugs/bugs.js';
import { causeOf, isHiddenBy } from '../../../spec/bugs/causes.js';
import { releaseRuleSet } from '../../../spec/releases/releases.js';

const LOSS = 'established-has-history';
const under = (release, marks, property = LOSS) => causeOf(property, marks, releaseRuleSet(release));

// biome-ignore format: a table
test.each([
  ['3.9.5', LOSS, [], false, [], []],
  ['3.9.5', LOSS, ['acked-write-truncated'], true, ['trunc-loss'], []],
  ['3.9.5', 'one-leader-per-epoch', ['acked-write-truncated'], false, [], []],
  ['3.8.4', LOSS, ['epoch-before-history'], true, ['ZOOKEEPER-4643'], []],
  ['3.8.5', LOSS, ['epoch-before-history'], false, [], ['ZOOKEEPER-4643']],
  ['3.9.5', LOSS, ['disk-wiped', 'epoch-before-history'], false, ['ZOOKEEPER-261'], ['ZOOKEEPER-4643']],
  ['3.8.6', LOSS, ['bare-commit'], false, [], []],
  ['3.8.6', LOSS, ['bare-commit', 'memory-behind-log'], true, ['ZOOKEEPER-4394', 'cut-before-uptodate'], []],
  ['3.9.5', LOSS, ['acked-write-truncated', 'bare-commit'], false, ['trunc-loss'], []],
  ['3.9.5', 'replicas-agree', ['partial-snap-kept'], false, [], ['ZOOKEEPER-3642']],
  ['3.9.5', 'no-needless-election', ['gap-in-sync'], false, [], []],
  ['3.9.5', 'no-needless-election', ['gap-in-sync', 'hole-in-log'], true, ['ZOOKEEPER-2846'], []],
  ['3.9.5', 'recovers', ['zxid-ahead-of-epoch'], true, ['ZOOKEEPER-2354'], []],
  ['3.4.14', 'recovers', ['zxid-ahead-of-epoch'], false, [], ['ZOOKEEPER-2354']],
])('under %s, %s by %j', (release, property, marks, known, bugs, looksLike) => {
  expect(under(release, marks, property)).toMatchObject({ known, bugs, looksLike });
});

test("a bug's own rules have it, though they are built on a release with the fix", () => {
  const knownAt = (stage) => causeOf(LOSS, ['epoch-before-history'], bugRuleSet(findBug(4643), stage)).known;
  expect(['before', 'after'].map(knownAt)).toEqual([true, false]);
});

test.each([
  [['disk-wiped', 'memory-behind-log'], ['disk-wiped'], true],
  [['acked-write-truncated', 'disk-wiped'], ['disk-wiped'], true],
  [['memory-behind-log'], [], true],
  [['disk-wiped'], [], false],
  [['memory-behind-log'], ['disk-wiped'], false],
  [[], ['disk-wiped'], false],
])('%j is hidden by %j: %s', (marks, others, isHidden) => {
  expect(isHiddenBy(under('3.9', marks), under('3.9', others))).toBe(isHidden);
});
