import { existsSync } from 'node:fs';
import { basename, delimiter } from 'node:path';
import { needs } from '../../support/needs.js';
import { hasJdk, JAR } from '../conform/java.js';

const EXTRA = process.env.FLECHECK_TEST_JARS?.split(delimiter).filter(Boolean) ?? [];

export function jarOf(release) {
  return [JAR, ...EXTRA].find((path) => basename(path) === `zookeeper-${release}.jar`) ?? '';
}

/** A `describe` that is skipped without the jars of these releases. */
export function withJars(...releases) {
  const wanted = releases.map((release) =>
    jarOf(release) === JAR
      ? `Debian's ZooKeeper ${release}`
      : `zookeeper-${release}.jar in FLECHECK_TEST_JARS`,
  );
  return needs(`a JDK and ${wanted.join(' and ')}`, hasJdk && releases.map(jarOf).every(existsSync));
}

/** The releases on which most tests of whole servers are repeated. */
export const BUILDS = ['3.8.0', '3.9.4'].map((release) => ({
  release,
  jar: jarOf(release),
  withJar: withJars(release),
}));
