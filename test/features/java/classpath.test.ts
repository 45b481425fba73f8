import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { classpathOf, QUORUM_PACKAGE } from '../../../src/features/java/classpath.js';
import { scratch } from '../../support/cli.js';

async function entriesAmong(files, given = '.') {
  const root = scratch();
  for (const file of files) {
    mkdirSync(dirname(join(root, file)), { recursive: true });
    writeFileSync(join(root, file), '');
  }
  return (await classpathOf(join(root, given))).entries.map((entry) => relative(root, entry));
}

test('an unpacked release, by its folder or its jar, without the logging backend', async () => {
  const used = [
    'zookeeper-3.9.2.jar',
    'jackson-core-2.15.2.jar',
    'slf4j-api-1.7.30.jar',
    'zookeeper-jute-3.9.2.jar',
  ].map((name) => `lib/${name}`);
  const files = [
    ...used,
    'lib/logback-classic-1.2.13.jar',
    'lib/slf4j-log4j12-1.7.25.jar',
    'lib/LICENSE.txt',
  ];
  expect(await entriesAmong(files)).toEqual(used);
  expect(await entriesAmong(files, used[0])).toEqual(used);
});

test('a 3.4 release, whose jar is at the root', async () => {
  const used = ['zookeeper-3.4.14.jar', 'lib/log4j-1.2.17.jar'];
  expect(await entriesAmong([...used, 'zookeeper-3.4.14.jar.sha1'])).toEqual(used);
});

test("a Maven build's classes, which may be newer than its jar", async () => {
  const target = 'zookeeper-server/target';
  const packaged = [
    'zookeeper-3.9.2.jar',
    'zookeeper-3.9.2-tests.jar',
    'zookeeper-3.9.2-sources.jar',
    'lib/zookeeper-jute-3.9.2.jar',
  ].map((name) => `${target}/${name}`);
  const compiled = [...packaged, `${target}/classes/${QUORUM_PACKAGE}/FastLeaderElection.class`];
  expect(await entriesAmong(packaged)).toEqual([packaged[0], packaged[3]]);
  for (const given of ['.', 'zookeeper-server', target, `${target}/classes`])
    expect(await entriesAmong(compiled, given)).toEqual([`${target}/classes`, packaged[3]]);
});

test('a jar among strangers takes only what it needs, and no other ZooKeeper', async () => {
  const files = ['patched.jar', 'slf4j-api.jar', 'guava.jar', 'zookeeper-3.8.0.jar'];
  expect(await entriesAmong(files, 'patched.jar')).toEqual(['patched.jar', 'slf4j-api.jar']);
});

test.each([
  [['pom.xml'], '.', 'a source tree must be built first'],
  [
    ['zookeeper-3.8.0.jar', 'zookeeper-3.9.2.jar'],
    '.',
    'zookeeper-3.8.0.jar and zookeeper-3.9.2.jar; pass one',
  ],
  [['a:b/zookeeper.jar'], 'a:b', 'a path with ":" in it'],
])('refuses %j', (files, given, message) => expect(entriesAmong(files, given)).rejects.toThrow(message));
