// A release's command lines are still accepted, mean the same, and write each field of their JSON.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { needs } from '../../support/needs.js';
import { commandLines } from './command-lines.js';
import { fieldsOf, lostFields } from './fields.js';
import { eachRelease } from './releases.js';

const hasJdk = spawnSync('javac', ['-version']).status === 0;
const named = (lines) => lines.map((words) => [words.join(' '), words]);

/** Any verdict will do, since a later release may correct it. A refusal or a crash will not. */
function answerOf({ status, stdout, stderr }) {
  expect([0, 1, 3], stderr).toContain(status);
  expect(stderr).not.toMatch(/internal error|^\s+at /m);
  return stdout;
}

function withCorrectedDefaults(config, words) {
  return withTwoEntries(withOneWrite(config, words));
}

/** Release 0bdd908 checked a rolling change with no write, and so called orders safe that one write breaks. */
function withOneWrite(config, words) {
  const hasOneWrite =
    ['check', 'diff'].includes(words[0]) && words.includes('--rolling') && !words.includes('--writes');
  return hasOneWrite ? { ...config, budgets: { ...config.budgets, writes: 1 } } : config;
}

/** Release 0bdd908 began a change with a history of one entry, which no real TRUNC can take away. */
function withTwoEntries(config) {
  if (!config.change || !config.zxids) return config;
  const corrected = (zxid) => (zxid === '0x100000001' ? '0x100000002' : zxid);
  return { ...config, zxids: config.zxids.map(corrected), committed: corrected(config.committed) };
}

/**
 * The part of a document that repeats what was asked, to catch a flag that is accepted and then ignored.
 * The rules count only if the line names them in full, since `3.9` and the default move on to later releases.
 */
function questionOf({ format, version, config, properties, left, trace }, words) {
  if (left) return { format, version, left: questionOf(left, words) };
  if (format === 'flecheck-run') return { format, version, trace: questionOf(trace, words) };
  if (!config) return { format, version };
  const { rules, release: _release, ...asked } = withCorrectedDefaults(config, words);
  return {
    format,
    version,
    config: words.includes(rules) ? { ...asked, rules } : asked,
    ...(words.includes('--property') && { properties: properties.map(({ name }) => ({ name })) }),
  };
}

eachRelease(({ pinned, path, json, run }) => {
  const lines = commandLines(join(pinned, 'command-lines.txt'));
  const [onJar, onRedis] = ['--jar', '--redis'].map((flag) => lines.filter((words) => words.includes(flag)));
  const plain = lines.filter((words) => !onJar.includes(words) && !onRedis.includes(words));

  // Several tests look at what a line printed, and it runs only for the first of them.
  const printed = new Map();
  function outputOf(words) {
    if (!printed.has(words)) printed.set(words, run(words));
    return answerOf(printed.get(words));
  }
  const withJson = (some) => some.filter((words) => words.includes('--json'));
  const documentOf = (words) => JSON.parse(outputOf(words));
  // A line that was added after the release has no document of the release's.
  const releasedOf = (words) => json('stored/printed.json')[words.join(' ')];

  function expectToWork(_name, words) {
    outputOf(words);
    if (words.includes('--out')) expect(existsSync(path(words[words.indexOf('--out') + 1]))).toBe(true);

    const released = releasedOf(words);
    // `show` runs no rules, so no corrected result can change what it makes of a stored file.
    if (released && words[0] === 'show') expect(documentOf(words)).toMatchObject(released);
    else if (released) expect(documentOf(words)).toMatchObject(questionOf(released, words));
  }

  function expectFieldsOf(some) {
    const [released, written] = [releasedOf, documentOf].map((of) => fieldsOf(withJson(some).map(of)));
    expect(Object.keys(released)).not.toEqual([]);
    expect(lostFields(released, written)).toEqual([]);
  }

  test.each(named(plain))('%s', expectToWork);

  // The unknown flag stops the command before it connects, and the refusal names every flag that is unknown.
  test.each(named(onRedis))('%s is parsed', (_name, words) => {
    const { status, stderr } = run([...words, '--unknown']);
    expect(stderr).toMatch(/: unknown\n$/);
    expect(status).toBe(2);
  });

  test('each JSON field is still written, with its type', () => expectFieldsOf(plain));

  test('a stored plan makes the same jobs, and each answer of a stored result is compared', () => {
    const sweepAgainst = (file) => documentOf(plain.find((words) => words.includes(file)));
    const jobsOf = ({ jobs }) => jobs.map(({ matrix, flags }) => ({ matrix, flags }));
    const { jobs, drift } = sweepAgainst('stored/sweep.json');
    expect(jobsOf({ jobs })).toEqual(jobsOf(json('stored/sweep.json')));
    expect(drift.filter(({ kind }) => kind !== 'changed')).toEqual([]);

    const altered = sweepAgainst('stored/sweep-altered.json');
    for (const [at, job] of json('stored/sweep-altered.json').jobs.entries()) {
      const verdicts = Object.entries(job.verdicts).map(([property, expected]) => ({
        of: 'verdict',
        property,
        expected,
      }));
      const counts = ['possibleLeaders', 'establishedLeaders', 'outcomes', 'safeOrders']
        .filter((of) => job[of] && jobs[at][of] !== null)
        .map((of) => ({ of, expected: job[of] }));
      expect(altered.drift[at]).toMatchObject({ flags: job.flags, changes: [...verdicts, ...counts] });
    }
  });

  const hasJars = onJar.every((words) => existsSync(words[words.indexOf('--jar') + 1]));
  needs("a JDK and Debian's ZooKeeper", hasJdk && hasJars)('on the real class', () => {
    test.each(named(onJar))('%s', expectToWork);

    test('each JSON field is still written, with its type', () => expectFieldsOf(onJar));
  });
});
