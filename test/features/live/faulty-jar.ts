import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { jdkTool } from '../../../src/features/java/jdk.js';
import { ROOT, scratch } from '../../support/cli.js';
import { needs } from '../../support/needs.js';
import { hasJdk, JAR } from '../conform/java.js';

const JAVASSIST = '/usr/share/java/javassist.jar';

/** A copy of Debian's jar with a fault in it. Its manifest still names its libraries. */
export function faultyJar(fault) {
  const folder = scratch();
  const jar = join(folder, 'zookeeper.jar');
  copyFileSync(JAR, jar);
  const plant = join(ROOT, 'test/features/live/Plant.java');
  execFileSync(jdkTool('java'), ['-cp', JAVASSIST, plant, fault, JAR, folder]);
  execFileSync(join(dirname(jdkTool('java')), 'jar'), ['uf', jar, '-C', folder, 'org']);
  return jar;
}

export const withJavassist = needs(
  "a JDK, and Debian's ZooKeeper 3.8.0 and libjavassist-java",
  hasJdk && existsSync(JAR) && existsSync(JAVASSIST),
);
