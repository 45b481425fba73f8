import { existsSync } from 'node:fs';
import { basename, delimiter } from 'node:path';
import { needs } from '../../support/needs.js';
import { hasJdk, JAR } from '../conform/java.js';

const EXTRA = process.env.FLECHECK_TEST_JARS?.split(delimiter).filter(Boolean) ?? [];

/** Each release that the tests know, with its jar and a `describe` that is skipped without it. */
export const BUILDS = ['3.8.0', '3.9.4'].map((release) => {
  const jar = [JAR, ...EXTRA].find((path) => basename(path) === `zookeeper-${release}.jar`) ?? '';
  const wanted =
    jar === JAR ? `Debian's ZooKeeper ${release}` : `zookeeper-${release}.jar in FLECHECK_TEST_JARS`;
  return { release, jar, withJar: needs(`a JDK and ${wanted}`, hasJdk && existsSync(jar)) };
});
