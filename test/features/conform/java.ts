import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { jdkTool } from '../../../src/features/java/jdk.js';
import { needs } from '../../support/needs.js';

/** Debian's libzookeeper-java. The tests know its release, so another one counts as missing. */
export const JAR = '/usr/share/java/zookeeper-3.8.0.jar';

export const hasJdk = spawnSync(jdkTool('javac'), ['-version']).status === 0;
export const withJava = needs("a JDK and Debian's ZooKeeper 3.8.0", hasJdk && existsSync(JAR));
